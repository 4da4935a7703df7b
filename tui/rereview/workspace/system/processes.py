"""Running a user's shell line with a time limit and bounded output."""

import os
import selectors
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import user_environment
from rereview.workspace.system.feeding import feeding
from rereview.workspace.system.posix import kill_group, started_shell
from rereview_core.errors import BadInput, Cancelled

MAX_OUTPUT_BYTES = 256 << 10
MAX_COMMAND_BYTES = 100 << 10
_TICK = 0.05


class Outcome(NamedTuple):
    # None: it ran out of time.
    exit_code: int | None
    output: bytes
    # Empty unless the error stream was kept apart.
    errors: bytes = b""
    # Whether the middle of `output` was left out.
    cut: bool = False

    @property
    def passed(self) -> bool:
        return self.exit_code == 0


class _Bounded:
    """Keeps the start and the end of a stream."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._data = bytearray()
        self.dropped = 0

    def add(self, chunk: bytes) -> None:
        self._data += chunk
        if (excess := len(self._data) - 2 * self._half) > 0:
            del self._data[self._half : self._half + excess]
            self.dropped += excess

    def value(self) -> bytes:
        gap = f"\n[... {self.dropped:,} bytes left out ...]\n".encode() if self.dropped else b""
        return bytes(self._data[: self._half] + gap + self._data[self._half :])


def run_shell(
    line: str,
    folder: Path,
    seconds: float,
    *,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    split_errors: bool = False,
    limit: int = MAX_OUTPUT_BYTES,
    cancel: threading.Event | None = None,
    on_read: Callable[[], object] | None = None,
) -> Outcome:
    """Run `line` to its end. However that comes, none of its children is left running.

    `on_read` is called once the command has read all of `stdin`.
    """
    environment = {**user_environment(), "PWD": str(folder), **(env or {})}
    _check_runnable(line)
    errors_to = subprocess.PIPE if split_errors else subprocess.STDOUT
    output, errors = _Bounded(limit), _Bounded(MAX_OUTPUT_BYTES)
    with (
        feeding(stdin, on_read) as (given, feed),
        started_shell(line, folder, environment, given, errors_to) as process,
        selectors.DefaultSelector() as streams,
    ):
        try:
            for stream, kept in ((process.stdout, output), (process.stderr, errors)):
                if stream:
                    streams.register(stream, selectors.EVENT_READ, kept)
            deadline = time.monotonic() + seconds
            while (exit_code := process.poll()) is None and time.monotonic() < deadline:
                feed()
                if cancel and cancel.is_set():
                    raise Cancelled
                _drain(streams, _TICK if streams.get_map() else 0.002)
        finally:
            kill_group(process)
        feed()
        # Bounded, since a child that left the group may write on for ever.
        deadline = time.monotonic() + 1
        while _drain(streams, 0) and time.monotonic() < deadline:
            pass
    return Outcome(exit_code, output.value(), errors.value(), bool(output.dropped))


def _check_runnable(line: str) -> None:
    try:
        fit = "\0" not in line and len(os.fsencode(line)) <= MAX_COMMAND_BYTES
    except UnicodeEncodeError:
        fit = False
    if not fit:
        raise BadInput(
            "bad-command",
            f"A command must be text of up to {MAX_COMMAND_BYTES >> 10} KiB. Put it in a script.",
        )


def _drain(streams: selectors.BaseSelector, patience: float) -> bool:
    ready = streams.select(patience)
    for key, _ in ready:
        if chunk := os.read(key.fd, 1 << 16):
            key.data.add(chunk)
        else:
            streams.unregister(key.fileobj)
    return bool(ready)
