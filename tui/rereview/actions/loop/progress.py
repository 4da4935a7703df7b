"""A running loop as other processes see it: where it stands, and how to take it over.

A loop holds a file lock, which the system drops however the loop dies.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.context import Workspace
from rereview.workspace.system.posix import file_lock
from rereview_core.errors import NotFound, Refused, Unavailable
from rereview_core.log.shapes import fits
from rereview_core.review.state import Review

_FOLDER = "loops"
_TAKE_OVER_SECONDS = 30


class Progress(NamedTuple):
    # The pass of this run, counted from 1; 0 while it prepares for the first.
    number: int
    budget: int
    version: str
    doing: str
    # When this step began.
    since: int

    def describe(self) -> str:
        where = f"pass {self.number} of {self.budget}" if self.number else "before pass 1"
        return " · ".join(filter(None, (where, self.version, self.doing)))


class ProgressWriter(threading.Event):
    """A loop's side. As an event it is set once the loop is cancelled or taken over."""

    def __init__(self, workspace: Workspace, review: Review, cancel: threading.Event | None):
        super().__init__()
        self._local_data, self._key, self._cancel = workspace.local_data(_FOLDER), review.id, cancel

    def show(self, progress: Progress) -> None:
        self._local_data.put(self._key, progress._asdict())

    @property
    def taken_over(self) -> bool:
        return bool(self._local_data.get(_request(self._key)))

    def is_set(self) -> bool:
        return bool(self._cancel and self._cancel.is_set()) or self.taken_over


@contextmanager
def running_alone(
    workspace: Workspace, review: Review, first: Progress, cancel: threading.Event | None
) -> Iterator[ProgressWriter]:
    """Raises Refused if the review has a running loop."""
    local_data, progress_writer = (
        workspace.local_data(_FOLDER),
        ProgressWriter(workspace, review, cancel),
    )
    with ExitStack() as held:
        with file_lock(_lock(workspace, "turnstile")):
            if not held.enter_context(file_lock(_lock(workspace, review.id), wait=False)):
                raise Refused(
                    "loop-running",
                    f"A loop is running on {review.name} already. Wait for it, or end it with "
                    f"`rereview loop {review.name} --take-over`.",
                )
            local_data.drop(_request(review.id))
            progress_writer.show(first)
        held.callback(local_data.drop, review.id)
        yield progress_writer


def loop_progress(workspace: Workspace, review: Review) -> Progress | None:
    """None unless a loop is running on the review. With none, this costs one failed `open`."""
    local_data = workspace.local_data(_FOLDER)
    shown = local_data.get(review.id)
    if not fits(shown, {"number": int, "budget": int, "version": str, "doing": str, "since": int}):
        return None
    with _probed(workspace, review) as running:
        if not running:
            local_data.drop(review.id)
    return Progress(*(shown[key] for key in Progress._fields)) if running else None


def take_over(workspace: Workspace, review: Review, cancel: threading.Event | None = None) -> None:
    """End the review's loop and wait until it is gone. Its round is then a person's to finish.

    `cancel` ends only the wait: the loop may be stopping already.
    """
    with _probed(workspace, review) as running:
        if not running:
            raise NotFound("no-loop", f"No loop is running on {review.name}. It is yours already.")
        workspace.local_data(_FOLDER).put(_request(review.id), {"by": workspace.actor})
    deadline = time.monotonic() + _TAKE_OVER_SECONDS
    while loop_progress(workspace, review):
        if time.monotonic() > deadline or (cancel and cancel.is_set()):
            raise Unavailable(
                "loop-running",
                f"The loop on {review.name} was asked to stop, and has not yet. If it is "
                "suspended, resume it in its terminal.",
            )
        time.sleep(0.05)


@contextmanager
def _probed(workspace: Workspace, review: Review) -> Iterator[bool]:
    """To probe is to hold the lock for a moment. One at a time, so that none passes for a loop."""
    with (
        file_lock(_lock(workspace, "turnstile")),
        file_lock(_lock(workspace, review.id), wait=False) as free,
    ):
        yield not free


def _lock(workspace: Workspace, name: str) -> Path:
    return workspace.local_data(_FOLDER).folder / f"{name}.lock"


def _request(review_id: str) -> str:
    return f"take over {review_id}"
