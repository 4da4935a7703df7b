"""The lanes that a review moves through, and the one test for a rejection."""

from collections.abc import Sequence

from rereview_core.errors import BadInput
from rereview_core.text import listed

LANES = (
    "planned",
    "claimed",
    "in_progress",
    "for_review",
    "in_review",
    "approved",
    "done",
    "blocked",
    "canceled",
)
WORKER_LANES = ("planned", "claimed", "in_progress")
REVIEWER_LANES = ("for_review", "in_review")
ENDED_LANES = ("done", "canceled")
# In these, nothing more is asked of the worker.
SETTLED_LANES = ("approved", *ENDED_LANES)

_ALIASES = {"doing": "in_progress"}
_SET_ASIDE = ("blocked", "canceled")
NEXT_LANES: dict[str, tuple[str, ...]] = {
    "planned": ("claimed", *_SET_ASIDE),
    "claimed": ("in_progress", *_SET_ASIDE),
    "in_progress": ("for_review", "approved", "planned", *_SET_ASIDE),
    "for_review": ("in_review", *_SET_ASIDE),
    "in_review": ("approved", "done", "in_progress", "planned", *_SET_ASIDE),
    "approved": ("done", "in_progress", "planned", *_SET_ASIDE),
    "blocked": ("in_progress", "canceled"),
    "done": (),
    "canceled": (),
}


def resolve_alias(lane: str) -> str:
    plain = lane.strip().lower()
    return _ALIASES.get(plain, plain)


def parse_lane(word: str) -> str:
    lane = resolve_alias(word.replace("-", "_"))
    if lane not in LANES:
        raise BadInput("bad-lane", f"'{word}' is not a lane. Use {listed(LANES, 'or')}.")
    return lane


def is_review_rejection_edge(old_lane: str, target_lane: str) -> bool:
    """True for any move to `planned`, and for `in_review` to `in_progress`."""
    old, target = resolve_alias(old_lane), resolve_alias(target_lane)
    return target == "planned" or (old, target) == ("in_review", "in_progress")


def rejects(lanes: Sequence[str]) -> bool:
    """Whether a walk through these lanes ends on a rejection edge."""
    return is_review_rejection_edge(lanes[-2], lanes[-1])


def route(start: str, goal: str) -> tuple[str, ...] | None:
    """The fewest legal hops from `start` to `goal`, both included; None if there is no way.

    On the way nothing is approved, set aside or rejected: only the last hop may do that.
    """
    if start == goal:
        return (start,)
    walked: list[tuple[str, ...]] = [(start,)]
    for path in walked:
        for lane in NEXT_LANES[path[-1]]:
            if lane == goal:
                return (*path, lane)
            passable = lane not in ("approved", *_SET_ASIDE) and lane not in path
            if passable and not is_review_rejection_edge(path[-1], lane):
                walked.append((*path, lane))
    return None


def whose_turn(lane: str) -> str | None:
    if lane in WORKER_LANES:
        return "worker"
    return "reviewer" if lane in REVIEWER_LANES else None
