"""Each rejection, and whether its feedback could reach the worker."""

from collections.abc import Mapping
from typing import NamedTuple

from rereview_core.handoff.delivery import (
    RECORD_ADVICE,
    missed_cycle,
    record_warning,
    standing_warnings,
)
from rereview_core.handoff.records import RecordFault
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import SETTLED_LANES
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.text import counted

_OF_THE_LAST_ROUND = ("no-pointer", "not-delivered", "stale-handoff", "truncated")


class Rejection(NamedTuple):
    review: str
    event: str
    time: int
    reviewer: str
    lanes: tuple[str, str]
    pointer: str | None
    # The first says why the feedback fell through.
    warnings: tuple[FallThrough, ...] = ()
    # The feedback, if it can be found, and where that is.
    text: str = ""
    source: str = ""
    # The pointer of the earlier round that the worker had in place of this one.
    served_instead: str | None = None
    # The place of the log that has it.
    log: str = "the store"
    # Its review is not approved, done or canceled.
    live: bool = True

    @property
    def feedback(self) -> str:
        return self.warnings[0].code if self.warnings else "ok"


class Audit(NamedTuple):
    rejections: list[Rejection]
    # What could not be read, and so may hide more.
    problems: list[FallThrough]

    @property
    def failed(self) -> list[Rejection]:
        return [rejection for rejection in self.rejections if rejection.warnings]

    @property
    def outcome(self) -> str:
        total = counted(len(self.rejections), "rejection")
        if self.failed:
            return f"Of {total}, {len(self.failed):,} could not reach the worker."
        return f"Of {total}, none fell through." if self.rejections else "No rejection was found."


def own_rejections(review: Review, faults: Mapping[str, RecordFault]) -> list[Rejection]:
    """`faults` has what is wrong with each record file, by its cycle's id."""
    standing = [w for w in standing_warnings(review) if w.code in _OF_THE_LAST_ROUND]
    found = []
    for cycle in review.cycles:
        fault = faults.get(cycle.id)
        warnings = [record_warning(review, cycle, fault, RECORD_ADVICE)] if fault else []
        warnings += standing if cycle is review.cycles[-1] else []
        held = _held_instead(review, cycle)
        found.append(rejection_of(review, cycle, *warnings)._replace(served_instead=held))
    return found


def rejection_of(review: Review, cycle: Cycle, *warnings: FallThrough) -> Rejection:
    event = next(event for event in review.events if event.id == cycle.id)
    start, goal = event.data["lanes"][-2:]
    text = cycle.record.partition("\n---\n")[2].strip()
    told = (review.name, cycle.id, event.time, cycle.actor, (start, goal), cycle.pointer)
    return Rejection(*told, warnings, text, "the log", live=review.lane not in SETTLED_LANES)


def _held_instead(review: Review, cycle: Cycle) -> str | None:
    """The last round that had been handed over, if a version came in without this one."""
    missing = (v for v in review.versions.values() if missed_cycle(review, v) == cycle)
    if (version := next(missing, None)) is None:
        return None
    handed = {c for h in review.handoffs if review.saw(version.id, h.id) for c in h.cycles}
    return next((c.pointer for c in reversed(review.cycles) if c.id in handed), None)
