"""One new row has one origin, so links that want the same row weaken each other."""

import math
from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest

from rereview_core.tracking.links import Link
from rereview_core.tracking.source import RowSpan

_DAMPING = 0.5
_CERTAIN = 1 - 1e-6
_PROHIBITIVE = 40.0
_CONTENDER = 0.3
_MOST_CLAIMS = 8


class Rivalry:
    """What it costs a link that other old rows want its new rows."""

    def __init__(self) -> None:
        self._costs: dict[tuple[RowSpan, int], float] = {}
        self._claims: dict[int, dict[RowSpan, float]] = {}
        self._outbid: set[Link] = set()

    def cost(self, link: Link) -> float:
        if link in self._outbid:
            return _PROHIBITIVE
        return max(self._cost(link.old, row) for row in link.new.members)

    def _cost(self, old: RowSpan, row: int) -> float:
        if (old, row) not in self._costs:
            self._costs[old, row] = _DAMPING * self._pressure(old, row)
        return self._costs[old, row]

    def _pressure(self, old: RowSpan, row: int) -> float:
        rivals = self._claims.get(row, {}).items()
        return math.log1p(sum([odds for span, odds in rivals if span.is_apart_from(old)]))

    def update(self, links: Iterable[Link]) -> None:
        wanted: dict[tuple[RowSpan, int], float] = defaultdict(float)
        for link in links:
            if link.probability > 1e-7:
                for row in link.new.members:
                    wanted[link.old, row] += link.probability
        self._claims = defaultdict(dict)
        for (old, row), probability in wanted.items():
            # A claim is as strong as it would be had it met no rival.
            odds = probability / (1 - min(probability, _CERTAIN))
            self._claims[row][old] = odds * math.exp(min(self._costs[old, row], _PROHIBITIVE))
        for row, claims in self._claims.items():
            if len(claims) > _MOST_CLAIMS:
                strongest = nlargest(_MOST_CLAIMS, claims, key=claims.__getitem__)
                self._claims[row] = {old: claims[old] for old in strongest}
        for (old, row), cost in self._costs.items():
            self._costs[old, row] = cost + _DAMPING * (self._pressure(old, row) - cost)

    def break_ties(self, links: Iterable[Link]) -> bool:
        """Rule out each likely link that a likelier rival contests. False if there was none."""
        holders: dict[int, Link] = {}
        count = len(self._outbid)
        likely = [link for link in links if link.probability > _CONTENDER]
        for link in sorted(likely, key=lambda link: -link.probability):
            if any(link.old.is_apart_from(holders.get(row, link).old) for row in link.new.members):
                self._outbid.add(link)
            else:
                holders.update(dict.fromkeys(link.new.members, link))
        return len(self._outbid) > count
