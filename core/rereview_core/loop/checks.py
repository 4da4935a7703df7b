"""The checks of a pass: what they say, and the findings that they raise and decide."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.imports.model import title_of
from rereview_core.log.drafts import NewAssessment, NewFinding
from rereview_core.log.refusals import contradiction
from rereview_core.review.evidence import Evidence, excerpt
from rereview_core.review.state import Review
from rereview_core.text import fenced, listed, visible_line

ASSESSOR = "checks"
MAX_LOG_CHARS = 16_000
MAX_ALL_LOGS_CHARS = 48_000


class LoopCheck(NamedTuple):
    name: str
    state: Literal["passed", "failed", "unsettled"]
    # How it ended, such as "exited 1".
    ending: str
    log: str
    evidence: Evidence
    # What to do if it is unsettled.
    advice: str = "Fix that, or raise `command_timeout`."

    def describe(self) -> str:
        return visible_line(f"`{self.name}` {self.ending}")


def not_green(checks: Sequence[LoopCheck]) -> list[LoopCheck]:
    return [check for check in checks if check.state != "passed"]


def in_words(checks: Sequence[LoopCheck]) -> str:
    return listed(check.describe() for check in checks)


def failing_logs(checks: Sequence[LoopCheck]) -> str:
    """A section for a prompt. The logs share one budget, and each says what was left out of it."""
    failing = not_green(checks)
    if not failing:
        return ""
    share = max(200, min(MAX_LOG_CHARS, MAX_ALL_LOGS_CHARS // len(failing)))
    logs = (
        f"### {check.describe()}\n\n{fenced(excerpt(check.log.strip(), share) or '(no output)')}"
        for check in failing
    )
    return "\n\n".join(["## Failing checks", *logs])


def check_finding(check: LoopCheck) -> NewFinding:
    """A rejection carries a finding, so where checks alone stand in the way they raise one."""
    return NewFinding(
        title_of(f"A check fails: {check.name}"),
        f"{check.describe()}. The check decides this finding: it closes when the check passes.",
        repro=check.evidence.command,
        origin={"check": check.name},
    )


def decided_by_checks(review: Review, checks: Sequence[LoopCheck]) -> dict[str, NewAssessment]:
    """By finding id. One that a person has waived, withdrawn or superseded is theirs to decide."""
    settled = {check.name: check for check in checks if check.state != "unsettled"}
    judgements = {}
    for finding in review.findings.values():
        check = settled.get(str(finding.origin.get("check", "")))
        if check and finding.trusted and finding.state in ("open", "fixed"):
            if check.state == "passed":
                transition = "fixed" if finding.open else "holds"
            else:
                transition = "still-open" if finding.open else "reopened"
            # A check may come right on the same files, as one does that is run again on GitHub.
            against = contradiction(review, review.version(), finding, transition, [check.evidence])
            despite = "its check passes now" if against and transition == "fixed" else ""
            said = (transition, ASSESSOR, [check.evidence])
            judgements[finding.id] = NewAssessment(*said, despite=despite)
    return judgements
