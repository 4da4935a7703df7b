"""Blocks that were removed in one place of a file and added, unchanged, in another."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.diffs.hunks import Hunk, Line

_LEAST_LINES = 3
_LEAST_LETTERS = 20  # So that a few closing brackets are not taken for a block.


class Moved(NamedTuple):
    """`other` is the line's number on the other side; `first` marks the start of its block."""

    other: int
    first: bool


def moved_lines(hunks: Sequence[Hunk]) -> dict[Line, Moved]:
    removed = [line for hunk in hunks for line in hunk.lines if line.sign == "-"]
    added = [line for hunk in hunks for line in hunk.lines if line.sign == "+"]
    if not added:
        return {}
    starts = {_opening(removed, index): index for index in reversed(range(len(removed)))}
    moved: dict[Line, Moved] = {}
    index = 0
    while removed and index < len(added):
        start = starts.get(_opening(added, index))
        block = [] if start is None else _block(removed, start, added, index, moved)
        letters = sum(char.isalnum() for old, _ in block for char in old.text)
        if len(block) >= _LEAST_LINES and letters >= _LEAST_LETTERS:
            for offset, (old, new) in enumerate(block):
                moved[old], moved[new] = Moved(new.new, not offset), Moved(old.old, not offset)
        index += len(block) if len(block) >= _LEAST_LINES else 1
    return moved


def _opening(lines: list[Line], index: int) -> tuple[str, ...]:
    return tuple([line.text for line in lines[index : index + _LEAST_LINES]])


def _block(
    removed: list[Line], start: int, added: list[Line], index: int, taken: dict[Line, Moved]
) -> list[tuple[Line, Line]]:
    block = []
    for offset in range(min(len(removed) - start, len(added) - index)):
        old, new = removed[start + offset], added[index + offset]
        unbroken = old.old - removed[start].old == new.new - added[index].new == offset
        if old in taken or old.text != new.text or not unbroken:
            break
        block.append((old, new))
    return block
