"""One line of the board. It is derived from the log, and can always be derived again."""

from typing import NamedTuple

from rereview_core.canonical import Json, sha256_hex
from rereview_core.handoff.delivery import present_worker, standing_warnings
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import LANES, whose_turn
from rereview_core.review.gate import standing_approval
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review


class Summary(NamedTuple):
    name: str
    title: str
    lane: str
    branch: str | None = None
    worker: str | None = None
    version: str | None = None
    rounds: int = 0
    open_findings: int = 0
    undecided: int = 0
    # "override", "stale", "conflict", or nothing.
    flag: str = ""
    warnings: tuple[FallThrough, ...] = ()
    # Each record's pointer and hash, so that files can be checked without reading the log.
    records: tuple[tuple[str, str], ...] = ()
    updated: int = 0

    @property
    def turn(self) -> str | None:
        return turn_in(self.lane, self.flag)

    def matches(self, query: str) -> bool:
        """Whether every word of a filter is somewhere in this row."""
        warned = ["warning", *(warning.code for warning in self.warnings)] if self.warnings else []
        fields = [self.name, self.title, self.lane, self.branch, self.worker, self.turn, self.flag]
        text = " ".join(filter(None, [*fields, *warned])).casefold()
        return all(word in text for word in query.casefold().split())


def summarise(review: Review) -> Summary:
    version = review.latest_version
    return Summary(
        review.name,
        review.title,
        review.lane,
        review.branch,
        present_worker(review),
        version.label if version else None,
        len(review.verdicts),
        len(review.open_findings),
        len(awaiting_decision(review)),
        lane_flag(review),
        tuple(standing_warnings(review)),
        tuple((c.pointer, sha256_hex(c.record.encode())) for c in review.cycles if c.pointer),
        max(event.time for event in review.events),
    )


def lane_flag(review: Review) -> str:
    """What the lane's name alone would hide."""
    if review.conflicts:
        return "conflict"
    if review.lane not in ("approved", "done") or standing_approval(review).open:
        return ""
    return "override" if review.moves and review.moves[-1].is_override else "stale"


def turn_in(lane: str, flag: str) -> str | None:
    """Whose turn it is. Only a new verdict ends a conflict or renews a stale approval."""
    return "reviewer" if flag in ("stale", "conflict") else whose_turn(lane)


def read_summary(data: Json) -> Summary:
    """Raises ValueError, TypeError or KeyError if it is damaged."""
    if data["lane"] not in LANES:
        raise ValueError(data["lane"])
    warnings = tuple(FallThrough(*warning) for warning in data["warnings"])
    return Summary(**{**data, "warnings": warnings, "records": tuple(map(tuple, data["records"]))})
