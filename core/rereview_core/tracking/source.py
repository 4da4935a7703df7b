"""A file as the tracker sees it: rows, which are its lines that are not blank."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

# Rows that differ are compared on this many characters.
LONGEST_ROW = 600
WORD = re.compile(r"\w+")

_CLOSERS = (")", "]", "}", "</", "*/")
_LEAVES_OPEN = ("(", "[", "=", "+", "&", "|", "?", "\\")
_CARRIES_ON = (".", "?", ":", "+", "&", "|", ",", "=")


class RowSpan(NamedTuple):
    """Rows or lines `first` to `last`, counted from 0."""

    first: int
    last: int

    @property
    def members(self) -> range:
        return range(self.first, self.last + 1)

    def is_apart_from(self, other: RowSpan) -> bool:
        return self.last < other.first or self.first > other.last


class Fate(NamedTuple):
    """What became of a row or of some lines. With no span they are gone, or may be if `unsure`."""

    span: RowSpan | None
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

    def joined(self, rows: RowSpan) -> str:
        return "".join([self.keys[row][:LONGEST_ROW] for row in rows.members])

    def words(self, rows: RowSpan) -> set[str]:
        return {w for row in rows.members for w in WORD.findall(self.text(row), 0, LONGEST_ROW)}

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

    @cached_property
    def runs_on(self) -> list[bool]:
        """Whether each row looks like part of a statement that the next row continues."""
        keys, indents = self.keys, self.indents
        runs_on: list[bool] = []
        for row, key in enumerate(keys[:-1]):
            runs_on.append(
                key.endswith(_LEAVES_OPEN)
                or keys[row + 1].startswith(_CARRIES_ON)
                or keys[row + 1] == "{"
                or (indents[row + 1] > indents[row] + 1 and not key.endswith(("{", ":", ";")))
                or (key.endswith(",") and row > 0 and runs_on[-1])
            )
        return [*runs_on, False]

    def hard_breaks(self, rows: RowSpan) -> int:
        return self.runs_on[rows.first : rows.last].count(False)

    def closes(self, row: int) -> bool:
        return self.keys[row].startswith(_CLOSERS)
