"""The probability of each link, given that neighbouring rows tend to stay neighbours.

A stretch of open rows is read from top to bottom. Each row takes one of its links or is deleted,
and every break in the order has a cost. The forward-backward algorithm sums over all readings.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from rereview_core.tracking import weights
from rereview_core.tracking.links import Link
from rereview_core.tracking.source import RowSpan

# How many links are kept as possible predecessors, and how far behind the best they may be.
_BEAM = 16
_NEGLIGIBLE = 14.0
_STILL = 0.2

# A link as a predecessor: its score, the rows deleted since, the new row after it, the gap between
# settled rows in which that lies, and its shift. A plain tuple, for the innermost loop.
_Exit = tuple[float, int, int, int, int]


@lru_cache(maxsize=1 << 14)
def _step_cost(deleted: int, skipped: int, out_of_order: bool) -> float:
    """The cost of passing over old and new rows between one link and the next."""
    length = weights.GAP_GROWTH * math.log(max(deleted, 1))
    if out_of_order:
        jump = weights.JUMP + weights.JUMP_GROWTH * math.log(abs(skipped))
        return jump + length + (weights.REPLACEMENT - weights.GAP) * bool(deleted)
    length += weights.GAP_GROWTH * math.log(max(skipped, 1))
    if deleted and skipped:
        return weights.REPLACEMENT + length
    return weights.GAP + length if deleted or skipped else 0.0


def _log_sum(terms: Sequence[float]) -> float:
    top = max(terms)
    return top + math.log(sum([math.exp(term - top) for term in terms]))


class Chain:
    """One stretch of open rows, between the settled links `above` and `below`."""

    def __init__(self, above: Link, below: Link, settled_before: Sequence[int]) -> None:
        self.above, self.below = above, below
        self.rows = RowSpan(above.old.last + 1, below.old.first - 1).members
        self._settled_before = settled_before

    def update(
        self, starting_at: Mapping[int, Sequence[Link]], weight: Callable[[Link], float]
    ) -> None:
        """Give the stretch's links new weights, and the probabilities that follow from them."""
        latest = {link: weight(link) for row in self.rows for link in starting_at[row]}
        if any(abs(latest[link] - link.weight) > _STILL for link in latest):
            for link in latest:
                link.weight = latest[link]
            self._weigh(starting_at)

    def _weigh(self, starting_at: Mapping[int, Sequence[Link]]) -> None:
        forward = {self.above: 0.0}
        arrivals: list[tuple[Link, list[Link], list[float]]] = []
        ending_at: dict[int, list[Link]] = {self.above.old.last: [self.above]}
        earlier: list[Link] = []
        for row in (*self.rows, self.below.old.first):
            just_ended = ending_at.pop(row - 1, [])
            sources = sorted(earlier + just_ended, key=forward.__getitem__, reverse=True)
            floor = forward[sources[0]] - _NEGLIGIBLE
            earlier = [link for link in sources[:_BEAM] if forward[link] > floor]
            exits = [self._exit(source, row, forward[source]) for source in earlier]
            for link in starting_at[row] if row in self.rows else [self.below]:
                terms = self._ways_in(link, exits)
                total = _log_sum(terms)
                forward[link] = total + link.weight
                link.probability = 0.0
                arrivals.append((link, earlier, [term - total for term in terms]))
                ending_at.setdefault(link.old.last, []).append(link)
        self.below.probability = 1.0
        for link, sources, shares in reversed(arrivals):
            if link.probability > 1e-9:
                for source, share in zip(sources, shares, strict=True):
                    source.probability += link.probability * math.exp(share)

    def _exit(self, source: Link, row: int, score: float) -> _Exit:
        left = source.new.last + 1
        return score, row - source.old.last - 1, left, self._settled_before[left], source.shift

    def _ways_in(self, link: Link, exits: Sequence[_Exit]) -> list[float]:
        entered, reindent = link.new.first, weights.REINDENT
        gap = self._settled_before[entered]
        return [
            score
            - _step_cost(deleted, entered - left, entered < left or gap != gap_left)
            - (shift != link.shift) * reindent
            for score, deleted, left, gap_left, shift in exits
        ]
