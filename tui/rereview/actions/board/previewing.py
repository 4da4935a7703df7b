"""The present changes, read before any review of them exists. Nothing is recorded."""

from typing import NamedTuple

from rereview.actions.diffs.reading import read_for_review
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import proposed_base
from rereview.workspace.git.branches import HEADS, short_ref
from rereview.workspace.git.checkout import take_snapshot
from rereview.workspace.git.status import operation_under_way, read_checkout
from rereview_core.diffs.model import Diff


class Preview(NamedTuple):
    base: str
    tree: str
    branch: str | None
    # The branch that it is measured from, unless that is its own.
    base_branch: str | None
    notice: str = ""

    def diff(self, workspace: Workspace, ignore_whitespace: bool = False) -> Diff:
        return read_for_review(workspace, self.base, self.tree, self.base, ignore_whitespace)


def preview_changes(workspace: Workspace, *, of_a_branch: bool = False) -> Preview | None:
    """None if nothing differs from the base, or while a merge or the like is half done.

    With `of_a_branch`, also None on the branch that is the base itself.
    """
    repository, git = workspace.repository, workspace.git
    if repository.git_dir is None or operation_under_way(repository):
        return None
    checkout = read_checkout(repository)
    base = proposed_base(git, checkout.head, checkout.branch)
    other = short_ref(base.ref) if base.ref and base.ref != f"{HEADS}{checkout.branch}" else None
    if (base.commit == checkout.head and not checkout.dirty) or (of_a_branch and not other):
        return None
    tree = take_snapshot(repository, checkout).tree
    if tree == git.tree(base.commit):
        return None
    return Preview(base.commit, tree, checkout.branch, other, base.notice or "")
