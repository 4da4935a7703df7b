"""A second look at each row's best match, for the signs that it is a look-alike.

The chain weighs a match against deletion one row at a time, and so is too sure of a block that
was copied and adapted. These signs need the whole result, and a logistic model sums them up.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from rereview_core.tracking import weights
from rereview_core.tracking.links import Link
from rereview_core.tracking.source import LONGEST_ROW, RowSpan, Source

_SUREST = 0.9995
_ROWS_COMPARED = 1500
_NEAR = 60


class Match(NamedTuple):
    link: Link
    # The rows of the link that this one row went to.
    span: RowSpan
    probability: float


class Signs(NamedTuple):
    """Their weights are in `weights.SIGNS`, under the same names."""

    log_odds: float
    log_length: float
    # The similarity of the best unclaimed row in the place where the old one stood.
    heir_in_place: float
    similarity: float
    # The new row's similarity to some other old row, and by how much that is the better fit.
    other_origin: float
    other_origin_lead: float
    log_copies: float
    # Of the run of neighbours that went along: the share that is unedited, and how many of its
    # two ends join a settled row.
    run_unedited: float
    run_ends_joined: float
    neighbours_gone: float

    @property
    def convincing(self) -> bool:
        rival = max(self.other_origin, self.heir_in_place) + weights.PLAIN_LEAD
        is_plain = self.log_odds > 0 and self.similarity >= max(weights.PLAINLY_ALIKE, rival)
        return is_plain or self.confidence >= weights.POINT_AT

    @property
    def confidence(self) -> float:
        terms = (weights.SIGNS[name] * value for name, value in self._asdict().items())
        return 1 / (1 + math.exp(-weights.NO_SIGNS - sum(terms)))


def signs_of(
    old: Source, new: Source, known: Mapping[int, int], matches: Mapping[int, Match]
) -> dict[int, Signs]:
    """`known` has the settled rows, and one before and after the file."""
    went = {row: RowSpan(image, image) for row, image in known.items()}
    went |= {row: match.span for row, match in matches.items()}
    taken = {image for span in went.values() for image in span.members}
    settled, copies = sorted(known), Counter(new.keys)
    step = len(old) // _ROWS_COMPARED + 1
    sample = {row: old.keys[row][:LONGEST_ROW] for row in range(0, len(old), step)}
    texts = {row: (old.joined(m.link.old), new.joined(m.link.new)) for row, m in matches.items()}

    def joins_next(row: int) -> bool:
        here, below = went.get(row), went.get(row + 1)
        return bool(here and below and here.first <= below.first <= here.last + 1)

    def heir_in_place(row: int) -> float:
        place = bisect_left(settled, row)
        start, stop = known[settled[place - 1]] + 1, known[settled[place]]
        free = [image for image in range(start, min(stop, start + _NEAR)) if image not in taken]
        heirs = {image: new.keys[image][:LONGEST_ROW] for image in free}
        return _closest(old.keys[row][:LONGEST_ROW], heirs, ())

    runs: list[list[int]] = []
    for row in sorted(matches):
        if row - 1 not in matches or not joins_next(row - 1):
            runs.append([])
        runs[-1].append(row)
    signs = {}
    for run in runs:
        unedited = sum(len(old.keys[row]) for row in run if texts[row][0] == texts[row][1])
        share = unedited / sum(len(old.keys[row]) for row in run)
        for row in run:
            link, span, probability = matches[row]
            similarity = Indel.normalized_similarity(*texts[row])
            other = _closest(texts[row][1], sample, link.old.members)
            probability = min(probability, _SUREST)
            signs[row] = Signs(
                log_odds=math.log(probability / (1 - probability)),
                log_length=math.log(min(len(old.keys[row]), LONGEST_ROW)),
                heir_in_place=heir_in_place(row),
                similarity=similarity,
                other_origin=other,
                other_origin_lead=max(0.0, other - similarity),
                log_copies=math.log(copies[new.keys[span.first]]),
                run_unedited=share,
                run_ends_joined=joins_next(run[0] - 1) + joins_next(run[-1]),
                neighbours_gone=(row - 1 not in went) + (row + 1 not in went),
            )
    return signs


def _closest(text: str, rows: Mapping[int, str], but: Sequence[int]) -> float:
    found = process.extract(text, rows, scorer=Indel.normalized_similarity, limit=len(but) + 1)
    return next((similarity for _, similarity, row in found if row not in but), 0.0)
