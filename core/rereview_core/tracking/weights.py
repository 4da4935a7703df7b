"""The tracker's numbers, in one place. Gains and costs are natural logarithms of odds."""

from __future__ import annotations


class Weights:
    # A token counts for more the fewer rows hold it; short files are padded to judge that.
    rarity = 0.9
    prior_rows = 60

    # The shares of four measures in the similarity of two rows.
    ordered = 0.35
    unordered = 0.2
    contained = 0.2
    spelled = 0.25

    # Evidence runs from `-unrelated` for no similarity to a surprise that grows with shared text.
    unrelated = 6.0
    surprise = 1.0
    surprise_growth = 2.2
    rewritten = 3.3
    identical = 0.5
    only_copy = 1.5
    common = 0.6
    edited = 1.2
    same_start = 0.8
    same_first_word = 1.8
    same_target = 1.5
    same_end = 0.4
    # A new row that resembles a settled one may be a copy of that, which weakens other claims.
    familiar = 2.0

    # Splitting or joining: the cost of doing so, and the gain for each row it explains.
    rewrap = 1.0
    rewrapped_row = 1.0
    hard_break = 2.0

    # Between one link and the next.
    gap = 1.6
    replacement = 3.0
    gap_growth = 0.6
    jump = 3.6
    jump_growth = 0.7
    reindent = 1.2

    # Rows whose enclosing blocks correspond; a closing bracket has little else to go by.
    same_block = 1.0
    same_opener = 3.0

    # The probability that a match needs, and that a deletion needs not to be called unsure.
    point_at = 0.52
    surely_gone = 0.85


WEIGHTS = Weights()
