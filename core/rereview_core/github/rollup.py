"""The check rollup of a pull request's head commit."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from rereview_core.canonical import Json
from rereview_core.github.replies import commit_at, objects_at, text_at, unreadable
from rereview_core.text import listed

FIELDS = "headRefOid,statusCheckRollup"

_GREEN = ("success", "neutral", "skipped")
_PENDING = "pending"
# The documented job that runs `rereview gate`, or one that says so in its name.
_OWN_GATE = r"(?i)^review / gate$|\brereview\b.*\bgate\b"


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
    # rereview's own gate. It is red until the approval, so no approval can wait for it.
    gates: tuple[CheckRun, ...] = ()

    @property
    def state(self) -> Literal["passed", "failed", "unsettled"]:
        if any(row.is_red for row in self.rows):
            return "failed"
        has_begun = self.rows or any(gate.outcome != _PENDING for gate in self.gates)
        is_green = has_begun and all(row.outcome in _GREEN for row in self.rows)
        return "passed" if is_green else "unsettled"

    def tally(self) -> str:
        counts = Counter(row.outcome for row in self.rows)
        told = listed(f"{n} {outcome}" for outcome, n in sorted(counts.items()))
        if self.gates:
            return f"{told or 'no checks'}, leaving out {listed(gate.name for gate in self.gates)}"
        return told or "no checks yet"

    def log(self) -> str:
        rows = sorted(self.rows, key=lambda row: not row.is_red)
        return "\n".join(f"{row.outcome}: {row.name} {row.url}".rstrip() for row in rows)


def read_rollup(data: Any) -> Rollup:
    head = commit_at(data, "headRefOid")
    if not head:
        raise unreadable("it names no head commit")
    rows = sorted(_newest(objects_at(data, "statusCheckRollup")))
    gates = tuple(row for row in rows if re.search(_OWN_GATE, row.name))
    return Rollup(head, tuple(row for row in rows if row not in gates), gates)


def _newest(runs: Sequence[Json]) -> Iterator[CheckRun]:
    """GitHub goes on listing a run that was cancelled or failed after another has replaced it."""
    by_name: dict[tuple[bool, str], list[tuple[str, CheckRun]]] = {}
    for data in runs:
        row, started = _row(data), text_at(data, "startedAt")
        if row.outcome == _PENDING and started < "1":  # Queued: no time, or the year 1.
            started = "9999"
        by_name.setdefault(("context" in data, row.name), []).append((started, row))
    for rivals in by_name.values():
        latest = max(rivals)[0]
        yield from (row for started, row in rivals if started == latest)


def _row(data: Json) -> CheckRun:
    if "context" in data or data.get("__typename") == "StatusContext":
        state = text_at(data, "state").lower()
        outcome = _PENDING if state in ("", "expected") else state
        return CheckRun(text_at(data, "context"), outcome, text_at(data, "targetUrl"))
    name = " / ".join(filter(None, (text_at(data, "workflowName"), text_at(data, "name"))))
    ended = text_at(data, "conclusion").lower() if data.get("status") == "COMPLETED" else ""
    return CheckRun(name, ended or _PENDING, text_at(data, "detailsUrl"))
