"""Feedback that another tool hands out. It keeps no record, but its files show what it gives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rereview_core.handoff.delivery import pending_cycles
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.owed import cycle_name
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review

SERVED = "feedback"


class Served(NamedTuple):
    """What the tool gives a worker after one rejection."""

    cycle: Cycle
    # False if it gives `instead`, or nothing.
    whole: bool
    # An earlier round's feedback.
    instead: str = ""

    def as_words(self, review: Review) -> str:
        if self.whole:
            return f"the feedback of {cycle_name(review, self.cycle)}"
        return f"the feedback of {self.instead}" if self.instead else "no feedback"


def last_served(review: Review, served: Sequence[Served]) -> Served | None:
    """For the latest rejection of `review`, if no approval has answered it."""
    pending = [cycle.id for cycle in pending_cycles(review)[-1:]]
    return next((one for one in served if one.cycle.id in pending), None)


def served_drift(review: Review, served: Sequence[Served]) -> Iterator[Drift]:
    """Nothing once a handoff of ours has carried the round."""
    last = last_served(review, served)
    if last and not last.whole and not any(last.cycle.id in h.cycles for h in review.handoffs):
        true = f"the feedback of {cycle_name(review, last.cycle)}"
        fix = "That round never reached the worker. Give it a prompt from `rereview handoff`."
        yield Drift("round", SERVED, last.as_words(review), true, last.cycle.actor, fix)
