"""A check's results, and the tests that have changed, in words."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rereview_core.checks.statuses import FAILED, PROVEN, PROVES_NOTHING, STATUSES, TEST_CHANGED
from rereview_core.review.model import CheckResult
from rereview_core.text import counted

_DID = {
    TEST_CHANGED: "passes only with the changed tests",
    PROVEN: "passes",
    PROVES_NOTHING: "passes",
}
_LINKS = {PROVEN: ", and", PROVES_NOTHING: ", but"}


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
    did = _DID.get(result.status, "has no result")
    if not result.why:
        return f"`{result.command}` {did}"
    return f"`{result.command}` {did}{_LINKS.get(result.status, ':')} {result.why}"


def result_line(label: str, result: CheckResult) -> str:
    return f"{label} {result.status}: {reason_for(result)}"


def tally(statuses: Iterable[str]) -> str:
    """Such as `1 regressed · 7 proven`, with what most needs a person first."""
    counts = Counter(statuses)
    return " · ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
