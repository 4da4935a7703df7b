"""Retracing a review from one worker's side."""

from typing import NamedTuple

from rereview.actions.handoff.drift import find_drift
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.workspace.context import Workspace
from rereview_core.handoff.drift.stepping import Retrace
from rereview_core.handoff.owed import present_worker
from rereview_core.handoff.warnings import FallThrough

_NOBODY = "the worker"


class Retraced(NamedTuple):
    retrace: Retrace
    # Both are the present's.
    warnings: list[FallThrough]
    notices: list[str]


def retrace_review(workspace: Workspace, name: str, worker: str | None = None) -> Retraced:
    """With no `worker`, whoever had the work last."""
    review = load(workspace, name)
    handed_in = (move.actor for move in reversed(review.moves) if move.to_lane == "for_review")
    worker = worker or present_worker(review) or next(handed_in, _NOBODY)
    drifted = find_drift(workspace, review, worker)
    served = source_of(workspace, review).served(review)
    retrace = Retrace(review, worker, drifted.in_checkout, served)
    return Retraced(retrace, warnings_for(workspace, review), drifted.notices)
