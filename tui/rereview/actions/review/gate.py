"""Asking the gate about the working tree, or about a commit."""

from rereview.actions.log.ledger import load
from rereview.actions.log.withheld import sync_obstacles
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.log.events import altered
from rereview_core.log.mirrored import forged_event, is_work_package
from rereview_core.review.gate import Gate, judge_gate
from rereview_core.review.state import Review


def check_gate(workspace: Workspace, name: str, head: str | None = None) -> tuple[Review, Gate]:
    """Raises Mismatch if any event's signature fails: a gate takes nothing on trust."""
    review = load(workspace, name)
    if forged := forged_event(review):
        raise altered(forged.id, "has a signature that does not hold")
    left_out: list[str] = []
    if head is not None:
        tree = workspace.git.tree(workspace.git.commit(head))
    else:
        snapshot = take_snapshot(workspace.repository)
        tree, left_out = snapshot.tree, [path for path, _ in snapshot.left_out]
    if not is_work_package(review):
        gate = judge_gate(review, tree, left_out)
        refused = sync_obstacles(workspace, review)
        return review, gate._replace(obstacles=[*gate.obstacles, *refused])
    from rereview.actions.spec_kitty.packages import package_gate

    return review, package_gate(workspace, review, tree, left_out)
