"""What the board says of a review beyond its stored row. Only a few rows need their log read."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.log.ledger import load
from rereview.actions.versions.merging import merged_reviews
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.review.summary import Summary, why_waiting


class Remark(NamedTuple):
    # The branch that holds the approved change.
    merged_into: str = ""
    # Why it is blocked, what the worker asked, or what sent the version back.
    why: str = ""


def remarks_on(workspace: Workspace, summaries: Sequence[Summary]) -> dict[str, Remark]:
    """By name. Another tool's reviews, which have no version here, end by that tool's word."""
    approved = [s.name for s in summaries if s.lane == "approved" and s.version and not s.flag]
    remarks = {name: Remark(ref) for name, ref in merged_reviews(workspace, approved).items()}
    for summary in summaries:
        if summary.has_reason:
            try:
                why = why_waiting(load(workspace, summary.name))
            except RereviewError as error:
                why = error.message
            remarks[summary.name] = Remark(why=why)
    return remarks
