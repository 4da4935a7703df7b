"""Everything that only POSIX systems offer: file locks and process groups."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from rereview.workspace.system.files import write_failure

# Leaves a watcher in the shell's group, which ends the group when the pipe $2 loses its writer.
_WATCHED = '( { read _; kill -9 0; } <"/dev/fd/$2" & ) >/dev/null 2>&1; exec /bin/sh -c -- "$1"'


@contextmanager
def file_lock(path: Path, *, wait: bool = True, shared: bool = False) -> Iterator[bool]:
    """Hold a lock, which the system drops if we die. Yields whether it is held."""
    mode = (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB)
    with _locked(path, mode) as descriptor:
        yield descriptor is not None


@contextmanager
def bequeathed_lock(path: Path) -> Iterator[int]:
    """Yields a descriptor for a child, which keeps the lock to its own end if we die first."""
    with _locked(path, fcntl.LOCK_EX) as descriptor:
        assert descriptor is not None
        yield descriptor


@contextmanager
def awaited_lock(path: Path, waiting: Callable[[], None]) -> Iterator[int]:
    """As `bequeathed_lock`. While another holds it, `waiting` is called, and may raise."""
    while True:
        with _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB) as descriptor:
            if descriptor is not None:
                yield descriptor
                return
        waiting()
        time.sleep(0.05)


@contextmanager
def _locked(path: Path, mode: int) -> Iterator[int | None]:
    while True:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            raise write_failure(path, error) from None
        try:
            try:
                fcntl.flock(descriptor, mode)
            except BlockingIOError:
                yield None
                return
            # The last holder may have deleted the file, and a lock on that excludes nobody.
            if os.fstat(descriptor).st_nlink:
                yield descriptor
                return
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # Closing would leave it to any heir.
            os.close(descriptor)


@contextmanager
def started_shell(
    line: str,
    folder: Path,
    env: Mapping[str, str],
    stdin: IO[bytes] | int,
    stderr: IO[bytes] | int,
) -> Iterator[subprocess.Popen[bytes]]:
    """A user's shell line in a process group of its own, with its output piped.

    The group does not outlive us, even if we are killed: nobody else would keep its time limit.
    """
    watched, lifeline = os.pipe()
    try:
        with subprocess.Popen(
            ["/bin/sh", "-c", _WATCHED, "sh", line, str(watched)],
            cwd=folder,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
            pass_fds=(watched,),
        ) as process:
            yield process
    finally:
        os.close(watched)
        os.close(lifeline)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """End a process from `started_shell`, and whatever it started."""
    with suppress(ProcessLookupError, PermissionError):  # The group has ended already.
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
