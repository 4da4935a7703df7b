"""Asking the gate about the working tree, or about a commit."""

from functools import partial

from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.actions.log.withheld import sync_obstacles
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.log.events import altered
from rereview_core.review.gate import Gate, judge_gate
from rereview_core.review.state import Review


def check_gate(workspace: Workspace, name: str, head: str | None = None) -> tuple[Review, Gate]:
    """Raises Mismatch if any event's signature fails: a gate takes nothing on trust."""
    review = load(workspace, name)
    if forged := review.forged_event():
        raise altered(forged.id, "has a signature that does not hold")
    left_out: list[str] = []
    if head is not None:
        tree = workspace.git.tree(workspace.git.commit(head))
    else:
        snapshot = take_snapshot(workspace.repository)
        tree, left_out = snapshot.tree, [path for path, _ in snapshot.left_out]
    judge = partial(judge_gate, review, left_out=left_out)
    if review.mirrored:
        return review, source_of(workspace, review).gate(review, tree, judge)
    gate = judge(tree)
    return review, gate._replace(obstacles=[*gate.obstacles, *sync_obstacles(workspace, review)])
