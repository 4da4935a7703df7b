"""The review that is meant when none is named."""

from rereview.actions.review.listing import last_on_this_branch, review_of_this_branch
from rereview.actions.versions.detached import detached_notice
from rereview.workspace.context import Workspace
from rereview_core.errors import NotFound


def this_branch(workspace: Workspace, *, to_wait: bool = False) -> str:
    """The name of this branch's review, for a command that was given none.

    A wait also hears of a cancellation. An old approval must not pass for one of new work.
    """
    if name := review_of_this_branch(workspace):
        return name
    last = last_on_this_branch(workspace)
    if last and to_wait and last.lane == "canceled":
        return last.name
    ended = f"; its last, {last.name}, is {last.lane}" if last else ""
    raise NotFound(
        "no-review",
        detached_notice(workspace)
        or f"This branch has no review under way{ended}. Name one from `rereview list`, or start "
        "one with `rereview submit --wait`.",
    )
