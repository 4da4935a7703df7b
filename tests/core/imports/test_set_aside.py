"""Shapes that real reviews have, and the promise that every line is taken or accounted for."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.imports.markdown import read_prose

REVIEWS = Path(__file__).parent / "reviews"
EXPECTED = json.loads((REVIEWS / "expected.json").read_text(encoding="utf-8"))
TEXTS = {name: (REVIEWS / name).read_text(encoding="utf-8") for name in EXPECTED}
LINES = sorted({line for text in TEXTS.values() for line in text.split("\n")})


def starts(text):
    return [candidate.source_line for candidate in read_prose(text).candidates]


@pytest.mark.parametrize("name", EXPECTED)
def test_findings_start_where_a_reader_would_say(name):
    found, wanted = starts(TEXTS[name]), EXPECTED[name]["start_lines"]
    assert len(found) == len(wanted), EXPECTED[name]["error"]
    assert all(abs(a - b) <= 2 for a, b in zip(found, wanted, strict=True))


@given(st.lists(st.sampled_from(LINES), max_size=25))
def test_any_words_are_in_a_finding_or_set_aside(lines):
    reading = read_prose("\n".join(lines))
    aside = {n for entry in reading.set_aside for n in range(entry.line, entry.end + 1)}
    first = min((c.source_line - c.lead_in for c in reading.candidates), default=len(lines) + 1)
    told = "\n".join(f"{c.title}\n{c.body}" for c in reading.candidates)
    for number, line in enumerate(lines, 1):
        if line.strip() and number not in aside:
            assert number >= first
            assert line.strip() in told


def test_a_severity_heading_does_not_swallow_findings_that_end_in_a_fix():
    text = (
        "### Important (should fix)\n\n**1. The cap is never reached.**\nIt loops.\n\n"
        "Fix: flush first.\n\n**2. No test covers the loop.**\nOnly the helper.\n\nFix: add one.\n"
    )
    assert starts(text) == [3, 8]


def test_a_finding_does_not_give_way_to_a_mention_of_it_that_is_set_aside():
    text = (
        "## Docs\n- The policy matches the code, with these exceptions:\n"
        '  - Rule 5 still says "curl runs with default verification", which is stale.\n\n'
        "## Findings\n- [major] The log is lost on any exception.\n"
        '- [nit] Rule 5 still says "curl runs with default verification".\n'
    )
    assert any("curl" in candidate.body + candidate.title for candidate in read_prose(text)[0])


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("F2: fixed. F3 is not fixed.", [("F2", "fixed"), ("F3", "not fixed")]),
        ("F1 and F4 are resolved.", [("F1", "fixed"), ("F4", "fixed")]),
        ("- F2: partially fixed, the cap is still missing", [("F2", "partly fixed")]),
        ("F2 must be fixed before merging.", []),
    ],
)
def test_claims_about_earlier_findings(text, claims):
    assert [(claim.code, claim.status) for claim in read_prose(text).claims] == claims


def test_a_priority_in_its_own_column_grades_the_row():
    text = "| id | sev | issue |\n|-|-|-|\n| R-1 | P3 | No cap |\n| R-2 | P1 | Name is poor |\n"
    assert [candidate.severity for candidate in read_prose(text).candidates] == ["note", "major"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "# WP-G02 — Review\n\n## Must fix\n\n### R1 — The jail is bypassed\nIt allows all.\n\n"
            "### R2 — Evidence is unbound\nIt is zero.\n",
            [5, 8],
        ),
        (
            "### P3 · Bounded\n- **P3-A. Overclaimed.** Reword it.\n- **P3-B. Wins.** Note it.\n",
            [2, 3],
        ),
        (
            "## Findings\n- [low] `a.py:1` leaks\n\n## Not examined\n- `b.py:2` was not run.\n\n"
            "## Rejected candidates\n- SEC-11 — Token leak: off by default.\n",
            [2],
        ),
        ("## Findings\n- [high] `a.py:1` — token leak\n\n## Layout\n- `b.py:2` — grid\n", [2]),
        ("## Review text\n\nMINOR a.py:2 — It folds.\n\nNIT a.py:4 — Twice.\n", [3, 5]),
        ("## Spec\n1. **FAQ**\n   - **Spec:** a link\n   - **Finding:** It is absent.\n", [2]),
        (
            "# Audit\n## 1. Secrets\n| Check | Status |\n|-|-|\n| Git | PASS |\n| Logs | PASS |\n\n"
            "**Recommendation:** None — it is compliant.\n",
            [],
        ),
        ("## Summary\n- `a.py:3` leaks the file\n\n## Findings\n- [high] No hash\n", [2, 5]),
        ("# Review\n## Analysis\n### `a.py`\n- **Changes:** None in PR diff\n", []),
        (
            "## Findings\n### 1. [Positive] A set\n**File:** `a.py:1`\n## Accepted risks\n- PII\n",
            [],
        ),
        ("## Findings\n- [high] No hash\n## Remediation\n1. **P0:** do SEC-2, then SEC-3\n", [2]),
    ],
)
def test_shapes_of_whole_reviews(text, wanted):
    assert starts(text) == wanted
