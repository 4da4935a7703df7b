"""Whether what was written to a pipe has a reader."""

import errno
import fcntl
import io
import os
import select
import stat
import sys
import termios
import time
from typing import TextIO

# A reader that neither reads nor ends in this time is taken to be slow, and not gone.
_PATIENCE_SECONDS = 2


def require_reader(stream: TextIO) -> None:
    """A pipe takes 64 KiB unread. Raises BrokenPipeError if its reader ends and leaves some."""
    try:
        descriptor = stream.fileno()
    except io.UnsupportedOperation:
        return
    if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        return
    ending, deadline = select.poll(), time.monotonic() + _PATIENCE_SECONDS
    ending.register(descriptor, select.POLLERR)
    while _unread(descriptor) and time.monotonic() < deadline:
        if ending.poll(1) and _unread(descriptor):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))


def _unread(descriptor: int) -> int:
    return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)
