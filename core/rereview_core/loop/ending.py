"""What ends the loop. Only a recorded approval ends it as approved."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.loop.checks import LoopCheck, in_words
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
    mends = " ".join(dict.fromkeys(check.mend for check in unsettled))
    return Ending("checks-unsettled", f"The checks never settled: {in_words(unsettled)}. {mends}")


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
