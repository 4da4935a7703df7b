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

from rapidfuzz.distance import Indel, LCSseq

from rereview_core.tracking.source import Source, Span
from rereview_core.tracking.weights import WEIGHTS as W

LONGEST_ROW = 600
# Names are cut at humps and underscores, so that a rename keeps the parts it shares.
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\s_]")
_RARITY_SAMPLE = 3000
_SYMBOLS = 0xD000


def _tokens(text: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(text.strip()[:LONGEST_ROW])]


class Likeness:
    def __init__(
        self, old: Source, new: Source, old_rows: Iterable[int], new_rows: Iterable[int]
    ) -> None:
        self.old, self.new = old, new
        old_tokens = {row: _tokens(old.text(row)) for row in old_rows}
        new_tokens = {row: _tokens(new.text(row)) for row in new_rows}
        sample = range(0, len(new), len(new) // _RARITY_SAMPLE + 1)
        rows_with = Counter(token for row in sample for token in set(_tokens(new.text(row))))
        self._copies = Counter(new.keys[row] for row in sample)
        self._sampled = len(sample) + W.prior_rows
        used = dict.fromkeys(t for row in (*old_tokens.values(), *new_tokens.values()) for t in row)
        spelling = {
            token: chr(n % _SYMBOLS) * self._weight(token, rows_with[token])
            for n, token in enumerate(used)
        }
        self.old_streams = {r: "".join(map(spelling.__getitem__, t)) for r, t in old_tokens.items()}
        self.new_streams = {r: "".join(map(spelling.__getitem__, t)) for r, t in new_tokens.items()}

    def _weight(self, token: str, rows: int) -> int:
        if not token.isalnum():
            return 1
        return max(1, min(4, round(W.rarity * math.log(self._sampled / max(rows, 1)))))

    def streams(self, old: Span, new: Span) -> tuple[str, str]:
        return (
            "".join([self.old_streams[row] for row in old.members]),
            "".join([self.new_streams[row] for row in new.members]),
        )

    def evidence(self, old: Span, new: Span) -> float:
        """Log odds, from their text alone, that `old` became `new`."""
        before, after = self.streams(old, new)
        old_text = "".join([self.old.keys[row][:LONGEST_ROW] for row in old.members])
        new_text = "".join([self.new.keys[row][:LONGEST_ROW] for row in new.members])
        shared = LCSseq.similarity(before, after)
        surprise = W.surprise + W.surprise_growth * math.log1p(shared)
        if old_text == new_text:
            copies = min(self._copies[self.new.keys[row]] for row in new.members)
            return surprise + W.identical - W.common * math.log(max(copies, 1))
        mean, shorter = (len(before) + len(after)) / 2 or 1, min(len(before), len(after))
        in_any_order = LCSseq.similarity("".join(sorted(before)), "".join(sorted(after)))
        similarity = (
            W.ordered * shared / mean
            + W.unordered * in_any_order / mean
            + W.contained * shared / (shorter + 2)
            + W.spelled * Indel.normalized_similarity(old_text, new_text)
        ) / (W.ordered + W.unordered + W.contained + W.spelled)
        shape = W.same_start * (before[:1] == after[:1]) + W.same_end * (before[-1:] == after[-1:])
        return similarity * (surprise + W.unrelated) - W.unrelated + shape - W.edited
