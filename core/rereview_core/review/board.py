"""The order of the board: reviews by lane, and then each mission's together."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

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


def grouped(summaries: Iterable[Summary], urgent: Callable[[Summary], bool]) -> list[Group]:
    """What is urgent comes first in its group, and so does its group."""
    alike: dict[tuple[bool, str, str], list[Summary]] = defaultdict(list)
    for summary in summaries:
        alike[urgent(summary), summary.lane, summary.mission].append(summary)
    groups: dict[tuple[str, str], Group] = {}
    for kind in sorted(alike, key=lambda kind: (not kind[0], _LANE_ORDER.index(kind[1]))):
        _, lane, mission = kind
        key = (mission, "" if mission else lane)
        groups.setdefault(key, Group(*key, [])).members.extend(alike[kind])
    return sorted(groups.values(), key=lambda g: (not urgent(g.members[0]), bool(g.mission)))
