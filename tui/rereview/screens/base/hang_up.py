"""Letting the app end after its terminal has gone."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Terminal(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:  # Nobody is left to read it.
            return len(data)


@contextmanager
def outliving_the_terminal() -> Iterator[None]:
    """A failed write kills Textual's output thread. Its queue then fills, and blocks the app."""
    real = sys.__stderr__
    assert real is not None
    output = io.BufferedWriter(_Terminal(real.fileno(), "w", closefd=False))
    vars(sys)["__stderr__"] = io.TextIOWrapper(output, real.encoding, real.errors)
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = real
