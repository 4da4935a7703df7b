"""The check rollup of a pull request's head commit."""

from collections import Counter
from typing import Any, Literal, NamedTuple

from rereview_core.canonical import Json
from rereview_core.github.replies import commit_at, objects_at, text_at, unreadable
from rereview_core.text import listed

FIELDS = "headRefOid,statusCheckRollup"

_GREEN = ("success", "neutral", "skipped")
_PENDING = "pending"


class CheckRun(NamedTuple):
    name: str
    # GitHub's conclusion in lower case, or "pending".
    outcome: str
    url: str

    @property
    def is_red(self) -> bool:
        """So is an outcome that this release does not know."""
        return self.outcome not in (*_GREEN, _PENDING)


class Rollup(NamedTuple):
    head: str
    rows: tuple[CheckRun, ...]

    @property
    def state(self) -> Literal["passed", "failed", "unsettled"]:
        if any(row.is_red for row in self.rows):
            return "failed"
        is_green = self.rows and all(row.outcome in _GREEN for row in self.rows)
        return "passed" if is_green else "unsettled"

    def tally(self) -> str:
        counts = Counter(row.outcome for row in self.rows)
        return listed(f"{n} {outcome}" for outcome, n in sorted(counts.items())) or "no checks yet"

    def log(self) -> str:
        rows = sorted(self.rows, key=lambda row: not row.is_red)
        return "\n".join(f"{row.outcome}: {row.name} {row.url}".rstrip() for row in rows)


def read_rollup(data: Any) -> Rollup:
    head = commit_at(data, "headRefOid")
    if not head:
        raise unreadable("it names no head commit")
    return Rollup(head, tuple(sorted(map(_row, objects_at(data, "statusCheckRollup")))))


def _row(data: Json) -> CheckRun:
    if "context" in data or data.get("__typename") == "StatusContext":
        state = text_at(data, "state").lower()
        outcome = _PENDING if state in ("", "expected") else state
        return CheckRun(text_at(data, "context"), outcome, text_at(data, "targetUrl"))
    name = " / ".join(filter(None, (text_at(data, "workflowName"), text_at(data, "name"))))
    ended = text_at(data, "conclusion").lower() if data.get("status") == "COMPLETED" else ""
    return CheckRun(name, ended or _PENDING, text_at(data, "detailsUrl"))
