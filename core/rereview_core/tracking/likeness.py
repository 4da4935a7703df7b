"""How much the text of some old rows and some new rows says that they are the same code.

Each row is spelled as a string with one symbol for each token, repeated more often the rarer the
token is. A longest common subsequence of two such strings is then a weighted alignment of two
token streams, which rapidfuzz computes at C speed, and joining rows is joining strings.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from rereview_core.tracking import weights
from rereview_core.tracking.source import LONGEST_ROW, WORD, RowSpan, Source

# Searches among all rows compare this many symbols of each.
SEARCHED = 192
# Names are cut at humps and underscores, so that a rename keeps the parts it shares.
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\s_]")
_RARITY_SAMPLE = 1500
_SYMBOLS = 0xD000
_END = 12
_NEIGHBOURS = 2


class Opening(NamedTuple):
    """How a row starts. A rewritten statement tends to keep its keyword, or what it assigns to."""

    word: str
    distinction: float  # Less where the neighbours start alike, as in a list of imports.
    assigned: str

    def agreement(self, other: Opening) -> float:
        same_word = (self.word == other.word) * min(self.distinction, other.distinction)
        same_target = bool(self.assigned) and self.assigned == other.assigned
        return weights.SAME_FIRST_WORD * same_word + weights.SAME_TARGET * same_target


def _tokens(text: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(text.strip()[:LONGEST_ROW])]


def _opening(source: Source, row: int) -> Opening:
    word = _first_word(source, row)
    around = range(max(0, row - _NEIGHBOURS), min(len(source), row + _NEIGHBOURS + 1))
    alike = sum(_first_word(source, other) == word for other in around)
    target, equals, _ = source.keys[row].partition("=")
    return Opening(word, 1 / alike, target if equals else "")


def _first_word(source: Source, row: int) -> str:
    found = WORD.search(source.text(row), 0, LONGEST_ROW)
    return found[0] if found else ""


class Likeness:
    def __init__(
        self, old: Source, new: Source, old_rows: Iterable[int], new_rows: Iterable[int]
    ) -> None:
        self.old, self.new = old, new
        old_tokens = {row: _tokens(old.text(row)) for row in old_rows}
        new_tokens = {row: _tokens(new.text(row)) for row in new_rows}
        self._old_openings = {row: _opening(old, row) for row in old_tokens}
        self._new_openings = {row: _opening(new, row) for row in new_tokens}
        sample = range(0, len(new), len(new) // _RARITY_SAMPLE + 1)
        sampled = {row: new_tokens.get(row) or _tokens(new.text(row)) for row in sample}
        rows_with = Counter(token for tokens in sampled.values() for token in set(tokens))
        self._copies = Counter(new.keys[row] for row in sample)
        self._sampled = len(sample) + weights.PRIOR_ROWS
        used = dict.fromkeys(chain(*old_tokens.values(), *new_tokens.values(), rows_with))
        spelling = {
            token: chr(n % _SYMBOLS) * self._weight(token, rows_with[token])
            for n, token in enumerate(used)
        }
        self.old_streams = {r: "".join(map(spelling.__getitem__, t)) for r, t in old_tokens.items()}
        self.new_streams = {r: "".join(map(spelling.__getitem__, t)) for r, t in new_tokens.items()}
        self._settled_streams = [
            "".join(map(spelling.__getitem__, t))[:SEARCHED]
            for r, t in sampled.items()
            if r not in new_tokens
        ]
        self._familiarity: dict[int, float] = {}

    def _familiar(self, row: int) -> float:
        if row not in self._familiarity:
            found = process.extractOne(
                self.new_streams[row][:SEARCHED],
                self._settled_streams,
                scorer=Indel.normalized_similarity,
                score_cutoff=0.5,
            )
            self._familiarity[row] = 2 * found[1] - 1 if found else 0.0
        return self._familiarity[row]

    def _weight(self, token: str, rows: int) -> int:
        if not token.isalnum():
            return 1
        return max(1, min(4, round(weights.RARITY * math.log(self._sampled / max(rows, 1)))))

    def streams(self, old: RowSpan, new: RowSpan) -> tuple[str, str]:
        return (
            "".join([self.old_streams[row] for row in old.members]),
            "".join([self.new_streams[row] for row in new.members]),
        )

    def evidence(self, old: RowSpan, new: RowSpan) -> float:
        """Log odds, from their text alone, that `old` became `new`."""
        before, after = self.streams(old, new)
        old_text, new_text = self.old.joined(old), self.new.joined(new)
        shared = LCSseq.similarity(before, after)
        surprise = weights.SURPRISE + weights.SURPRISE_GROWTH * math.log1p(shared)
        ends = (
            self._old_openings[old.first].agreement(self._new_openings[new.first])
            + weights.SAME_START * math.log1p(min(Prefix.similarity(before, after), _END))
            + weights.SAME_END * math.log1p(min(Postfix.similarity(before, after), _END))
        )
        if old_text == new_text:
            copies = min(self._copies[self.new.keys[row]] for row in new.members)
            rarity = weights.ONLY_COPY if copies <= 1 else -weights.COMMON * math.log(copies)
            return surprise + ends + weights.IDENTICAL + rarity
        in_any_order = LCSseq.similarity("".join(sorted(before)), "".join(sorted(after)))
        mean_length = (len(before) + len(after)) / 2 or 1
        similarity = (
            (weights.ORDERED * shared + weights.UNORDERED * in_any_order) / mean_length
            + weights.CONTAINED * shared / (min(len(before), len(after)) + 2)
            + weights.SPELLED * Indel.normalized_similarity(old_text, new_text)
        )
        best_case = surprise - weights.FAMILIAR * self._familiar(new.first)
        edited = (
            similarity * best_case - (1 - similarity) * weights.UNRELATED + ends - weights.EDITED
        )
        return math.log(math.exp(edited) + math.exp(-weights.REWRITTEN))
