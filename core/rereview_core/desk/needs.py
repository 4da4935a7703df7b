"""Why each undecided finding needs a person, and how urgently."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from rereview_core.checks.statuses import FAILING, PROVEN, PROVES_NOTHING, REGRESSED, TEST_CHANGED
from rereview_core.conversation.threads import answer_to, unanswered
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import QUESTION, REQUIREMENT
from rereview_core.text import counted

# The most pressing first, each with the mark that stands for it where its word has no room.
NEEDS = {
    "regressed": "✗",
    "failing": "✗",
    "test changed": "!",
    "fix changed": "!",
    "asked": "?",
    "disputed": "≠",
    "untouched": "·",
    "weak proof": "~",
    "to decide": "▶",
    "changed": "▶",
    "answered": "▶",
    "claimed": "▶",
    "proven": "+",
    "required": "☐",
    "to confirm": "▷",
}
_BY_STATUS = {REGRESSED: "regressed", FAILING: "failing", TEST_CHANGED: "test changed"}


def needs_of(
    review: Review,
    version: Version,
    waiting: Sequence[Finding],
    touched: Collection[str] | None,
    doubted: Collection[str],
) -> dict[str, str]:
    """By finding id, for those `waiting` and for any other that has regressed or is asked about.

    `touched` and `doubted` are ids: of findings whose code has changed, or None while that is not
    known, and of closed ones whose fix has.
    """
    raised = {reply.finding: reply.act for reply in unanswered(review)}

    def urgent(finding: Finding) -> str:
        check = finding.check_on(version)
        if check and check.status in _BY_STATUS:
            return _BY_STATUS[check.status]
        return {"asks": "asked", "disputes": "disputed"}.get(raised.get(finding.id, ""), "")

    def need(finding: Finding) -> str:
        if not finding.open:
            return "fix changed" if finding.id in doubted else "to confirm"
        if (check := finding.check_on(version)) and check.status in (PROVEN, PROVES_NOTHING):
            return "proven" if check.status == PROVEN else "weak proof"
        if finding.kind == QUESTION and answer_to(review, finding):
            return "answered"
        pointed = finding.id in version.cites or finding.id in version.proofs
        known = touched is not None and finding.anchor is not None
        # A claim with nothing behind it does not make up for lines that nobody changed.
        if known and not pointed and finding.id not in (touched or ()):
            return "untouched"
        if pointed or finding.id in version.claims:
            return "claimed"
        return "changed" if known else "required" if finding.kind == REQUIREMENT else "to decide"

    found = {finding.id: urgent(finding) or need(finding) for finding in waiting}
    for finding in review.findings.values():
        if (word := urgent(finding)) in ("regressed", "asked", "disputed"):
            found[finding.id] = word
    return found


def rank(need: str) -> int:
    return list(NEEDS).index(need)


def round_summary(needs: Iterable[str], unasked: int, tests: int) -> list[tuple[str, str]]:
    """Its parts in order: the words, and the need that they count, if any."""
    counts = Counter(needs)
    parts = [(f"{counts[need]} {need}", need) for need in NEEDS if counts[need]]
    if tests:
        parts.append((f"{counted(tests, 'edit')} to tests", "test changed"))
    if unasked:
        parts.append((counted(unasked, "unasked change"), ""))
    return parts
