"""The probability of each link, given that neighbouring rows tend to stay neighbours.

A stretch of open rows is read from top to bottom. Each row takes one of its links or is deleted,
and every break in the order has a cost. The forward-backward algorithm sums over all readings.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from rereview_core.tracking.links import Link
from rereview_core.tracking.source import Span
from rereview_core.tracking.weights import WEIGHTS as W

# How many links are kept as possible predecessors, and how far behind the best they may be.
_BEAM = 16
_NEGLIGIBLE = 14.0
_STILL = 0.2

# A link as a predecessor: its score, the rows deleted since, the new row after it, the gap between
# settled rows in which that lies, and its shift. A plain tuple, for the innermost loop.
_Exit = tuple[float, int, int, int, int]


@lru_cache(maxsize=1 << 14)
def _step_cost(deleted: int, skipped: int, out_of_order: bool) -> float:
    if out_of_order:
        jump = W.jump + W.jump_growth * math.log(abs(skipped))
        return jump + (W.replacement - W.gap + W.gap_growth * math.log(deleted) if deleted else 0)
    if deleted and skipped:
        return W.replacement + W.gap_growth * math.log(deleted * skipped)
    return W.gap + W.gap_growth * math.log(deleted + skipped) if deleted or skipped else 0.0


def _log_sum(terms: Sequence[float]) -> float:
    top = max(terms)
    return top + math.log(sum([math.exp(term - top) for term in terms]))


class Chain:
    """One stretch of open rows, between the settled links `above` and `below`."""

    def __init__(self, above: Link, below: Link, settled_before: Sequence[int]) -> None:
        self.above, self.below = above, below
        self.rows = Span(above.old.last + 1, below.old.first - 1).members
        self._settled_before = settled_before

    def update(
        self, starting_at: Mapping[int, Sequence[Link]], weight: Callable[[Link], float]
    ) -> None:
        """Give the stretch's links new weights, and the probabilities that follow from them."""
        weights = {link: weight(link) for row in self.rows for link in starting_at[row]}
        if any(abs(weights[link] - link.weight) > _STILL for link in weights):
            for link in weights:
                link.weight = weights[link]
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
        entered, reindent = link.new.first, W.reindent
        gap = self._settled_before[entered]
        return [
            score
            - _step_cost(deleted, entered - left, entered < left or gap != gap_left)
            - (shift != link.shift) * reindent
            for score, deleted, left, gap_left, shift in exits
        ]
