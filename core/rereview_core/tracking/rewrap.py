"""Split, joined and refilled lines: groups of rows that hold one stream of tokens."""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from rereview_core.tracking.likeness import Likeness
from rereview_core.tracking.source import RowSpan

_MOST_STEPS = 12
_LONGEST_GROUP = 1000
_GROUP_SIMILARITY = 0.45
_REFILL_SIMILARITY = 0.8
# The share of a row's tokens that the other side must hold for the row to join a group.
# Less is asked of a row in the same statement.
_ABSORBED = 0.6
_ABSORBED_IN_STATEMENT = 0.3
# The weight of tokens that must cross a line break for it to count as moved: about one word.
_CROSSING = 3


def groups_around(
    likeness: Likeness, old_row: int, new_row: int
) -> Iterator[tuple[RowSpan, RowSpan]]:
    """Grow a pair of rows for as long as the rows beside them hold the missing tokens."""
    group: tuple[RowSpan, RowSpan] | None = RowSpan(old_row, old_row), RowSpan(new_row, new_row)
    for _ in range(_MOST_STEPS):
        group = group and _grow(likeness, *group)
        if not group:
            return
        before, after = likeness.streams(*group)
        if 2 * LCSseq.similarity(before, after) >= _GROUP_SIMILARITY * len(before + after):
            yield group


def _grow(likeness: Likeness, old: RowSpan, new: RowSpan) -> tuple[RowSpan, RowSpan] | None:
    before, after = likeness.streams(old, new)
    shared = LCSseq.similarity(before, after)
    if (
        3 * shared < min(len(before), len(after))
        or before == after
        or len(before + after) > _LONGEST_GROUP
    ):
        return None
    best, best_similarity = None, 0.0
    for down in (True, False):
        old_next = likeness.old_streams.get(old.last + 1 if down else old.first - 1, "")
        new_next = likeness.new_streams.get(new.last + 1 if down else new.first - 1, "")
        for more_old, more_new in ((old_next, ""), ("", new_next), (old_next, new_next)):
            a = before + more_old if down else more_old + before
            b = after + more_new if down else more_new + after
            gain = LCSseq.similarity(a, b) - shared if more_old or more_new else 0
            if not gain:
                continue
            similarity = 2 * (shared + gain) / len(a + b)
            if more_old and more_new:
                crossing = gain - LCSseq.similarity(more_old, more_new)
                fits = crossing >= _CROSSING and similarity >= _REFILL_SIMILARITY
            else:
                source, span = (likeness.old, old) if more_old else (likeness.new, new)
                one_statement = source.runs_on[span.last if down else span.first - 1]
                share = _ABSORBED_IN_STATEMENT if one_statement else _ABSORBED
                fits = gain >= share * len(more_old + more_new)
            if fits and similarity > best_similarity:
                best = _widened(old, more_old, down), _widened(new, more_new, down)
                best_similarity = similarity
    return best


def _widened(span: RowSpan, more: str, down: bool) -> RowSpan:
    if not more:
        return span
    return RowSpan(span.first, span.last + 1) if down else RowSpan(span.first - 1, span.last)


def targets(likeness: Likeness, old: RowSpan, new: RowSpan) -> list[RowSpan]:
    """For each old row of a group, the new rows that received its tokens."""
    if old.first == old.last or new.first == new.last:
        return [new for _ in old.members]
    old_rows = [row for row in old.members for _ in likeness.old_streams[row]]
    new_rows = [row for row in new.members for _ in likeness.new_streams[row]]
    received: dict[int, Counter[int]] = {row: Counter() for row in old.members}
    for block in LCSseq.editops(*likeness.streams(old, new)).as_matching_blocks():
        for step in range(block.size):
            received[old_rows[block.a + step]][new_rows[block.b + step]] += 1
    spans = []
    for counts in received.values():
        # A stray comment mark or bracket does not make a row a target.
        rows = [row for row, weight in counts.items() if weight >= _CROSSING] or list(counts)
        spans.append(RowSpan(min(rows), max(rows)) if rows else new)
    return spans
