"""A check's results, and the tests that have changed, in words."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rereview_core.checks.statuses import FAILED, STATUSES, TEST_CHANGED
from rereview_core.review.model import CheckResult
from rereview_core.text import counted


class ChangedTest(NamedTuple):
    """A test file that now may ask for less than it did."""

    path: str
    # The first line to look at in the new version; 0 if the file is deleted or is not text.
    line: int
    deleted: bool
    removed: tuple[str, ...]
    skips: tuple[str, ...] = ()

    def describe(self) -> str:
        if self.deleted:
            return f"{self.path} is deleted"
        said = [f"{counted(len(self.removed), 'line')} removed or altered"] if self.removed else []
        said += [f"{counted(len(self.skips), 'skip')} added"] if self.skips else []
        return f"{self.path}{f':{self.line}' if self.line else ''}: {', '.join(said) or 'altered'}"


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
