"""Taking the work as git has it: a commit, the working tree as it stands, or a patch."""

import shlex

from rereview.workspace.config.settings import differing_settings
from rereview.workspace.context import Workspace
from rereview.workspace.git import bases
from rereview.workspace.git.checkout import (
    Checkout,
    apply_patch,
    operation_under_way,
    read_checkout,
    take_snapshot,
)
from rereview.workspace.git.repository import worktrees
from rereview_core.errors import BadInput, Refused
from rereview_core.review.model import Submission, Version
from rereview_core.review.state import Review


def take_work(
    workspace: Workspace,
    review: Review,
    head_ref: str | None,
    patch: bytes | None,
    base_ref: str | None,
) -> Submission:
    git = workspace.git

    def base_for(commit: str | None, branch: str | None) -> bases.Base:
        if base_ref:
            return bases.named_base(git, base_ref, commit)
        return bases.present_base(git, review, commit, branch)

    def work(base: bases.Base, head: str, source: str, branch: str | None) -> Submission:
        tree = git.tree(head)
        empty = tree == git.tree(base.commit)
        return Submission(base.commit, head, tree, empty, source, branch, base.ref)

    if head_ref is not None:
        head, ref = git.commit(head_ref), bases.branch_named(git, head_ref)
        branch = bases.short_ref(ref) if ref and ref.startswith("refs/heads/") else None
        return work(base_for(head, branch), head, "commit", branch)
    checkout = read_checkout(workspace.repository)
    base = base_for(checkout.head, checkout.branch)
    if patch is not None:
        return work(base, _patched(workspace, base, checkout.head, patch), "patch", None)
    _refuse_wrong_checkout(workspace, review, checkout)
    _refuse_half_done(workspace, "U" in checkout.dirty.values())
    snapshot = take_snapshot(workspace.repository, checkout)
    if checkout.head and snapshot.tree == git.tree(checkout.head):
        taken = work(base, checkout.head, "commit", checkout.branch)
    else:
        head = git.commit_tree(snapshot.tree, [checkout.head or base.commit], "Uncommitted work")
        taken = work(base, head, "uncommitted", checkout.branch)
    return taken._replace(left_out=snapshot.left_out)


def _patched(workspace: Workspace, base: bases.Base, head: str | None, patch: bytes) -> str:
    """A patch holds the whole work or, as plain `git diff` writes it, the part since HEAD."""
    if not patch.strip():
        raise BadInput("bad-patch", "The patch is empty. Make it with `git diff BASE`.")
    complaints = []
    for parent in dict.fromkeys((base.commit, head or base.commit)):
        tree, complaint = apply_patch(workspace.repository, parent, patch)
        if tree:
            return workspace.git.commit_tree(tree, [parent], "Work from a patch")
        complaints.append(complaint)
    raise BadInput(
        "bad-patch",
        f"The patch fits neither the base, {base.commit[:10]}, nor HEAD ({complaints[0]}). "
        f"Make it with `git diff --binary {base.commit[:10]}`, or name its base with --base.",
    )


def _refuse_wrong_checkout(workspace: Workspace, review: Review, here: Checkout) -> None:
    """A reviewer often stands on the base branch while the work is in a worktree of its own."""
    known = {review.branch, *(version.work.branch for version in review.versions.values())}
    if review.base_ref != f"refs/heads/{here.branch}" or here.branch in known:
        return
    there = workspace_of(workspace, review)
    if there is None or there is workspace:
        return
    if here.head and bases.holds_work(workspace.git, review, here.head):
        return
    raise Refused(
        "other-worktree",
        f"This checkout is on {here.branch}, and the work is on {review.branch}. Run "
        f"`rereview -C {shlex.quote(str(there.root))} submit {review.name}`, or use --head.",
    )


def _refuse_half_done(workspace: Workspace, in_conflict: bool) -> None:
    if operation := operation_under_way(workspace.repository):
        raise Refused(
            "operation-under-way",
            f"A {operation} is under way here. Finish it with `git {operation} --continue`, give "
            f"it up with `git {operation} --abort`, or submit a commit with --head.",
        )
    if in_conflict:
        raise Refused(
            "operation-under-way", "Some files are in conflict. Resolve them and `git add` them."
        )


def version_notices(workspace: Workspace, version: Version) -> list[str]:
    """What a reviewer should know of a version that its diff does not say."""
    work = version.work
    notices = [f"Not reviewed: {path} is {why}." for path, why in work.left_out]
    if work.empty:
        notices.append(f"{version.label} changes nothing against its base, {work.base[:10]}.")
    notices += [
        f"{version.label} changes {path}. This review goes by the base's copy."
        for path in differing_settings(workspace.repository, work.base, work.head)
    ]
    return notices


def workspace_of(workspace: Workspace, review: Review) -> Workspace | None:
    """The worktree that has the review's branch checked out, if any has."""
    if workspace.repository.git_dir is None:
        return None
    if review.branch is None:
        return workspace
    for folder, branch in worktrees(workspace.git):
        if branch == review.branch and folder.is_dir():
            return workspace if folder == workspace.root else workspace.in_worktree(folder)
    return None
