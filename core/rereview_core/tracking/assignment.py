"""Deciding all the open rows of a file together.

Three things bear on a link besides its text: the order of its neighbours (chain.py), whether the
enclosing blocks correspond, and rival claims to its new rows. They are reconciled by belief
propagation, so a row loses a look-alike to the row that has the better claim.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from rereview_core.tracking.chain import Chain
from rereview_core.tracking.likeness import Likeness
from rereview_core.tracking.links import Link, Proposals, stretches
from rereview_core.tracking.rewrap import targets
from rereview_core.tracking.source import Fate, Source, Span
from rereview_core.tracking.weights import WEIGHTS as W

_ROUNDS = 7
_PROPOSING_ROUNDS = (1, 3)
_DAMPING = 0.5
_CERTAIN = 1 - 1e-6
_STILL = 0.1


def assign(
    old: Source,
    new: Source,
    settled: Mapping[int, int],
    old_rows: Sequence[int],
    new_rows: Sequence[int],
) -> dict[int, Fate]:
    """The fate of each of `old_rows` among `new_rows`. Both are sorted, and none is settled."""
    known = {-1: -1, **settled, len(old): len(new)}
    proposals = Proposals(Likeness(old, new, old_rows, new_rows))
    proposals.add_alike()
    proposals.add_nearby(known)
    chains = _chains(old, new, known, old_rows)
    rivalry = _Rivalry()
    beliefs: dict[int, dict[Span, float]] = {}
    for round_number in range(_ROUNDS):
        if round_number in _PROPOSING_ROUNDS:
            proposals.add_nearby({**known, **_likely(beliefs)})
        for chain in chains:
            links = [link for row in chain.rows for link in proposals.starting_at[row]]
            weights = [
                link.evidence + _block_support(link, old, new, known, beliefs) - rivalry.cost(link)
                for link in links
            ]
            if any(abs(w - link.weight) > _STILL for w, link in zip(weights, links, strict=True)):
                for link, weight in zip(links, weights, strict=True):
                    link.weight = weight
                chain.weigh(proposals.starting_at)
        rivalry.update(proposals)
        beliefs = _beliefs(proposals)
    return _decide(proposals, beliefs)


def _chains(old: Source, new: Source, known: Mapping[int, int], rows: Sequence[int]) -> list[Chain]:
    taken = set(known.values())
    settled_before = [0, *accumulate(row in taken for row in range(len(new)))]

    def border(row: int, step: int) -> Link:
        nearest = row
        while nearest not in known:  # Only where a huge change is decided piece by piece.
            nearest += step
        image = known[nearest]
        shift = new.indents[image] - old.indents[nearest] if 0 <= nearest < len(old) else 0
        return Link(Span(row, row), Span(image, image), 0.0, shift)

    return [
        Chain(border(first - 1, -1), border(last + 1, 1), settled_before)
        for first, last in stretches(rows)
    ]


def _block_support(
    link: Link,
    old: Source,
    new: Source,
    known: Mapping[int, int],
    beliefs: Mapping[int, Mapping[Span, float]],
) -> float:
    parent, image = old.parents[link.old.first], new.parents[link.new.first]
    if parent in known:
        agreed, decided = float(known[parent] == image), 1.0
    else:
        belief = beliefs.get(parent, {})
        agreed = sum(p for span, p in belief.items() if span.first <= image <= span.last)
        decided = sum(belief.values()) if beliefs else 0.0
    if old.closes(link.old.first) and beliefs:
        return W.same_opener * (agreed - 0.5)
    return W.same_block * (agreed - 0.5 * decided)


class _Rivalry:
    """What it costs a link that other old rows want its new rows."""

    def __init__(self) -> None:
        self._costs: dict[tuple[Span, int], float] = {}
        self._claims: dict[int, dict[Span, float]] = {}

    def cost(self, link: Link) -> float:
        return max(self._cost(link.old, row) for row in link.new.members)

    def _cost(self, old: Span, row: int) -> float:
        if (old, row) not in self._costs:
            self._costs[old, row] = _DAMPING * self._pressure(old, row)
        return self._costs[old, row]

    def _pressure(self, old: Span, row: int) -> float:
        rivals = self._claims.get(row, {}).items()
        return math.log1p(
            sum([odds for span, odds in rivals if span.last < old.first or span.first > old.last])
        )

    def update(self, proposals: Proposals) -> None:
        wanted: dict[tuple[Span, int], float] = defaultdict(float)
        for link in proposals:
            if link.probability > 1e-7:
                for row in link.new.members:
                    wanted[link.old, row] += link.probability
        self._claims = defaultdict(dict)
        for (old, row), probability in wanted.items():
            # A claim is as strong as it would be had it met no rival.
            odds = probability / (1 - min(probability, _CERTAIN))
            self._claims[row][old] = odds * math.exp(min(self._costs[old, row], 30))
        for (old, row), cost in self._costs.items():
            self._costs[old, row] = cost + _DAMPING * (self._pressure(old, row) - cost)


def _beliefs(proposals: Proposals) -> dict[int, dict[Span, float]]:
    beliefs: dict[int, dict[Span, float]] = {row: {} for row in proposals.starting_at}
    for link in proposals:
        if link.probability > 0.005:
            spans = targets(proposals.likeness, link.old, link.new)
            for row, span in zip(link.old.members, spans, strict=True):
                beliefs[row][span] = beliefs[row].get(span, 0.0) + link.probability
    return beliefs


def _likely(beliefs: Mapping[int, Mapping[Span, float]]) -> dict[int, int]:
    return {row: span.first for row, b in beliefs.items() for span, p in b.items() if p > 0.6}


def _decide(proposals: Proposals, beliefs: Mapping[int, Mapping[Span, float]]) -> dict[int, Fate]:
    fates = {}
    for row, belief in beliefs.items():
        # Readings that differ only in how far a split line reaches support each other.
        support = {
            span: sum(p for other, p in belief.items() if other.first == span.first)
            for span in belief
        }
        best = max(belief, key=lambda span: (support[span], belief[span]), default=None)
        if best and support[best] >= W.point_at:
            fates[row] = Fate(best)
        else:
            fates[row] = Fate(None, unsure=1 - sum(belief.values()) < W.surely_gone)
    return fates
