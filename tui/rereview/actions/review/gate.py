"""Asking the gate about the working tree, or about a commit."""

from functools import partial
from typing import NamedTuple

from rereview.actions.log.ledger import load
from rereview.actions.log.refused import sync_obstacles
from rereview.actions.log.sources import source_of
from rereview.actions.versions.merging import merged_into
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot, tree_being_committed
from rereview.workspace.git.diffs import contents_elsewhere
from rereview.workspace.git.ignored import newly_ignored
from rereview.workspace.git.landing import changed_paths
from rereview.workspace.git.left_out import left_out_of
from rereview_core.errors import NotFound
from rereview_core.log.events import altered
from rereview_core.review.gate import Gate, judge_gate, standing_approval
from rereview_core.review.left_out import Entry
from rereview_core.review.state import Review


class GateReport(NamedTuple):
    review: Review
    gate: Gate
    # The branch that already holds the approved change.
    merged_into: str | None
    # Whether it was asked about a commit that git is making.
    committing: bool
    # Of an open gate: what was there, or is now, and that the reviewer cannot have read.
    unread: list[Entry]


def check_gate(workspace: Workspace, name: str, head: str | None = None) -> tuple[Review, Gate]:
    return report_gate(workspace, name, head)[:2]


def report_gate(workspace: Workspace, name: str, head: str | None = None) -> GateReport:
    """With no `head`, of the working tree or, in a commit hook, of what is being committed.

    Raises Mismatch if any event's signature fails: a gate takes nothing on trust.
    """
    review, git, repository = load(workspace, name), workspace.git, workspace.repository
    if forged := review.forged_event():
        raise altered(forged.id, "has a signature that does not hold")
    approval = standing_approval(review).approval
    approved = approval.version.work if approval and approval.version else None
    left_out: list[Entry] = []
    committing = None if head is not None else tree_being_committed(repository)
    if head is not None:
        tree = git.tree(git.commit(head))
    elif committing:
        tree = committing
    else:
        snapshot = take_snapshot(repository)
        tree = snapshot.tree
        left_out = left_out_of(repository, snapshot) if approved else []
    # A clone may have an approval without the files that it is for.
    comparable = approved if approved and git.find_commit(approved.head) else None
    merged = merged_into(workspace, review)
    judge = partial(
        judge_gate,
        review,
        left_out=dict(left_out),
        merged_into=merged,
        differing=changed_paths(git, comparable.tree, tree) if comparable else (),
        committing=bool(committing),
    )
    if review.mirrored:
        gate = source_of(workspace, review).gate(review, tree, judge)
    else:
        gate = judge(tree)
        gate = gate._replace(obstacles=[*gate.obstacles, *sync_obstacles(workspace, review)])
    unread: dict[str, str] = {}
    if comparable and gate.open:
        unread.update(contents_elsewhere(git, comparable.base, comparable.head))
    unread.update(approved.left_out if approved and gate.open else ())
    if comparable and gate.open and head is None:
        unread.update(newly_ignored(repository, comparable.base, tree))
    return GateReport(review, gate, merged, bool(committing), [*unread.items()])


def report_gate_of_commit(workspace: Workspace, head: str) -> GateReport:
    """For CI, which knows a commit and no name. Every review of these files must be open."""
    store, tree = workspace.store, workspace.git.tree(workspace.git.commit(head))
    names = sorted(filter(None, map(store.name_of, store.reviews_mentioning(tree))))
    reviews = [load(workspace, name) for name in names]
    reviews = [r for r in reviews if any(v.work.tree == tree for v in r.versions.values())]
    present = [r for r in reviews if r.lane != "canceled" and r.version().work.tree == tree]
    # Failing those, one that had the files earlier explains why the gate is shut.
    gates = [report_gate(workspace, review.name, head) for review in present or reviews]
    if not gates:
        raise NotFound(
            "no-review",
            f"No review has the files of {head}. Submit them and run `rereview sync`, "
            "or give the review's ID.",
        )
    return min(gates, key=lambda report: report.gate.open)
