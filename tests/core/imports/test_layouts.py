"""A review's parts in any combination: the findings are found, and nothing else is."""

import random

import pytest

from rereview_core.imports.markdown import split_markdown

# Most have no word of complaint, or open with a word that could head a section.
FAULTS = [
    ("Context manager keeps the socket", "The peer waits for a minute after each upload."),
    ("Status is read before the write", "Two workers then both take the job."),
    ("Verification accepts an empty token", "Anyone gets in with a blank header."),
    ("Summary rows count refunds as sales", "The monthly total is inflated."),
    ("Fixed delay between retries", "Every client comes back in the same second."),
    ("Good requests are throttled too", "One tenant can starve all the others."),
    ("Dates are parsed in local time", "A report run in Tokyo starts a day early."),
    ("Passwords reach the debug log", "Support staff can read them."),
]
GRADES = {"Critical": "blocker", "High": "major", "Medium": "major", "Low": "minor", "Nit": "note"}
# Each is a finding wherever it stands.
MARKED = [
    "### {n}. {title} ({grade})\n\n{body}\n",
    "### {n}. [{GRADE}] {title}\n\n{body}\n",
    "### [{grade}] {title}\n{body}\n",
    "### {grade}: {title}\n\n`{place}`\n\n{body}\n",
    "### {title} — {grade}\n\n{body}\n",
    "### F{n} — {title}\n\n**Severity:** {grade}\n**File:** `{place}`\n\n{body}\n",
    "### Issue {n}: {title}\n- **Severity**: {grade}\n- **File**: {place}\n- **Impact**: {body}\n",
    "### {title}\n\n- Severity: {grade}\n- File: {place}\n\n{body}\n\n**Fix:** Change it.\n",
    "#### R-0{n} ({grade}): {title}\n\n{body}\n\n```python\nx = 1\n```\n\n---\n",
    "### {n}. {title}\n\n| Field | Value |\n|---|---|\n| Severity | {grade} |\n\n{body}\n",
    "**{n}. {title}** ({grade})\n\n{body}\n",
    "**[{GRADE}] {title}**\n{body}\n",
    "**Finding {n} ({grade}): {title}.** {body}\n",
    "**{grade} — {title}**\n\n`{place}`: {body}\n",
    "{n}. **{grade}:** {title}. {body}",
    "{n}. **{title}** ({grade}) — {body}",
    "{n}. {grade} - {title}\n   {body}\n   - Fix: change it.",
    "{n}. **{title}**\n   - Severity: {grade}\n   - Location: `{place}`\n   - {body}\n",
    "{n}) [{grade}] `{place}` {title}. {body}",
    "- **{grade}** `{place}` — {title}. {body}",
    "- **[{GRADE}]** {title} (`{place}`)\n  {body}",
    "- `{place}` — **{grade}** — {title}. {body}",
    "- [ ] **{grade}**: {title}. {body}",
    "* {title} [{grade}]\n  * {body}",
    "{GRADE}: {title}. {body}\n",
    "{place}: {grade}: {title}. {body}\n",
    "<details>\n<summary><b>{grade}</b>: {title}</summary>\n\n{body}\n\n</details>\n",
]
# These need a heading that says what they are.
UNMARKED = [
    "### {n}. {title}\n\n{body}\n",
    "### {title}\n\n{body}\n",
    "### {title}\n\n**File:** `{place}`\n\n{body}\n",
    "**{n}. {title}**\n\n{body}\n",
    "**{title}.** {body}\n",
    "{n}. {title}. {body}",
    "{n}. **{title}**: {body}",
    "{n}. **{title}**\n   - {body}\n   - See `{place}`.",
    "- {title}. {body}",
    "- `{place}`: {title}. {body}",
    "`{place}` — {title}. {body}\n",
]
LISTS = ["Findings", "Issues found", "🔍 Concerns", "2. Problems", "Must fix", "New findings"]
TOPICS = ["Details", "Security", "Detailed review", "Code quality", "Analysis", "Notes", "Results"]
TITLES = [
    "",
    "# Code review: uploads\n",
    "# T12 — Review, round 2\n",
    "# PR #7\n\n**Date:** today\n",
]
OTHERS = [
    "## Summary\n\nThe change adds retries to `src/up.py`, but a few things need work.\n",
    "## Strengths\n\n1. **Clear names** throughout.\n2. **Tests** cover the failure paths.\n",
    "## Verification\n\n- `pytest`: 41 passed\n- I did not run the migration.\n",
    "## Previous findings\n\n- **High:** the cap was missing — fixed in `src/up.py:9`.\n",
    "## Checklist\n\n| Check | Result |\n|---|---|\n| Lint | ✅ |\n| Types | PASS |\n",
    "## Severity legend\n\n- **Critical**: loses data\n- **Low**: cosmetic\n",
    "## Files reviewed\n\n- `src/up.py`\n- `tests/test_up.py`\n",
    "## Verdict\n\n**Approve with changes.** Critical: 1, Low: 2.\n",
    "## Next steps\n\n1. Fix the findings above.\n2. Re-run the review.\n",
]


def review(rng, style, headings):
    """Its text, and the line and severity of each finding."""
    others = rng.sample(OTHERS, rng.randrange(5))
    cut = rng.randrange(len(others) + 1)
    parts = [rng.choice(TITLES), *others[:cut], f"## {rng.choice(headings)}\n"]
    wanted = []
    for n, (title, body) in enumerate(rng.sample(FAULTS, rng.randint(1, 3)), 1):
        grade = rng.choice(list(GRADES))
        wanted.append((sum(part.count("\n") + 1 for part in parts) + 1, GRADES[grade]))
        words = {"title": title, "body": body, "grade": grade, "GRADE": grade.upper()}
        parts.append(style.format(n=n, place=f"src/part{n}.py:{n}0", **words))
    return "\n".join([*parts, "", *others[cut:]]), wanted


@pytest.mark.parametrize("style", MARKED)
def test_a_finding_with_a_severity_is_found_under_any_heading(style):
    rng = random.Random(style)
    for _ in range(40):
        text, wanted = review(rng, style, LISTS + TOPICS)
        assert [(c.source_line, c.severity) for c in split_markdown(text)] == wanted, text


@pytest.mark.parametrize("style", UNMARKED)
def test_a_heading_of_findings_needs_no_word_of_complaint_under_it(style):
    rng = random.Random(style)
    for _ in range(40):
        text, wanted = review(rng, style, LISTS)
        assert [c.source_line for c in split_markdown(text)] == [n for n, _ in wanted], text


SETTLED = [
    "- **{grade}:** {title} — fixed. {proof}",
    "- ✅ **{title}** ({grade}). {proof}",
    "- [x] {title} ({grade})",
    "- ~~{grade}: {title}~~",
    "- F{n} ({grade}): **RESOLVED**. {proof}",
    "{n}. **{title}** — Addressed. {proof}",
    "{n}. [{GRADE}] {title} (fixed in abc1234)",
    "### F{n}: {title} — FIXED\n\n{proof}\n",
    "### {n}. {title} ✅\n\n{proof}\n",
    "### [{grade}] {title}\n\n**Status:** 🟢 Resolved\n\n{proof}\n",
    "### {n}. {title} ({grade})\n\n**Resolved.** {proof}\n",
    "### Finding {n} ({grade}) — Verified fixed\n\n- {proof}\n- The old code fails it.\n",
    "**{n}. {title}: fixed.** {proof}\n",
    "**F{n} — closed.** {proof}\n",
    "| F{n} | {grade} | {title} | ✅ Fixed |",
    "| F{n} | {grade} | {title} | Withdrawn |",
]
UNSETTLED = [
    "- **{grade}:** {title} — not fixed. {body}",
    "- ❌ **{title}** ({grade}). {body}",
    "- F{n} ({grade}): **STILL OPEN**. {body}",
    "{n}. **{title}** — Not addressed. {body}",
    "{n}. **{title}** — ⚠️ Partially fixed. {body}",
    "### F{n}: {title} — NOT FIXED\n\n{body}\n",
    "### [{grade}] {title}\n\n**Status:** Open\n\n{body}\n",
    "### {n}. {title} ({grade})\n\n**Not resolved.** {body}\n",
    "**{n}. {title}: still present.** {body}\n",
    "| F{n} | {grade} | {title} | ❌ Not fixed |",
    "| F{n} | {grade} | {title} | Open |",
]
EARLIER = ["Previous findings", "Round 1 follow-up", "Findings", "Fix verification", "Status"]
PROOF = "`src/up.py:12` now checks it, and the old code cannot pass `test_up.py`."


def later_round(rng, style):
    """Its text, and the line of each earlier finding."""
    header = "| ID | Severity | Finding | Status |\n|---|---|---|---|" * style.startswith("|")
    others = rng.sample(OTHERS[1:], rng.randrange(4))  # The summary asks for changes.
    parts = [rng.choice(TITLES), f"## {rng.choice(EARLIER)}\n", header]
    lines = []
    for n, (title, body) in enumerate(rng.sample(FAULTS, rng.randint(1, 3)), 1):
        grade = rng.choice(list(GRADES))
        lines.append(sum(part.count("\n") + 1 for part in parts) + 1)
        words = {"title": title, "body": body, "grade": grade, "GRADE": grade.upper()}
        parts.append(style.format(n=n, proof=PROOF, **words))
    return "\n".join([*parts, "", *others]), lines


@pytest.mark.parametrize("style", SETTLED + UNSETTLED)
def test_an_earlier_finding_is_raised_unless_it_is_settled(style):
    rng = random.Random(style)
    for _ in range(40):
        text, lines = later_round(rng, style)
        found = [c.source_line for c in split_markdown(text)]
        assert found == (lines if style in UNSETTLED else []), text


GROUPS = ["### {grade}", "### 🔴 {grade} issues", "**{grade}**", "{grade}:", "## {GRADE} (1)"]
RECAPS = [
    (
        "## Summary of findings\n\n| # | Severity | Issue |\n|---|---|---|",
        "| {n} | {grade} | {title} |",
    ),
    ("## Summary\n", "- **{grade}:** {title}"),
    ("## Action items\n", "{n}. Fix: {title}"),
    ("## Recommendations\n", "- Address `{place}` ({title})"),
    ("## Before merging\n", "- [ ] {title} (#{n})"),
]


def grouped(rng, style):
    """Findings under their severities, and a list that repeats them."""
    group, (head, mention) = rng.choice(GROUPS), rng.choice(RECAPS)
    parts, recap, wanted = [rng.choice(TITLES), "## Findings\n"], [head], []
    faults = zip(rng.sample(FAULTS, 3), rng.sample(list(GRADES), 3), strict=True)
    for n, ((title, body), grade) in enumerate(faults, 1):
        words = {"title": title, "body": body, "grade": grade, "GRADE": grade.upper(), "n": n}
        words["place"] = f"src/part{n}.py:{n}0"
        parts.append(f"\n{group.format(**words)}\n")
        wanted.append((sum(part.count("\n") + 1 for part in parts) + 1, GRADES[grade]))
        parts.append(style.format(**words).replace("### ", "#### "))
        recap.append(mention.format(**words))
    return "\n".join([*parts, "", *recap]), wanted


@pytest.mark.parametrize("style", [style for style in UNMARKED if not style.startswith("#")])
def test_a_finding_takes_the_severity_of_its_group_and_counts_once(style):
    rng = random.Random(style)
    for _ in range(40):
        text, wanted = grouped(rng, style)
        assert [(c.source_line, c.severity) for c in split_markdown(text)] == wanted, text


# Each complains in its own way, and has a place.
COMPLAINTS = [
    "`a.py:8`: the gateway key is committed in plain text. Move it to the environment.",
    "`b.py:31`: card numbers are written to the log. Mask them.",
    "**Linear lookup:** `c.py` scans all prices for each item.",
    "**Shadowed name:** the loop in `d.py` (line 4) overwrites `total`.",
    "The handler in e.py:70 swallows the exception, so callers see success.",
    "`f.py:12` divides by zero when the basket is empty.",
    "`g.py:5` — the default list is shared between calls.",
    "There is no timeout on the request in `h.py:9`.",
    "**Off by one** (`i.py:22`): the last page is skipped.",
    "`j.py:40` can deadlock if both locks are taken in the other order.",
    "Line 17 of `k.py` builds SQL from the user's input.",
    "`l.py:3`: magic number; give it a name.",
]
SUBJECTS = ["Naming", "Speed", "Security & Operational Risks", "Error handling", "API design"]
SUBJECTS += ["Maintainability", "Testing", "Things to reconsider", "Correctness", "Documentation"]


@pytest.mark.parametrize("heading", ["## {}", "## 1. {}", "### {}", "**{}**", "{}:"])
def test_complaints_with_places_are_found_under_any_topic(heading):
    rng = random.Random(heading)
    for _ in range(60):
        lines, wanted = ["# Review", ""], []
        if rng.random() < 0.5:
            lines, wanted = [*lines, "## Critical", "- `z.py:1`: totals go negative.", ""], [4]
        complaints = rng.sample(COMPLAINTS, 6)
        for subject in rng.sample(SUBJECTS, 2):
            lines += [heading.format(subject), ""]
            for _ in range(rng.randint(1, 3)):
                lines.append(f"- {complaints.pop()}")
                wanted.append(len(lines))
            lines.append("")
        text = "\n".join([*lines, *rng.sample(OTHERS[1:], 2)])
        assert [c.source_line for c in split_markdown(text)] == wanted, text


PROOFS = [
    "`a.py:10-14` — the class has no `owner` attribute. Confirmed.",
    "`b.py:30` now rounds only the sum.",
    "`c.py:8` no longer logs the token.",
    "The guard in `d.py:4` rejects an empty token, and the new test fails without it.",
    "Ran `pytest tests/test_e.py`: 12 passed, 0 failed.",
    "`f.py:9` — invalid input raises `ValueError` as required.",
    "Checked `g.py:22`: the lock is never held across the request.",
    "No regressions in `h.py`.",
    "**Retry:** `i.py:5` stops after five attempts ✓",
    "The missing test was added in `tests/test_j.py:40`.",
]
PROVING = ["Verification", "What I checked", "Fixes", "Round 2 changes", "Evidence", "Analysis"]
PROVING += ["Spot checks", "Review notes", "Correctness", "Observations"]
CLEAN = ["**Verdict:** Approved", "**Status:** clean", "LGTM.", "No issues found. Ship it."]


@pytest.mark.parametrize("verdict", CLEAN)
def test_proofs_in_an_approval_are_no_findings(verdict):
    rng = random.Random(verdict)
    for _ in range(80):
        lines = [rng.choice(TITLES), verdict, ""]
        for heading in rng.sample(PROVING, 2):
            lines += [f"## {heading}", *[f"- {p}" for p in rng.sample(PROOFS, 3)], ""]
        text = "\n".join(lines)
        assert split_markdown(text) == [], text


COLUMNS = [
    ("# | Severity | Location | Issue", "{n} | {grade} | `{place}` | {title}"),
    ("File | Line | Comment", "`a{n}.py` | {n}0 | {title}. {body}"),
    ("ID | Title | Priority | Recommendation", "R{n} | {title} | {grade} | Change it."),
    ("Where | What | Why it matters", "{place} | {title} | {body}"),
    ("Severity | Description", "**{grade}** | {title}"),
]


@pytest.mark.parametrize(("header", "row"), COLUMNS)
def test_a_table_gives_a_finding_for_each_row(header, row):
    rng = random.Random(header)
    for _ in range(40):
        heading = f"## {rng.choice(LISTS + TOPICS)}" * (rng.random() < 0.8)
        lines = [heading, "", f"| {header} |", "|---" * (header.count("|") + 1) + "|"]
        faults = rng.sample(FAULTS, 3)
        for n, (title, body) in enumerate(faults, 1):
            words = {"title": title, "body": body, "grade": rng.choice(list(GRADES))}
            lines.append(f"| {row.format(n=n, place=f'a{n}.py:{n}0', **words)} |")
        text = "\n".join([*lines, "", *rng.sample(OTHERS[1:], 2)])
        found = [(c.source_line, c.title) for c in split_markdown(text)]
        assert found == [(n, title) for n, (title, _) in enumerate(faults, 5)], text


def test_a_rows_line_is_read_from_its_own_column():
    [finding] = split_markdown("| File | Line | Comment |\n|-|-|-|\n| a.py | 30 | It is too big. |")
    assert (finding.anchor.path, finding.anchor.first) == ("a.py", 30)
