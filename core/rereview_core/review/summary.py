"""One line of the board. It is derived from the log, and can always be derived again."""

from typing import NamedTuple

from rereview_core.canonical import Json, sha256_hex
from rereview_core.conversation.threads import bounced, unanswered
from rereview_core.handoff.delivery import standing_warnings
from rereview_core.handoff.owed import present_worker
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import ENDED_LANES, LANES, whose_turn
from rereview_core.review.gate import standing_approval
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review

# These flags say whose turn it is, whatever the lane. Only a new verdict ends the first two.
_TURNS = {
    **dict.fromkeys(("conflict", "stale", "asked", "disputed"), "reviewer"),
    "bounced": "worker",
}
CONVERSATION_FLAGS = ("asked", "disputed", "bounced")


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
    # "override", "stale", "conflict", "asked", "disputed", "bounced", or nothing.
    flag: str = ""
    warnings: tuple[FallThrough, ...] = ()
    # Each record's pointer and hash, so that files can be checked without reading the log.
    records: tuple[tuple[str, str], ...] = ()
    updated: int = 0

    @property
    def turn(self) -> str | None:
        return turn_in(self.lane, self.flag)

    @property
    def mission(self) -> str:
        """Empty for the default one, which a name leaves out."""
        return self.name.rpartition("/")[0]

    @property
    def has_reason(self) -> bool:
        """Whether `why_waiting` has something to say of it."""
        return self.lane == "blocked" or self.flag in CONVERSATION_FLAGS

    def matches(self, query: str, more: str = "") -> bool:
        """Whether every word of a filter is somewhere in this row, or in `more`."""
        warned = ["warning", *(warning.code for warning in self.warnings)] if self.warnings else []
        fields = [self.name, self.title, self.lane, self.branch, self.worker, self.turn, self.flag]
        text = " ".join(filter(None, [*fields, *warned, more])).casefold()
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
    if review.lane in ("approved", "done") and not standing_approval(review).open:
        return "override" if review.moves and review.moves[-1].is_override else "stale"
    if review.lane not in ENDED_LANES and (asked := unanswered(review)):
        return "disputed" if any(reply.act == "disputes" for reply in asked) else "asked"
    return "bounced" if bounced(review) else ""


def turn_in(lane: str, flag: str) -> str | None:
    return _TURNS.get(flag) or whose_turn(lane)


def why_waiting(review: Review) -> str:
    """Why it is blocked, what the worker has asked, and what sent its version back; a line each."""
    said = []
    if review.lane == "blocked":
        move = next((move for move in reversed(review.moves) if move.to_lane == "blocked"), None)
        reason = " ".join(move.reason.split()) if move else ""
        said.append(f"{reason or 'No reason was given.'}{f' ({move.actor})' if move else ''}")
    for reply in unanswered(review):
        on = f" {review.findings[reply.finding].label}" if reply.finding else ""
        about = " about" if on and reply.act == "asks" else ""
        said.append(f"{reply.actor} {reply.act}{about}{on}: {' '.join(reply.text.split())}")
    if bounced(review):
        said.append(f"A check failed on {review.version().label}, and sent it back to the worker.")
    return "\n".join(said)


def read_summary(data: Json) -> Summary:
    """Raises ValueError, TypeError or KeyError if it is damaged."""
    if data["lane"] not in LANES:
        raise ValueError(data["lane"])
    warnings = tuple(FallThrough(*warning) for warning in data["warnings"])
    return Summary(**{**data, "warnings": warnings, "records": tuple(map(tuple, data["records"]))})
