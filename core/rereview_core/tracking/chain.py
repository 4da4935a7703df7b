"""The probability of each link, given that neighbouring rows tend to stay neighbours.

A stretch of open rows is read from top to bottom. Each row takes one of its links or is deleted,
and every break in the order has a cost. The forward-backward algorithm sums over all readings.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rereview_core.tracking.links import Link
from rereview_core.tracking.source import Span
from rereview_core.tracking.weights import WEIGHTS as W

# Links kept as possible predecessors, of those that ended before the row above.
_BEAM = 8
_NEGLIGIBLE = 14.0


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

    def weigh(self, starting_at: Mapping[int, Sequence[Link]]) -> None:
        """Set the probability of every link in the stretch from the links' weights."""
        forward = {self.above: 0.0}
        arrivals: list[tuple[Link, list[Link], list[float]]] = []
        ending_at: dict[int, list[Link]] = {self.above.old.last: [self.above]}
        earlier: list[Link] = []
        for row in (*self.rows, self.below.old.first):
            just_ended = ending_at.pop(row - 1, [])
            sources = sorted(earlier + just_ended, key=forward.__getitem__, reverse=True)
            floor = forward[sources[0]] - _NEGLIGIBLE
            earlier = [link for link in sources[: 2 * _BEAM] if forward[link] > floor]
            for link in starting_at[row] if row in self.rows else [self.below]:
                terms = [forward[source] - self._cost(source, link) for source in earlier]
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

    def _cost(self, source: Link, link: Link) -> float:
        left, entered = source.new.last + 1, link.new.first
        crosses = entered < left or self._settled_before[entered] != self._settled_before[left]
        cost = _step_cost(link.old.first - source.old.last - 1, entered - left, crosses)
        return cost + W.reindent if link.shift != source.shift else cost
