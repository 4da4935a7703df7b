"""The rows that a diff settles: equal but for white space, and in no doubt.

A diff pairs any equal lines, so it also pairs the braces of two unrelated functions. Only runs
that hold something unique are trusted here, and their repetitive edges are left open.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

Pair = tuple[int, int]

# Characters of unique text that a run needs: one in the diff's order, and one out of it.
_TRUST_IN_ORDER = 24
_TRUST_MOVED = 80
# So many repeated rows at the edge of a run could as well belong to the change beside it.
_EDGE = 6
# Times that the diff may look at each row; crafted input could make it quadratic.
_PASSES = 12


def settled_rows(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The new row of each old row that is beyond doubt."""
    unique = dict(_unique_pairs(old, new))
    settled: dict[int, int] = {}
    for run in _runs(sorted(_patience(old, new))):
        at_start, at_end = run[0] == (0, 0), run[-1] == (len(old) - 1, len(new) - 1)
        marks = [n for n, (row, _) in enumerate(run) if row in unique]
        if sum(len(old[run[n][0]]) for n in marks) < _TRUST_IN_ORDER and not (at_start or at_end):
            marks = []
        start = 0 if at_start else min([_EDGE, *marks[:1]])
        stop = len(run) if at_end else max([len(run) - _EDGE, 0, *(n + 1 for n in marks[-1:])])
        settled.update(run[start:stop])
    taken = set(settled.values())
    for run in _moved_runs(old, new, unique, settled, taken):
        if sum(len(old[row]) for row, _ in run if row in unique) >= _TRUST_MOVED:
            settled.update(run)
    return settled


def _unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    in_old, in_new = Counter(old), Counter(new)
    places = {key: n for n, key in enumerate(new) if in_new[key] == 1}
    return [(n, places[key]) for n, key in enumerate(old) if in_old[key] == 1 and key in places]


def _patience(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    budget = _PASSES * (len(old) + len(new))
    pending = [(0, len(old), 0, len(new))]
    while pending:
        a, a_end, b, b_end = pending.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            yield a, b
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
            yield a_end, b_end
        if a == a_end or b == b_end or budget < 0:
            continue
        budget -= a_end - a + b_end - b
        pins = [(a + i, b + j) for i, j in _pins(old[a:a_end], new[b:b_end])]
        for i, j in pins:
            yield i, j
            pending.append((a, i, b, j))
            a, b = i + 1, j + 1
        if pins:
            pending.append((a, a_end, b, b_end))


def _pins(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Unique rows in their common order or, where every row repeats, unique stretches."""
    pairs = _unique_pairs(old, new) or _unique_pairs(_stretches(old), _stretches(new))
    ends: list[int] = []
    chains: list[int] = []
    before: list[int] = []
    for n, (_, j) in enumerate(pairs):
        length = bisect_left(ends, j)
        before.append(chains[length - 1] if length else -1)
        ends[length : length + 1], chains[length : length + 1] = [j], [n]
    longest = []
    n = chains[-1] if chains else -1
    while n >= 0:
        longest.append(pairs[n])
        n = before[n]
    return longest[::-1]


def _stretches(keys: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(keys[n : n + 2 * _EDGE]) for n in range(len(keys) - 2 * _EDGE + 1)]


def _runs(pairs: Sequence[Pair]) -> Iterator[Sequence[Pair]]:
    start = 0
    for n, (i, j) in enumerate(pairs, 1):
        if n == len(pairs) or pairs[n] != (i + 1, j + 1):
            yield pairs[start:n]
            start = n


def _moved_runs(
    old: Sequence[str],
    new: Sequence[str],
    unique: dict[int, int],
    settled: dict[int, int],
    taken: set[int],
) -> Iterator[list[Pair]]:
    """Open rows that are equal from one unique row to another."""
    reached = -1
    for start, image in unique.items():
        if start <= reached or start in settled:
            continue
        i, j = start, image
        while i < len(old) and j < len(new) and old[i] == new[j]:
            if i in settled or j in taken:
                break
            if i in unique:
                reached = i
            i, j = i + 1, j + 1
        yield [(row, row - start + image) for row in range(start, reached + 1)]
