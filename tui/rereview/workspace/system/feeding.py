"""A command's standard input, which tells when the command has read all of it."""

import os
import selectors
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

# The descriptor to give the command, and a function to call again and again until it ends.
Feed = tuple[int, Callable[[], None]]


def feeding(data: bytes, on_read: Callable[[], object] | None) -> AbstractContextManager[Feed]:
    return _through_a_pipe(data, on_read) if on_read else _from_a_file(data)


@contextmanager
def _from_a_file(data: bytes) -> Iterator[Feed]:
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file.fileno(), lambda: None


@contextmanager
def _through_a_pipe(data: bytes, on_read: Callable[[], object]) -> Iterator[Feed]:
    """A file would not tell: Claude Code reads one without moving its position.

    The input ends only once `on_read` has returned, so the command cannot act on it before that.
    """
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    left = memoryview(data)
    with ExitStack() as held:
        held.callback(os.close, reading)
        writer = held.enter_context(open(writing, "wb", buffering=0))
        unread = held.enter_context(selectors.DefaultSelector())
        unread.register(reading, selectors.EVENT_READ)

        def feed() -> None:
            nonlocal left
            if left:
                with suppress(BlockingIOError):
                    left = left[os.write(writing, left) :]
            elif not writer.closed and not unread.select(0):
                on_read()
                writer.close()

        feed()
        yield reading, feed
