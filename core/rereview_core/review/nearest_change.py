"""Picking out of a file's diff the change that concerns some lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rereview_core.diffs.hunks import Hunk, Line
from rereview_core.review.evidence import MAX_CITED_LINES

# A fix often lands a little above or below the lines that were criticised.
_NEARBY_LINES = 12
_SHOWN_CONTEXT = 2


class NearestChange(NamedTuple):
    # The lines of the new version to cite: few, so that later edits nearby cast no doubt on them.
    first: int
    last: int
    # As a patch shows it.
    text: str


def nearest_change(
    hunks: Sequence[Hunk], first: int, last: int, *, old: bool
) -> NearestChange | None:
    """The edits within lines `first` to `last`, or else the closest. Line 0 is the whole file.

    With `old`, those lines are counted in the old version.
    """

    def distance(run: tuple[Hunk, int, int]) -> int:
        hunk, start, end = run
        before = sum(bool(line.old if old else line.new) for line in hunk.lines[:start])
        length = sum(bool(line.old if old else line.new) for line in hunk.lines[start:end])
        top = (hunk.old_start if old else hunk.new_start) + before
        return max(0, top - last - (not length), first - top - max(length - 1, 0)) if first else 0

    runs = list(_runs(hunks))
    best = min(runs, key=distance, default=None)
    if best is None or distance(best) > _NEARBY_LINES:
        return None
    hunk, start, end = best
    end = max(run[2] for run in runs if run is best or (run[0] is hunk and not distance(run)))
    # Lines that were only removed are cited by the two that now touch.
    cited = _new_numbers(hunk.lines[start:end]) or _new_numbers(_around(hunk, start, end, 1))
    if not cited:
        return None
    top = min(max(cited[0], first - MAX_CITED_LINES // 2), cited[-1]) if not old else cited[0]
    shown = _around(hunk, start, end, _SHOWN_CONTEXT)
    text = "\n".join(line.sign + line.text.removesuffix("\r") for line in shown)
    return NearestChange(top, min(cited[-1], top + MAX_CITED_LINES - 1), text)


def _runs(hunks: Sequence[Hunk]) -> Iterator[tuple[Hunk, int, int]]:
    for hunk in hunks:
        position = 0
        for unchanged, lines in groupby(hunk.lines, key=lambda line: line.sign == " "):
            start, position = position, position + len(list(lines))
            if not unchanged:
                yield hunk, start, position


def _around(hunk: Hunk, start: int, end: int, context: int) -> Sequence[Line]:
    return hunk.lines[max(0, start - context) : end + context]


def _new_numbers(lines: Sequence[Line]) -> list[int]:
    return [line.new for line in lines if line.new]
