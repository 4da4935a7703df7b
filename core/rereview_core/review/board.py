"""The order of the board: reviews by lane, and then each mission's together."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rereview_core.names import DEFAULT_MISSION, split_name
from rereview_core.review.summary import Summary

# What waits for the reviewer comes first.
_LANE_ORDER = (
    *("in_review", "for_review", "in_progress", "claimed", "planned"),
    *("blocked", "approved", "done", "canceled"),
)


class Group(NamedTuple):
    """A mission's reviews, or those of one lane that are in no mission."""

    mission: str
    lane: str
    members: list[Summary]


def mission_of(summary: Summary) -> str:
    mission = split_name(summary.name)[0]
    return "" if mission == DEFAULT_MISSION else mission


def grouped(summaries: Iterable[Summary], urgent: Callable[[Summary], bool]) -> list[Group]:
    """What is urgent comes first in its group, and so does its group."""
    groups: dict[tuple[str, str], Group] = {}
    for summary in sorted(summaries, key=lambda s: (not urgent(s), _LANE_ORDER.index(s.lane))):
        mission = mission_of(summary)
        key = (mission, "" if mission else summary.lane)
        groups.setdefault(key, Group(*key, [])).members.append(summary)
    return sorted(groups.values(), key=lambda g: (not urgent(g.members[0]), bool(g.mission)))
