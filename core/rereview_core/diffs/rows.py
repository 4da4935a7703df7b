"""A file's hunks laid out for reading: in one column or two, with more context on request."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from rereview_core.diffs.hunks import Hunk, Line
from rereview_core.diffs.words import Span, changed_words, pair_lines

CONTEXT = 3
END = 10**9  # Stands for a file's last line while its length is not known.


class Edit:
    """A run of removed and added lines. They are compared only when someone looks."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.removed = [line for line in lines if line.sign == "-"]
        self.added = [line for line in lines if line.sign == "+"]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return pair_lines([old.text for old in self.removed], [new.text for new in self.added])

    @cached_property
    def _partners(self) -> dict[Line, tuple[Line, Line]]:
        couples = [(self.removed[i], self.added[j]) for i, j in self.pairs]
        return {line: couple for couple in couples for line in couple}

    def marks(self, line: Line) -> list[Span]:
        """The changed words of a line; none if the whole line is new or gone."""
        if line not in self._partners:
            return []
        old, new = self._partners[line]
        return changed_words(old.text, new.text)[line is new]

    def side_by_side(self) -> Iterator[tuple[Line | None, Line | None]]:
        i = j = 0
        for next_i, next_j in self.pairs:
            yield from zip_longest(self.removed[i:next_i], self.added[j:next_j])
            yield self.removed[next_i], self.added[next_j]
            i, j = next_i + 1, next_j + 1
        yield from zip_longest(self.removed[i:], self.added[j:])


class Code(NamedTuple):
    """A row of code. An unchanged line is both `old` and `new`, and has no `edit`.

    `at` is its number on the new side; for a removed line, that of the new line after it.
    """

    old: Line | None
    new: Line | None
    at: int
    edit: Edit | None = None

    @property
    def lines(self) -> list[Line]:
        return [line for line in (self.old if self.edit else None, self.new) if line]


class Gap(NamedTuple):
    """Lines that are left out, by their numbers on the new side."""

    first: int
    last: int
    heading: str = ""
    # How many changed lines it hides because they were seen. With none, all are unchanged.
    seen: int = 0


def lay_out(
    hunks: Sequence[Hunk],
    *,
    split: bool = False,
    more: bool = False,
    opened: Sequence[Span] = (),
    source: Sequence[str] = (),
) -> list[Code | Gap]:
    """The rows of one file.

    `more` says that the file may go on after its hunks. `opened` holds inclusive ranges of new
    lines to show as well, whose text comes from `source`, the whole new file.
    """
    rows: list[Code | Gap] = []
    old = new = 1
    for hunk in hunks:
        start = hunk.new_start + (not hunk.new_count)
        rows += _between(Gap(new, start - 1, hunk.heading), old - new, opened, source)
        rows += _hunk_rows(hunk, start, split)
        old = hunk.old_start + (not hunk.old_count) + hunk.old_count
        new = start + hunk.new_count
    if more:
        rows += _between(Gap(new, len(source) if opened else END), old - new, opened, source)
    return rows


def may_go_on(hunks: Sequence[Hunk]) -> bool:
    """False if the last hunk shows that it reaches the end of the file."""
    tail = hunks[-1].lines[-CONTEXT:] if hunks else ()
    return all(line.sign == " " and line.newline for line in tail)


def _between(
    gap: Gap, shift: int, opened: Sequence[Span], source: Sequence[str]
) -> Iterator[Code | Gap]:
    position = gap.first
    for first, last in sorted(opened):
        first, last = max(first, position), min(last, gap.last, len(source))
        if first > last:
            continue
        if first > position:
            yield Gap(position, first - 1)
        for number in range(first, last + 1):
            line = Line(" ", number + shift, number, source[number - 1])
            yield Code(line, line, number)
        position = last + 1
    if position <= gap.last:
        yield gap._replace(first=position)


def _hunk_rows(hunk: Hunk, at: int, split: bool) -> Iterator[Code]:
    for unchanged, run in groupby(hunk.lines, lambda line: line.sign == " "):
        if unchanged:
            for line in run:
                yield Code(line, line, at)
                at += 1
            continue
        edit = Edit(list(run))
        stacked = [*((old, None) for old in edit.removed), *((None, new) for new in edit.added)]
        for old, new in edit.side_by_side() if split else stacked:
            yield Code(old, new, at, edit)
            at += new is not None
