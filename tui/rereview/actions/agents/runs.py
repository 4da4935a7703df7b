"""The processes that work on a review, as other processes see them.

Each holds a file lock, which the system drops however it dies, and keeps a note beside the store.
None of this is in the log: it is true of this machine only.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from rereview.workspace.context import Workspace
from rereview.workspace.system.posix import file_lock
from rereview_core.agents.activity import KILLED, Activity, Run, activity
from rereview_core.canonical import Json, sha256_hex
from rereview_core.errors import RereviewError
from rereview_core.review.summary import Summary

RunKind = Literal["loop", "agent", "wait"]
_FOLDER = "runs"
_STOP_SECONDS = 30


class RunNote(NamedTuple):
    """Where the run of one kind on one review is kept."""

    workspace: Workspace
    name: str
    kind: RunKind

    def read(self) -> Run | None:
        """With no note, this costs one failed `open`."""
        run = self._run()
        if run is None or not run.going:
            return run
        # To probe is to hold the lock for a moment. One at a time, so that none passes for a run.
        with self._turnstile(), file_lock(self.path("lock"), wait=False) as free:
            if free and (run := self._run()) and run.going:
                self.end(KILLED)
            return self._run()

    @contextmanager
    def held(self, who: str, step: Json | None = None) -> Iterator[bool]:
        """Yields False, and notes nothing, if such a run is under way already."""
        with ExitStack() as held:
            with self._turnstile():
                if alone := held.enter_context(file_lock(self.path("lock"), wait=False)):
                    self._put(Run(who, self.workspace.now(), step or {}))
                    self.workspace.local_data(_FOLDER).drop(self._key("stop"))
            try:
                yield alone
            except RereviewError as error:
                if alone:
                    self.end(f"failed. {error.message}")
                raise

    def update(self, **fields: Any) -> None:
        if run := self._run():
            self._put(run._replace(**fields))

    def end(self, ending: str, output: str = "", exit_code: int | None = None) -> None:
        self.update(ended=self.workspace.now(), ending=ending, output=output, exit_code=exit_code)

    def forget(self) -> None:
        self.workspace.local_data(_FOLDER).drop(self._key())

    @property
    def going(self) -> bool:
        return bool((run := self.read()) and run.going)

    def stop(self, cancel: threading.Event | None = None) -> bool:
        """Ask the run to end, and say whether it did. `cancel` ends only the wait for that."""
        self.workspace.local_data(_FOLDER).put(self._key("stop"), {"by": self.workspace.actor})
        deadline = time.monotonic() + _STOP_SECONDS
        while self.going:
            if time.monotonic() > deadline or (cancel and cancel.is_set()):
                return False
            time.sleep(0.05)
        with file_lock(self.path("lock")):  # It lets go just after it has noted its end.
            return True

    @property
    def asked_to_stop(self) -> bool:
        return bool(self.workspace.local_data(_FOLDER).get(self._key("stop")))

    def path(self, suffix: str) -> Path:
        return self.workspace.local_data(_FOLDER).folder / _file_name(self.name, self.kind, suffix)

    def _key(self, part: str = "note") -> str:
        return f"{self.kind} {part} {self.name.lower()}"

    def _run(self) -> Run | None:
        note = self.workspace.local_data(_FOLDER).get(self._key())
        return Run(**note) if note.keys() == set(Run._fields) else None

    def _put(self, run: Run) -> None:
        self.workspace.local_data(_FOLDER).put(self._key(), run._asdict())

    @contextmanager
    def _turnstile(self) -> Iterator[None]:
        with file_lock(self.workspace.local_data(_FOLDER).folder / "turnstile.lock"):
            yield


class StopSignal(threading.Event):
    """Set once the run is cancelled in this process, or asked to stop by another."""

    def __init__(self, note: RunNote, cancel: threading.Event | None) -> None:
        super().__init__()
        self.note, self._cancel = note, cancel

    def is_set(self) -> bool:
        return bool(self._cancel and self._cancel.is_set()) or self.note.asked_to_stop


def activity_of(workspace: Workspace, name: str, updated: int) -> Activity | None:
    """`updated` is the time of the review's last event. No log is read."""
    loop, agent, wait = (RunNote(workspace, name, kind).read() for kind in get_args(RunKind))
    return activity(loop, agent, wait, updated)


def activities(workspace: Workspace, summaries: Iterable[Summary]) -> dict[str, Activity]:
    """By name, for the reviews that have any. Cheap enough to ask every second."""
    folder = workspace.local_data(_FOLDER).folder
    locks = {path.name for path in folder.glob("*.lock")}
    found = (
        (summary.name, activity_of(workspace, summary.name, summary.updated))
        for summary in (summaries if locks else ())
        if any(_file_name(summary.name, kind, "lock") in locks for kind in get_args(RunKind))
    )
    return {name: shown for name, shown in found if shown}


def _file_name(name: str, kind: RunKind, suffix: str) -> str:
    return f"{sha256_hex(name.lower().encode())[:32]}.{kind}.{suffix}"


@contextmanager
def waiting(workspace: Workspace, name: str, worker: str) -> Iterator[None]:
    """Let others see that a worker is waiting for the reviewer."""
    note = RunNote(workspace, name, "wait")
    with note.held(worker) as first:
        try:
            yield
        finally:
            if first:
                note.forget()
