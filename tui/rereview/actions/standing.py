"""The state of the checkout that a worker stands in."""

from __future__ import annotations

from rereview.workspace.checkout import read_checkout
from rereview.workspace.context import Workspace
from rereview_core.canonical import Json
from rereview_core.review import Review


def standing_of(workspace: Workspace, review: Review) -> Json:
    if workspace.repository.git_dir is None:
        return {}
    checkout = read_checkout(workspace.repository)
    return {"branch": checkout.branch, "head": checkout.head, "base": review.base}
