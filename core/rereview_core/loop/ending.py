"""What ends the loop. Only a recorded approval ends it as approved."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.checks.commands import awaits_a_look
from rereview_core.checks.report import result_line
from rereview_core.checks.statuses import TEST_CHANGED
from rereview_core.loop.checks import LoopCheck, in_words
from rereview_core.review.model import CheckResult, Version
from rereview_core.review.rounds import rejected_twin
from rereview_core.review.state import Review
from rereview_core.text import counted

APPROVED, NEEDS_OPERATOR = "approved", "needs-operator"


class Ending(NamedTuple):
    reason: str
    message: str

    @property
    def outcome(self) -> str:
        return APPROVED if self.reason == APPROVED else NEEDS_OPERATOR


TAKEN_OVER = Ending("taken-over", "A person took over. What was recorded before that stays.")
INTERRUPTED = Ending("interrupted", "Interrupted. Run the loop again to go on from here.")


def after_checks(checks: Sequence[LoopCheck], *, until_green: bool) -> Ending | None:
    unsettled = [check for check in checks if check.state == "unsettled"]
    if not (until_green and unsettled):
        return None
    advice = " ".join(dict.fromkeys(check.advice for check in unsettled))
    return Ending("checks-unsettled", f"The checks never settled: {in_words(unsettled)}. {advice}")


def after_fix(review: Review, version: Version) -> Ending | None:
    if not (twin := rejected_twin(review, version)):
        return None
    return Ending(
        "back-to-rejected",
        f"{version.label} has the same files as {twin.label}, which was rejected, so the work is "
        "going in circles. The findings may ask for opposite things: decide between them.",
    )


def after_results(
    before: Review, version: Version, results: Sequence[CheckResult]
) -> Ending | None:
    """No program may judge whether a test was rightly changed."""
    unseen = [r for r in results if awaits_a_look(before.findings[r.finding], version, r)]
    if not unseen:
        return None
    lines = (result_line(before.findings[result.finding].label, result) for result in unseen)
    advice = f"A person must look at the tests that {version.label} changes. Assess these, and "
    return Ending(TEST_CHANGED, "\n".join([f"{advice}run the loop again.", *lines]))


def after_verdict(
    version: str, *, approved: bool, passes: int, budget: int, can_fix: bool
) -> Ending | None:
    if approved:
        return Ending(APPROVED, f"{version} is approved.")
    if passes >= budget:
        return Ending(
            "budget-spent",
            f"The budget of {counted(budget, 'pass', 'passes')} is spent, and {version} still "
            "needs changes. Run the loop again, or take it from here.",
        )
    if not can_fix:
        return Ending(
            "no-fix-command",
            f"{version} needs changes, and there is no fix command. Give one with --fix, or make "
            "them and run the loop again.",
        )
    return None


def changed_nothing(version: str, said: str) -> Ending:
    message = f"The fix command changed nothing: the working tree is still {version}."
    return Ending("fix-changed-nothing", f"{message}\n{said}".strip())
