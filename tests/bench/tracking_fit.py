"""Fit the weights of the tracker's second look, on the half of the files that is for tuning.

python -m tests.bench.tracking_fit [FILES_FOR_EACH_LANGUAGE]
"""

import math
import sys
from unittest.mock import patch

from rereview_core.tracking import assignment
from rereview_core.tracking.doubts import Signs, signs_of
from tests.bench.tracking import by_tracker, installed_sources, make_cases

ROUNDS = 8


def examples(case):
    """The signs of each match that was asked about, and whether it is right."""
    found = []

    def noted(old, new, known, matches):
        signs = signs_of(old, new, known, matches)
        for row, match in matches.items():
            if (line := old.line_of_row[row]) in case.asked:
                right = new.line_of_row[match.span.first] == case.truth.get(line)
                found.append(((1.0, *signs[row]), right))
        return signs

    with patch.object(assignment, "signs_of", noted):
        by_tracker(case)
    return found


def fit(rows):
    """Logistic regression by Newton's method, with a slight pull towards zero."""
    size = len(rows[0][0])
    weights = [0.0] * size
    for _ in range(ROUNDS):
        system = [[float(i == j) for j in range(size)] + [-weights[i]] for i in range(size)]
        for signs, right in rows:
            p = 1 / (1 + math.exp(-sum(w * x for w, x in zip(weights, signs, strict=True))))
            terms = [*(p * (1 - p) * x for x in signs), right - p]
            system = [
                [cell + x * term for cell, term in zip(row, terms, strict=True)]
                for x, row in zip(signs, system, strict=True)
            ]
        weights = [w + step for w, step in zip(weights, solve(system), strict=True)]
    return weights


def solve(system):
    for i in range(len(system)):
        pivot = [cell / system[i][i] for cell in system[i]]
        system = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system[i] = pivot
    return [row[-1] for row in system]


def main():
    count, places = int(sys.argv[1]) if sys.argv[1:] else 35, installed_sources()
    cases = (case for hard in (0, 1) for case in make_cases(places, "tune", hard, count, hard))
    base, *rest = (round(w, 2) for w in fit([row for case in cases for row in examples(case)]))
    print(f"NO_SIGNS = {base}\nSIGNS = {dict(zip(Signs._fields, rest, strict=True))}")


if __name__ == "__main__":
    main()
