"""A check's results in words."""

from collections import Counter
from collections.abc import Iterable

from rereview_core.checks.statuses import FAILED, STATUSES, TEST_CHANGED
from rereview_core.review.model import CheckResult


def reason_for(result: CheckResult) -> str:
    """What the command did, and what its status rests on."""
    if result.status in FAILED:
        code = result.exit_code or 0
        did = f"was ended by signal {-code}" if code < 0 else f"exits {code}"
        return f"`{result.command}` {did}"
    if result.status == TEST_CHANGED:
        did = f"`{result.command}` passes only with the changed tests"
    elif result.exit_code == 0:
        did = f"`{result.command}` passes"
    else:
        did = f"`{result.command}` has no result"
    return f"{did}: {result.why}" if result.why else did


def result_line(label: str, result: CheckResult) -> str:
    return f"{label} {result.status}: {reason_for(result)}"


def tally(statuses: Iterable[str]) -> str:
    """Such as `1 regressed · 7 proven`, with what most needs a person first."""
    counts = Counter(statuses)
    return " · ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
