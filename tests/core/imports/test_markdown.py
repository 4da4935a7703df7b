import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.imports.markdown import split_markdown
from rereview_core.review.anchors import Anchor
from tests.bench import splitting
from tests.support import needs_shared

REVIEWS = {
    "numbered headings, with fix steps, a checklist and a summary": (
        """# Review: changes requested

## Summary
1. The retry never stops.
2. The token is logged.

## Issue 1 (blocking): The retry never stops
### How to fix
1. Count attempts.
2. Stop at five.

## Issue 2 (minor): The token is logged
```
## Issue 3: inside a fence
```
## Checklist
1. Tests: **FAIL**, see issue 1
2. Lint: PASS
""",
        [(7, "blocker", "The retry never stops"), (12, "minor", "The token is logged")],
    ),
    "lists under severity headings, after praise": (
        """## Strengths
- Clear names.

## Issues
### Critical
1. **SQL is built from user input** in the search handler.
   - Use parameters.
### Important
- The cache is never cleared.
### Nits
- Typo in the docstring.
""",
        [
            (6, "blocker", "SQL is built from user input"),
            (9, "major", "The cache is never cleared"),
            (11, "note", "Typo in the docstring"),
        ],
    ),
    "captions for headings": (
        """Looks good overall, but a few things.

**Must fix:**
- The lock is not released on error.
- Dates are parsed in local time.

**Suggestions:**
- Name the constant.

**What I liked:**
- The tests.
""",
        [
            (4, "blocker", "The lock is not released on error"),
            (5, "blocker", "Dates are parsed in local time"),
            (8, "minor", "Name the constant"),
        ],
    ),
    "tags": (
        "- [P0] Uploads are dropped\n- [P2] Slow query\n- nit: trailing space\n",
        [
            (1, "blocker", "Uploads are dropped"),
            (2, "minor", "Slow query"),
            (3, "note", "trailing space"),
        ],
    ),
    "conventional comments": (
        "praise: nice tests\n\nissue (blocking): the file stays open\n\nsuggestion: use a set\n",
        [(3, "blocker", "the file stays open"), (5, "minor", "use a set")],
    ),
    "a table": (
        """## Findings

| # | Severity | Place | Problem |
|---|---|---|---|
| 1 | High | a.py:3 | The loop never ends |
| 2 | Low | b.py:9 | This name says nothing |
""",
        [(5, "major", "The loop never ends"), (6, "minor", "This name says nothing")],
    ),
    "a bare numbered list": (
        "A few things:\n1. Close the file.\n2. Handle an empty list.\n\nThanks!\n",
        [(2, "major", "Close the file"), (3, "major", "Handle an empty list")],
    ),
    "a bare bulleted list": (
        "- cap the delay\n- no retry on 4xx\n",
        [(1, "major", "cap the delay"), (2, "major", "no retry on 4xx")],
    ),
    "an open checklist": (
        "- [x] Cap the delay\n- [ ] Stop on 4xx\n- [ ] Log the cause\n",
        [(2, "major", "Stop on 4xx"), (3, "major", "Log the cause")],
    ),
    "earlier findings, closed and not": (
        """# Round 2

## Earlier findings
### Finding 1: No cap — FIXED
### Finding 2: Retries 4xx — NOT FIXED
### Finding 3: No log
**Status:** resolved

## New findings
### The connection is closed too early
""",
        [
            (5, "major", "Retries 4xx — NOT FIXED"),
            (10, "major", "The connection is closed too early"),
        ],
    ),
    "remarks count only if they ask": (
        """## Blocker: No timeout

## Observations (non-blocking)
- Ruff is clean.
- The helper could be inlined.
""",
        [(1, "blocker", "No timeout"), (5, "minor", "The helper could be inlined")],
    ),
    "required changes, with nothing else stated": (
        """Verdict: changes requested

## Required changes
1. Cap the delay.
2. Stop on 4xx.
3. Re-run the tests.
""",
        [(4, "major", "Cap the delay"), (5, "major", "Stop on 4xx")],
    ),
    "failed checks, with nothing else stated": (
        "## Checklist\n- Lint: PASS\n- Types: FAIL in a.py\n",
        [(3, "major", "Types: FAIL in a.py")],
    ),
    "comments by file": (
        "## Comments\n### src/a.py\n- Line 3 leaks.\n- Bad name.\n### src/b.py\n- Unused.\n",
        [(3, "major", "Line 3 leaks"), (4, "major", "Bad name"), (6, "major", "Unused")],
    ),
    "headings with no label": (
        "# Review\n\n## Race in the cache\nTwo threads can both miss. It must lock.\n\n"
        "## Timeout is ignored\nThe argument is never passed on.\n\n## Summary\nClose.\n",
        [(3, "major", "Race in the cache"), (6, "major", "Timeout is ignored")],
    ),
    "bold leads with no label": (
        "Changes requested.\n\n**The cache has a race.** Two threads miss.\n\n"
        "**Fix:** lock it.\n\n**The timeout is ignored.** It is not passed on.\n",
        [(3, "major", "The cache has a race"), (7, "major", "The timeout is ignored")],
    ),
    "ordinals": (
        "Two things.\n\nFirst, the lock leaks.\n\nSecond, the test is empty.\n",
        [(3, "major", "First, the lock leaks"), (5, "major", "Second, the test is empty")],
    ),
    "words of a verdict inside a finding": (
        "**Issue 1**: Approved users are not let in.\n\n**Issue 2**: The check must PASS first.\n"
        "\nRebase once this is approved.\n",
        [(1, "major", "Approved users are not let in"), (3, "major", "The check must PASS first")],
    ),
    "front matter": (
        "---\nverdict: rejected\nfiles:\n- a.py\n- b.py\n---\n\nThe delay has no cap.\n",
        [(8, "major", "The delay has no cap")],
    ),
    "a verdict removes nothing": (
        "## Verdict: approved\n\n## Blocker 1: No cap\nIt grows.\n\n## Nits\n- Typo in the help.\n",
        [(3, "blocker", "No cap"), (7, "note", "Typo in the help")],
    ),
    "an approval that still asks": (
        "LGTM.\n\nPlease close the file too.\n",
        [(3, "minor", "Please close the file too")],
    ),
    "a heading with nothing under it": (
        "## Blocking issues\nNone.\n\n## Minor issues\n- Slow import.\n",
        [(5, "minor", "Slow import")],
    ),
    "a finding that starts like nothing": (
        "## Issues\n- No tests for the parser.\n- None is returned on error.\n- Fixed width.\n",
        [
            (2, "major", "No tests for the parser"),
            (3, "major", "None is returned on error"),
            (4, "major", "Fixed width"),
        ],
    ),
}


@pytest.mark.parametrize("name", REVIEWS)
def test_splits(name):
    text, expected = REVIEWS[name]
    assert [(c.source_line, c.severity, c.title) for c in split_markdown(text)] == expected


def severities(text, **verdict):
    return [candidate.severity for candidate in split_markdown(text, **verdict)]


@pytest.mark.parametrize(
    "said",
    [
        "the UI prints ✅ even when the upload failed",
        "SQL injection in login ✓ confirmed by running it",
        "SQL injection in login (verified)",
        "the job prints PASS, even on errors",
        "the issue is closed before the merge",
        "the file is opened, closed, and read again",
        "None (instead of a list) is returned",
        "no cap — not fixed, tests PASS.",
        "no cap — fixed, but only for GET",
    ],
)
def test_a_severity_outweighs_the_marks_of_a_pass(said):
    assert severities(f"1. **Blocker**: {said}\n2. Minor: naming is poor") == ["blocker", "minor"]


@pytest.mark.parametrize(
    "item",
    [
        "Blocker: no cap ✅ fixed",
        "Blocker: no cap (resolved in abc123)",
        "Blocker: no cap FIXED",
        "✅ Blocker: no cap",
        "Blocker: none",
        "Lint ✅",
    ],
)
def test_an_item_that_says_it_is_settled_is_left_out(item):
    assert severities(f"1. {item}\n2. Minor: naming is poor") == ["minor"]


@pytest.mark.parametrize("requests_changes", [None, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The retry loop never ends and corrupts data. This must be fixed before merge.\n\n"
            "Also some small things:\n- nit: typo\n- nit: spacing",
            "major note note",
        ),
        ("The token is logged in plain text.\n\nNits:\n- typo", "major note"),
        ("Nice work, but the lock leaks.\n\n- nit: typo", "major note"),
        ("You could maybe cache this.\n\n- nit: typo", "minor note"),
        ("- nit: typo\n\nMore importantly, the lock is never released.", "note major"),
        ("nit: typo\n\nThe lock leaks, which must be fixed.", "note major"),
        ("Looks good!\n\nThanks.\n\nThe token must not be logged.\n\n- nit: typo", "major note"),
        ("## Summary\nThe loop never ends.\n\n## Nits\n- typo", "major note"),
        ("The token must go.\n\nAlso:\n1. Rename it.\n2. Test it.", "major major major"),
        ("- The loop hangs\n- The token is logged\n- nit: typo", "major major note"),
        ("1. Tests FAIL on 3.11\n2. The token is logged", "major major"),
        ("1. The UI prints ✅ even on failure\n2. Naming is poor", "major major"),
        ("nit: typo\nBlocker: the loop hangs", "note blocker"),
        ("cap the delay\nstop on 4xx\nnit: typo", "major note"),
        ("nit: typo\n\n- Major: the token is logged", "note major"),
        ("## Must be fixed\n- The loop hangs\n\n## Nits\n- typo", "major note"),
        ("## Not addressed\n- The loop hangs\n\n## Nits\n- typo", "major note"),
        ("These must be fixed:\n- the loop\n- the token\n\nNits:\n- typo", "major major note"),
        ("- Blocker: the loop hangs\n\nThis must be fixed before merge.", "blocker"),
        ("Nice work, thanks. A few nits, please take a look.\n\n- nit: typo", "note"),
        ("**Reviewer**: worker-1 on the main branch\n\n- nit: typo", "note"),
        ("This fixes the bug where the upload fails.\n\n- nit: typo", "note"),
        ("Nothing blocking from me.\n\n- nit: typo\n\nPlease fix these when you can.", "note"),
    ],
)
def test_feedback_typed_by_hand_loses_no_demand(text, expected, requests_changes):
    assert severities(text, requests_changes=requests_changes) == expected.split()


def test_a_title_passes_over_courtesies():
    [finding] = split_markdown("Thanks! F1 is fixed. The loop still never ends.")
    assert finding.title == "The loop still never ends"


def test_an_approval_keeps_a_wish_beside_its_nits():
    assert severities("LGTM.\n\nPlease close the file too.\n\n- nit: typo") == ["minor", "note"]


@pytest.mark.parametrize(
    "text",
    [
        "LGTM",
        "Looks good to me, thanks!",
        "No issues found.",
        "**Approved**: the blocker is fixed.\n\nEvidence:\n- Tests pass.\n- Lint is clean.",
        "# Review: approved\n\n## 1. The guard runs\nIt does.\n\n## Findings\nNone.",
        "---\nverdict: approved\n---\nAll three findings were dealt with.",
    ],
)
def test_text_that_asks_for_nothing_has_no_findings_unless_it_is_a_rejection(text):
    assert split_markdown(text) == []
    assert split_markdown(text, requests_changes=True)


@pytest.mark.parametrize(
    "text",
    [
        "This crashes on empty input.\n\nTry it with [] and see.",
        "Looks good, but the lock must be released.",
        "LGTM once the test is added.",
        "Reset the counter after each retry.",
        "The stale claim is never released, so the worker hangs.",
        "The parser crashes on empty input. Other than that, looks good.",
    ],
)
def test_a_request_that_cannot_be_split_is_one_finding_with_all_its_text(text):
    [finding] = split_markdown(text)
    assert (finding.body, finding.severity) == (text, "major")


@pytest.mark.parametrize(
    ("said", "anchor"),
    [
        ("`src/a.py:3-7` leaks", Anchor("src/a.py", 3, 7)),
        ("see `src/a.py`, lines 43–56", Anchor("src/a.py", 43, 56)),
        ("in a.py (line 4)", Anchor("a.py", 4, 4)),
        ("line 12 of `src/a.py` leaks", Anchor("src/a.py", 12, 12)),
        ("[here](src/a.py#L3-L4)", Anchor("src/a.py", 3, 4)),
        ("README.md says so, and src\\a.py:9 does not", Anchor("src/a.py", 9, 9)),
        ("the Dockerfile is stale", Anchor("Dockerfile")),
        ("os.path is called on example.com:8080, e.g. at 3.5:1", None),
    ],
)
def test_places(said, anchor):
    assert split_markdown(f"## Issue 1: Bad\n{said}")[0].anchor == anchor


def test_a_comment_under_a_file_heading_is_in_that_file():
    found = split_markdown("## Comments\n### `src/a.py`\n- Line 3: leaks.\n- Bad name.\n")
    assert [c.anchor for c in found] == [Anchor("src/a.py", 3, 3), Anchor("src/a.py")]


def test_fields_give_severity_and_a_reproduction():
    text = "### 1. No cap\n- **Severity**: Critical\n- **Repro:** `pytest -k cap`\n"
    [finding] = split_markdown(text)
    assert (finding.severity, finding.repro) == ("blocker", "pytest -k cap")


PIECES = [line for text, _ in REVIEWS.values() for line in text.split("\n")]
PIECES += ["```", "~~~", "---", "===", "<!--", "-->", "|", "#", "**", "\t- x", "\x0c", "\u2028"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=25).map("\n".join))
def test_any_rejection_gives_titled_findings_that_start_within_it(text):
    found = split_markdown(text, requests_changes=True)
    assert bool(found) == bool(text.strip())
    assert all(c.title and 1 <= c.source_line <= text.count("\n") + 1 for c in found)


@needs_shared
def test_the_labelled_records_are_split_well_enough():
    tally = splitting.score(splitting.DATA, splitting.labelled(splitting.DATA))
    assert tally["hits"] >= 0.9 * max(tally["found"], tally["labelled"])
