"""Shapes that real reviews have, and the promise that every line is taken or accounted for."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.imports.markdown import read_prose
from rereview_core.review.anchors import Anchor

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


LAYOUTS = {
    "a task's number in the title": (
        "# F18 — Plan review\n\n## Findings\n1. **High:** the lock leaks.\n2. **Low:** a typo.\n",
        [4, 5],
    ),
    "items that open with their file": (
        "## 1. Speed\n- **File:** `a.py`, line 3\n  - **Problem:** A query for each row.\n"
        "  - **Fix:** Join.\n- **File:** `b.py`, line 9\n  - **Problem:** It reads twice.\n"
        "  - **Fix:** Keep it.\n",
        [2, 5],
    ),
    "fields under a bold title": (
        "## High\n\n**The loop has no end at all** - `a.py:4`\n- Problem: It spins.\n"
        "- Fix: Count.\n\n**The token is written to the log** - `a.py:9`\n"
        "- Problem: Anyone reads it.\n- Fix: Mask it.\n",
        [3, 7],
    ),
    "a paragraph for each place": (
        "## Issues\n\nThe cap at `a.py:3` is in seconds.\n\nThe retry at `b.py:9` skips 503.\n",
        [3, 5],
    ),
    "assurances after a none": (
        "## Blockers\nNone. I tried each of these.\n- **Paging:** it stops on a short page.\n"
        "- **Modes:** they are those of the old list.\n",
        [],
    ),
    "metadata under a heading of findings": (
        "# Review comment\n- **Author:** bot\n- **Date:** today\n\n## Nits\n- Typo in the help.\n",
        [6],
    ),
    "a sentence that settles its list": (
        "Both findings from last time are addressed:\n- **P1 (undo)**: it uses the stack.\n"
        "- **P2 (cursor)**: it follows the track.\n",
        [],
    ),
    "a table that settles the details": (
        "| # | Issue | Status |\n|-|-|-|\n| 1 | Frames are scaled up | Fixed |\n"
        "| 2 | The locale is unset | Open |\n\n## Findings\n### 1. Frames are scaled up\n"
        "**File:** `a.py`\n### 2. The locale is unset\n**File:** `b.py`\n",
        [9],
    ),
    "a table of another round settles nothing": (
        "| # | Issue | Status |\n|-|-|-|\n| 1 | Frames are scaled up | Fixed |\n\n"
        "## New findings\n### 1. The locale is unset\n**File:** `b.py`\n",
        [6],
    ),
    "unfixed in a checklist": (
        "## Round 1 checklist\n1. The schema — ✅ Addressed.\n2. Dead code — ❌ Still present.\n",
        [3],
    ),
    "advice that is new, beside advice that repeats": (
        "## Findings\n- [high] The session cookie lacks the secure flag.\n\n## Recommendations\n"
        "- Set the secure flag on the session cookie.\n- Publish a changelog for each release.\n",
        [2, 6],
    ),
    "a numbered series with one unmarked": (
        "## Code\n### 1. No cap (high)\nIt grows.\n### 2. No log (low)\nIt is mute.\n"
        "## Layout\n### 3. The helper can use `min`\nThat is shorter.\n",
        [2, 4, 7],
    ),
    "a topic over wishes": (
        "## Suggestions\n### 1. Output\n- Add a plain mode.\n- Consider CSV.\n",
        [3, 4],
    ),
    "a small complaint that is no bug": ("## Nits\n- The match is fragile, but not a bug.\n", [2]),
    "a nit that says so twice": ("All is well.\n\nNit, not blocking: the name is vague.\n", [3]),
    "a review in a code fence": (
        "The comment that I would post:\n\n```\n1. **Blocker:** the cent is lost.\n"
        "2. **Nit:** a typo.\n```\n",
        [4, 5],
    ),
    "a log in a code fence": (
        "## Verdict: approved\n```\nWARNING: the cache is cold\nWARNING: no colour\n```\n",
        [],
    ),
    "numbered findings in Chinese": (
        "## 模块\n**问题 1.1: 注册操作非线程安全**\n- 没有锁保护\n- 可能崩溃\n\n"
        "**问题 1.2: 返回值被拷贝**\n- 每次调用都拷贝\n",
        [2, 6],
    ),
    "PR-Agent's table of suggestions": (
        "## PR Code Suggestions\n<table><tr><td>Category</td><td>Suggestion</td></tr>"
        "<tr><td>General</td>\n<td>\n\n<details><summary>Close the file after reading</summary>\n\n"
        "**It stays open.**\n\n[a.py [3-4]](https://example.com)\n</details></td></tr><tr><td>\n\n"
        "<details><summary>Update the old GitHub Actions</summary>\n\n**They are gone.**\n"
        "</details></td></tr><tr><td>\n\n- [ ] More\n</td></tr></table>\n",
        [5, 12],
    ),
    "nice to have": (
        "## Must fix\n- The lock leaks\n## Nice to have\n- A changelog entry\n",
        [2, 4],
    ),
    "praise in German": (
        "## Was gut ist\n1. Die Beträge sind ganz (a.py:5).\n## Mängel\n1. Der Rabatt fehlt.\n",
        [4],
    ),
    "lines under the name of their file": (
        "File: a.py\n\nLine 12: It stays open.\n\nLine 30: This shadows a builtin.\n",
        [3, 5],
    ),
    "links between the items, and a bot's small print": (
        "## Code review\nFound 2 issues:\n\n1. The error is lost\n\nhttps://example.com/a.py#L1\n\n"
        "2. The token is logged\n\n<sub>- If this was useful, please react.</sub>\n",
        [4, 8],
    ),
    "a warning sign and a wish under topics": (
        "## Blocker: no cap\n## Migration\n- ⚠️ The index locks the table for an hour\n"
        "## Speed\n- The query is indexed.\n- Consider batching the inserts.\n",
        [1, 3, 6],
    ),
    "a placed complaint in an approval": (
        "LGTM.\n\nOne thing: `cache.py:30` never evicts. Fine for a follow-up.\n",
        [3],
    ),
    "a table over details that word it otherwise": (
        "## Findings\n| # | Severity | Title |\n|-|-|-|\n| 1 | High | No cap on refunds |\n\n"
        "## Details\n### 1. Refunds pile up for ever\n`a.py:1` only appends.\n",
        [7],
    ),
    "a count that settles its list": (
        "## Issues (2 found, both fixed)\n1. No cap\n2. No log\n",
        [],
    ),
    "a box that is ticked": ("## Issues\n- [x] Untyped — deferred\n- [ ] It stays open\n", [3]),
    "what was checked, after a clean verdict": (
        "No findings.\n\nI checked the callers. `b.py:9` doesn't need the guard.\n",
        [],
    ),
    "GitHub's mail": (
        "@bot commented on this pull request.\n\n## Overview\nIt adds a cap.\n\n"
        "> @@ -1,2 +1,2 @@\n def delay(n):\n+    return min(n, 60)\n\nThe cap needs a name.\n"
        "```suggestion\n> quoted\n```\n\n> +    sleep(n)\n\nThis should take the cap too.\n",
        [10, 17],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name):
    text, wanted = LAYOUTS[name]
    assert starts(text) == wanted


def test_inline_comments_are_read_from_coderabbits_prompt():
    text = (
        "**Actionable comments posted: 2**\n\n<details><summary>Prompt</summary>\n\n```\n"
        "Inline comments:\nIn `@src/a.py`:\n- Around line 3-7: Close the file\nafter reading.\n"
        "- Line 20: Stop on a 4xx.\n```\n</details>\n"
    )
    found = [(c.title, c.anchor) for c in read_prose(text).candidates]
    assert found == [
        ("Close the file after reading", Anchor("src/a.py", 3, 7)),
        ("Stop on a 4xx", Anchor("src/a.py", 20, 20)),
    ]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("F1: fixed. New blocker: b.py:20 logs the password.", "blocker"),
        ("F1: fixed. Minor: b.py:20 logs the password.", "minor"),
        ("F1: fixed. New issue: b.py:20 logs the password.", "major"),
        ("- F1: fixed. But b.py:20 now logs the password (blocker).", "blocker"),
        ("- **Blocker**: b.py:20 logs the password. F1 is fixed.", "blocker"),
    ],
)
def test_a_fix_hides_no_new_complaint_beside_it(text, severity):
    reading = read_prose(text)
    assert [(c.anchor, c.severity) for c in reading.candidates] == [
        (Anchor("b.py", 20, 20), severity)
    ]
    assert [(claim.code, claim.status) for claim in reading.claims] == [("F1", "fixed")]


@pytest.mark.parametrize(
    "text",
    [
        "- F1: fixed. New test at tests/b.py:20 covers it.",
        "- F1: fixed. b.py:20 used to log the password, but does not any more.",
        "- ✅ Fixed. Critical: b.py:20 logged the password.",
        "- F1: fixed. New issues: none.",
        "- F1: fixed. However, b.py:2 is the only caller, so nothing else changed.",
        "- F2: withdrawn. I thought it leaked. But b.py:1 closes the file, so I was wrong.",
    ],
)
def test_an_account_of_a_fix_is_no_complaint(text):
    assert starts(text) == []


def test_a_heading_that_states_a_fault_is_a_finding_beside_those_under_it():
    text = (
        "# Review\n\n## Major: `delay()` has no cap (retry.py:2)\n\nIt waits 1024 s.\n\n"
        "- Minor: retry.py:1 lacks a docstring.\n- [P1] Sleep blocks the loop\n  - Fix: await\n"
    )
    assert starts(text) == [3, 7, 8]
