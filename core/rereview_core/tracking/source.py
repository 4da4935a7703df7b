"""A file as the tracker sees it: rows, which are its lines that are not blank."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

_CLOSERS = (")", "]", "}", "</", "*/")


class Span(NamedTuple):
    """Rows or lines `first` to `last`, counted from 0."""

    first: int
    last: int

    @property
    def members(self) -> range:
        return range(self.first, self.last + 1)


class Fate(NamedTuple):
    """What became of a row or of some lines. With no span they are gone, or may be if `unsure`."""

    span: Span | None
    unsure: bool = False


class Source:
    def __init__(self, lines: Sequence[str], only: Iterable[int] | None = None) -> None:
        """With `only`, the other lines count as blank."""
        self.lines = lines
        chosen = range(len(lines)) if only is None else only
        self.line_of_row = [n for n in chosen if lines[n] and not lines[n].isspace()]
        self.keys = ["".join(lines[n].split()) for n in self.line_of_row]

    def __len__(self) -> int:
        return len(self.keys)

    def without(self, rows: set[int]) -> Source:
        return Source(self.lines, (n for row, n in enumerate(self.line_of_row) if row not in rows))

    def text(self, row: int) -> str:
        return self.lines[self.line_of_row[row]]

    @cached_property
    def indents(self) -> list[int]:
        texts = (self.lines[n] for n in self.line_of_row)
        return [len(text[: len(text) - len(text.lstrip())].expandtabs(4)) for text in texts]

    @cached_property
    def parents(self) -> list[int]:
        """By indentation, the row that opens each row's block; -1 at the top level."""
        parents: list[int] = []
        stack: list[int] = []
        indents = self.indents
        for row, key in enumerate(self.keys):
            deepest = indents[row] - (not self.closes(row) and key != "{")
            while stack and indents[stack[-1]] > deepest:
                stack.pop()
            parents.append(stack[-1] if stack else -1)
            if key != "{":
                stack.append(row)
        return parents

    def closes(self, row: int) -> bool:
        return self.keys[row].startswith(_CLOSERS)
