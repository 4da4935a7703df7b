"""Taking back one's own last finding, amendment or assessment."""

from typing import NamedTuple

from rereview.actions.log.ledger import editing
from rereview.workspace.context import Workspace
from rereview_core.log import drafts
from rereview_core.log.undo import last_undoable
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_undone


class Undone(NamedTuple):
    review: Review
    event: str
    # The label of the finding that it was, or was about.
    finding: str
    # Such as "the assessment of F2 as fixed".
    what: str


def undo(workspace: Workspace, name: str) -> Undone:
    with editing(workspace, name) as edit:
        review = edit.review
        event = last_undoable(review, workspace.actor, workspace.key.public.hex())
        label = review.findings[event.data.get("finding", event.id)].label
        edit.append(drafts.undo(event))
    return Undone(review, event.id, label, describe_undone(review, event))
