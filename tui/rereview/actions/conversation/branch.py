"""The review that is meant when none is named."""

from rereview.actions.review.listing import review_of_this_branch
from rereview.actions.versions.detached import detached_notice
from rereview.workspace.context import Workspace
from rereview_core.errors import NotFound


def this_branch(workspace: Workspace) -> str:
    """The name of this branch's review, for a command that was given none."""
    if name := review_of_this_branch(workspace):
        return name
    raise NotFound(
        "no-review",
        detached_notice(workspace)
        or "This branch has no review under way. Name one from `rereview list`, or start one with "
        "`rereview submit --wait`.",
    )
