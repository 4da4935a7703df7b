"""Everything that only POSIX systems offer: file locks and process groups."""

from __future__ import annotations

import fcntl
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from rereview.workspace.files import write_failure


@contextmanager
def file_lock(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold an exclusive lock, which the system drops if we die. Yields whether it is held."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise write_failure(path, error) from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = True
        except BlockingIOError:
            held = False
        yield held
    finally:
        os.close(descriptor)


def start_shell(
    line: str,
    folder: Path,
    env: Mapping[str, str],
    stdin: IO[bytes] | int,
    stderr: IO[bytes] | int,
) -> subprocess.Popen[bytes]:
    """Start a user's shell line in a process group of its own, with its output piped."""
    return subprocess.Popen(
        ["/bin/sh", "-c", line],
        cwd=folder,
        env=env,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        start_new_session=True,
    )


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """End a process from `start_shell`, and whatever it started."""
    with suppress(ProcessLookupError, PermissionError):  # The group has ended already.
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
