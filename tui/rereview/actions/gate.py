"""Asking the gate about the working tree, or about a commit."""

from __future__ import annotations

from rereview.actions.ledger import load
from rereview.workspace.checkout import take_snapshot
from rereview.workspace.context import Workspace
from rereview_core.events import altered, is_authentic
from rereview_core.gate import Gate, judge_gate
from rereview_core.review import Review


def check_gate(workspace: Workspace, name: str, head: str | None = None) -> tuple[Review, Gate]:
    """Raises Mismatch if any event's signature fails: a gate takes nothing on trust."""
    review = load(workspace, name)
    for event in review.events:
        if not is_authentic(event):
            raise altered(event.id, "has a signature that does not hold")
    if head is not None:
        return review, judge_gate(review, workspace.git.tree(workspace.git.commit(head)))
    snapshot = take_snapshot(workspace.repository)
    return review, judge_gate(review, snapshot.tree, [path for path, _ in snapshot.left_out])
