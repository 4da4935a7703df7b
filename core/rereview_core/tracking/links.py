"""Proposing what each open old row may have become."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Indel

from rereview_core.tracking import weights
from rereview_core.tracking.likeness import SEARCHED, Likeness
from rereview_core.tracking.rewrap import groups_around
from rereview_core.tracking.source import RowSpan

_MOST_ALIKE = 5
_LEAST_SIMILARITY = 0.35
_SMALL_GAP = 8
_BESIDE = 3
_TRACE = 0.1
_IMPROBABLE = 1e-4
_RESERVE = 5.0


class Link:
    """The hypothesis that rows `old` became rows `new`."""

    __slots__ = ("evidence", "new", "old", "probability", "shift", "weight")

    def __init__(self, old: RowSpan, new: RowSpan, evidence: float, shift: int) -> None:
        self.old, self.new = old, new
        self.evidence = evidence
        self.shift = shift  # The change of indentation.
        self.weight = 0.0  # Log odds from the evidence, the enclosing blocks and rival links.
        self.probability = 0.0


class Proposals:
    def __init__(self, likeness: Likeness) -> None:
        self.likeness = likeness
        self.starting_at: dict[int, list[Link]] = {row: [] for row in likeness.old_streams}
        self._open = list(likeness.new_streams)
        self._streams = [stream[:SEARCHED] for stream in likeness.new_streams.values()]
        self._tried: set[tuple[RowSpan, RowSpan]] = set()

    def __iter__(self) -> Iterator[Link]:
        return (link for links in self.starting_at.values() for link in links)

    def add_alike(self) -> None:
        """Link each row to the rows most like it, wherever they are."""
        for row in self.starting_at:
            for image in self._most_alike(row, 0, len(self._open)):
                self._add(row, image)

    def add_nearby(self, guides: Mapping[int, int]) -> None:
        """Link each row to the rows near where its neighbours went, however unlike."""
        known = sorted(guides)
        for row in self.starting_at:
            place = bisect_left(known, row)
            above, below = known[place - 1], known[place + (known[place] == row)]
            for image in self._between(row, above, guides[above], below, guides[below]):
                self._add(row, image)

    def drop_hopeless(self) -> None:
        """Drop links that neither text nor order speaks for. Look-alikes stay in reserve."""
        for links in self.starting_at.values():
            links[:] = [k for k in links if k.probability > _IMPROBABLE or k.evidence > _RESERVE]

    def _between(self, row: int, above: int, top: int, below: int, bottom: int) -> list[int]:
        start, stop = bisect_left(self._open, top + 1), bisect_left(self._open, bottom)
        if 0 < bottom - top <= _SMALL_GAP + 1 and below - above <= 3 * _SMALL_GAP:
            return self._open[start:stop]
        images = [top + row - above, bottom + row - below]
        if row - above <= _BESIDE:
            images += range(top + 1, top + 1 + _BESIDE)
        if below - row <= _BESIDE:
            images += range(bottom - _BESIDE, bottom)
        if start < stop:
            return images + self._most_alike(row, start, stop)
        reach = 2 * _SMALL_GAP
        images += self._most_alike(row, start, start + reach)[:2]
        return images + self._most_alike(row, max(0, stop - reach), stop)[:2]

    def _most_alike(self, row: int, start: int, stop: int) -> list[int]:
        found = process.extract(
            self.likeness.old_streams[row][:SEARCHED],
            self._streams[start:stop],
            scorer=Indel.normalized_similarity,
            limit=_MOST_ALIKE,
            score_cutoff=_LEAST_SIMILARITY,
        )
        return [self._open[start + place] for _, _, place in found]

    def _add(self, row: int, image: int) -> None:
        if image in self.likeness.new_streams and self._link(
            RowSpan(row, row), RowSpan(image, image)
        ):
            for old, new in groups_around(self.likeness, row, image):
                self._link(old, new)

    def _link(self, old: RowSpan, new: RowSpan) -> bool:
        """False if these rows were tried before."""
        if (old, new) in self._tried:
            return False
        self._tried.add((old, new))
        evidence = self.likeness.evidence(old, new)
        fewer, more = sorted((len(old.members), len(new.members)))
        if more > 1:
            evidence = evidence * fewer + weights.REWRAPPED_ROW * (more - fewer) - weights.REWRAP
            breaks = self.likeness.old.hard_breaks(old) - self.likeness.new.hard_breaks(new)
            evidence -= weights.HARD_BREAK * abs(breaks)
        if evidence > _TRACE - weights.REWRITTEN:
            shift = self.likeness.new.indents[new.first] - self.likeness.old.indents[old.first]
            self.starting_at[old.first].append(Link(old, new, evidence, shift))
        return True


def stretches(rows: Sequence[int]) -> Iterator[RowSpan]:
    """Sorted rows as runs of consecutive ones."""
    start = 0
    for n, row in enumerate(rows, 1):
        if n == len(rows) or rows[n] != row + 1:
            yield RowSpan(rows[start], row)
            start = n
