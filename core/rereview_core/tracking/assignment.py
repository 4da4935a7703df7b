"""Deciding all the open rows of a file together.

Three things bear on a link besides its text: the order of its neighbours (chain.py), whether the
enclosing blocks correspond, and rival claims to its new rows. They are reconciled by belief
propagation, so a row loses a look-alike to the row that has the better claim.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from rereview_core.tracking import weights
from rereview_core.tracking.chain import Chain
from rereview_core.tracking.doubts import Match, signs_of
from rereview_core.tracking.likeness import Likeness
from rereview_core.tracking.links import Link, Proposals, stretches
from rereview_core.tracking.rewrap import targets
from rereview_core.tracking.rivalry import Rivalry
from rereview_core.tracking.source import Fate, RowSpan, Source

_ROUNDS = 7
_PROPOSING_ROUNDS = (0, 1, 3)
_TIE_BREAKS = 4

# For each old row, the probability of each place that it may have gone to.
Beliefs = dict[int, dict[RowSpan, float]]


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
    chains = _chains(old, new, known, old_rows)
    gaps = {row: (c.above.new.last, c.below.new.first) for c in chains for row in c.rows}
    rivalry = Rivalry()
    beliefs: Beliefs = {}

    def weight(link: Link) -> float:
        costs = rivalry.cost(link) + _away_cost(link, old, new, *gaps[link.old.first])
        return link.evidence + _block_support(link, old, new, known, beliefs) - costs

    for round_number in range(_ROUNDS + _TIE_BREAKS):
        if round_number > 1:
            proposals.drop_hopeless()
        if round_number in _PROPOSING_ROUNDS:
            proposals.add_nearby({**known, **_likely(beliefs)})
        if round_number < _ROUNDS:
            rivalry.update(proposals)
        elif not rivalry.break_ties(proposals):
            break
        for chain in chains:
            chain.update(proposals.starting_at, weight)
        beliefs = _beliefs(proposals)
    matches = _best_matches(proposals, beliefs)
    signs = signs_of(old, new, known, matches)
    return {
        row: Fate(matches[row].span)
        if row in signs and signs[row].convincing
        else Fate(None, unsure=1 - sum(belief.values()) < weights.SURELY_GONE)
        for row, belief in beliefs.items()
    }


def _chains(old: Source, new: Source, known: Mapping[int, int], rows: Sequence[int]) -> list[Chain]:
    taken = set(known.values())
    settled_before = [0, *accumulate(row in taken for row in range(len(new)))]

    def border(row: int, step: int) -> Link:
        nearest = row
        while nearest not in known:  # Only where a huge change is decided piece by piece.
            nearest += step
        image = known[nearest]
        shift = new.indents[image] - old.indents[nearest] if 0 <= nearest < len(old) else 0
        return Link(RowSpan(row, row), RowSpan(image, image), 0.0, shift)

    return [
        Chain(border(first - 1, -1), border(last + 1, 1), settled_before)
        for first, last in stretches(rows)
    ]


def _away_cost(link: Link, old: Source, new: Source, above: int, below: int) -> float:
    if above - weights.NEARBY < link.new.first < below + weights.NEARBY:
        return 0.0
    edited = old.keys[link.old.first] != new.keys[link.new.first]
    return weights.AWAY + edited * weights.AWAY_AND_EDITED * max(0.0, link.evidence)


def _block_support(
    link: Link,
    old: Source,
    new: Source,
    known: Mapping[int, int],
    beliefs: Beliefs,
) -> float:
    parent, image = old.parents[link.old.first], new.parents[link.new.first]
    if parent in known:
        agreed, decided = float(known[parent] == image), 1.0
    else:
        belief = beliefs.get(parent, {})
        agreed = sum(p for span, p in belief.items() if span.first <= image <= span.last)
        decided = sum(belief.values()) if beliefs else 0.0
    if old.closes(link.old.first) and beliefs:
        return weights.SAME_OPENER * (agreed - 0.5)
    return weights.SAME_BLOCK * (agreed - 0.5 * decided)


def _beliefs(proposals: Proposals) -> Beliefs:
    beliefs: Beliefs = {row: {} for row in proposals.starting_at}
    for link in proposals:
        if link.probability > 0.005:
            spans = targets(proposals.likeness, link.old, link.new)
            for row, span in zip(link.old.members, spans, strict=True):
                beliefs[row][span] = beliefs[row].get(span, 0.0) + link.probability
    return beliefs


def _likely(beliefs: Beliefs) -> dict[int, int]:
    return {row: span.first for row, b in beliefs.items() for span, p in b.items() if p > 0.6}


def _best_matches(proposals: Proposals, beliefs: Beliefs) -> dict[int, Match]:
    places = {row: place for row, belief in beliefs.items() if (place := _best_place(belief))}
    matches = {}
    for link in sorted(proposals, key=lambda link: link.probability):
        for row in link.old.members:
            if row in places and places[row][0].first in link.new.members:
                matches[row] = Match(link, *places[row])
    return matches


def _best_place(belief: Mapping[RowSpan, float]) -> tuple[RowSpan, float] | None:
    """With its probability. None unless it is clearly ahead of all other places."""

    def support(span: RowSpan) -> float:
        """Readings that differ only in how far a split line reaches support each other."""
        return sum(p for other, p in belief.items() if other.first == span.first)

    best = max(belief, key=lambda span: (support(span), belief[span]), default=None)
    if best is None or support(best) < weights.WORTH_A_LOOK:
        return None
    return (best, support(best)) if support(best) >= weights.LEAD * sum(belief.values()) else None
