"""The tracker's numbers, in one place. Gains and costs are natural logarithms of odds."""

# A token counts for more the fewer rows hold it; short files are padded to judge that.
RARITY = 0.9
PRIOR_ROWS = 60

# The shares of four measures in the similarity of two rows.
ORDERED = 0.35
UNORDERED = 0.2
CONTAINED = 0.2
SPELLED = 0.25

# Evidence runs from `-UNRELATED` for no similarity to a surprise that grows with shared text.
UNRELATED = 6.0
SURPRISE = 1.0
SURPRISE_GROWTH = 2.2
EDITED = 1.2
# The most that unlike text can cost, since a line may be rewritten where it stands.
REWRITTEN = 3.3
# Equal text, which says less the more copies the file holds.
IDENTICAL = 0.5
ONLY_COPY = 1.5
COMMON = 0.6
# Edits tend to spare the ends of a line.
SAME_START = 0.8
SAME_FIRST_WORD = 1.8
SAME_TARGET = 1.5
SAME_END = 0.4
# A new row that resembles a settled one may be a copy of that, which weakens other claims.
FAMILIAR = 2.0

# Splitting or joining: the cost of doing so, and the gain for each row it explains.
REWRAP = 1.0
REWRAPPED_ROW = 1.0
HARD_BREAK = 2.0

# Between one link and the next.
GAP = 1.6
REPLACEMENT = 3.0
GAP_GROWTH = 0.6
JUMP = 3.6
JUMP_GROWTH = 0.7
REINDENT = 2.0

# A match that is not near the gap that the settled rows leave for it. People copy and adapt lines
# more often than they move and edit them, so there an edited row loses a share of its evidence.
NEARBY = 8
AWAY = 0.7
AWAY_AND_EDITED = 0.3

# Rows whose enclosing blocks correspond; a closing bracket has little else to go by.
SAME_BLOCK = 1.0
SAME_OPENER = 3.0

# A row's best place gets a second look with this probability, and this share among its places.
WORTH_A_LOOK = 0.3
LEAD = 0.55
# The second look, as `python -m tests.bench.tracking_fit` prints it.
NO_SIGNS = 2.88
SIGNS = {
    "log_odds": 0.41,
    "log_length": -0.31,
    "heir_in_place": -1.16,
    "similarity": -0.68,
    "other_origin": -0.89,
    "other_origin_lead": -3.07,
    "log_copies": -0.23,
    "run_unedited": 0.9,
    "run_ends_joined": 0.26,
    "neighbours_gone": -0.53,
}

# The confidence that a match needs, and the probability of a deletion that is not called unsure.
POINT_AT = 0.68
SURELY_GONE = 0.85
# A likely match needs no second look if it is this similar, and this far ahead of other origins.
PLAINLY_ALIKE = 0.75
PLAIN_LEAD = 0.1
