"""Taking the work as git has it: a commit, the working tree as it stands, or a patch."""

import shlex

from rereview.actions.diffs.comparing import only_named
from rereview.actions.versions.detached import check_detached_work
from rereview.actions.versions.merging import merged_into
from rereview.actions.versions.patching import commit_as_stated, commit_where_it_fits
from rereview.workspace.config.settings import differing_settings
from rereview.workspace.context import Workspace
from rereview.workspace.git import bases
from rereview.workspace.git.branches import HEADS, branch_named, is_long_lived, short_ref
from rereview.workspace.git.checkout import Snapshot, take_snapshot
from rereview.workspace.git.forks import Forks
from rereview.workspace.git.ignored import newly_ignored
from rereview.workspace.git.left_out import left_out_of
from rereview.workspace.git.repository import worktrees
from rereview.workspace.git.status import Checkout, operation_under_way, read_checkout
from rereview_core.diffs.patches import read_series
from rereview_core.errors import Refused
from rereview_core.review.left_out import Entry, guarded, not_reviewed
from rereview_core.review.model import Submission, Version
from rereview_core.review.state import Review


def take_work(
    workspace: Workspace,
    review: Review,
    head_ref: str | None,
    patch: bytes | None,
    base_ref: str | None,
) -> Submission:
    """What there is to say about the base goes to the workspace's notices."""
    git = workspace.git

    def base_for(commit: str | None, branch: str | None) -> bases.Base:
        if base_ref:
            return bases.named_base(git, base_ref, commit)
        return bases.present_base(git, review, commit, branch)

    def work(base: bases.Base, head: str, source: str, branch: str | None) -> Submission:
        if base.notice:
            workspace.notices.post(base.notice)
        if merged := merged_into(workspace, review):
            workspace.notices.post(
                f"What was approved in {review.name} is already merged into {merged}. "
                "Further work is clearer in a review of its own."
            )
        tree = git.tree(head)
        empty = tree == git.tree(base.commit)
        return Submission(base.commit, head, tree, empty, source, branch, base.ref)

    if head_ref is not None:
        head, ref = git.commit(head_ref), branch_named(git, head_ref)
        branch = short_ref(ref) if ref and ref.startswith(HEADS) else None
        return work(base_for(head, branch), head, "commit", branch)
    checkout = read_checkout(workspace.repository)
    if patch is not None:
        series = read_series(patch)
        if stated := commit_as_stated(workspace, series):
            return work(base_for(stated, None), stated, "patch", None)
        base = base_for(checkout.head, checkout.branch)
        tried = [base.commit] if base_ref else [base.commit, review.base]
        in_doubt = not base_ref and checkout.branch == review.branch
        head = commit_where_it_fits(workspace, series, tried, checkout if in_doubt else None)
        if not git.is_ancestor(base.commit, head):
            base = bases.Base(review.base, review.base_ref)
        return work(base, head, "patch", None)
    base = base_for(checkout.head, checkout.branch)
    _refuse_wrong_checkout(workspace, review, checkout)
    _refuse_half_done(workspace, "U" in checkout.dirty.values())
    snapshot = take_snapshot(workspace.repository, checkout)
    if checkout.head and snapshot.tree == git.tree(checkout.head):
        taken = work(base, checkout.head, "commit", checkout.branch)
    else:
        head = git.commit_tree(snapshot.tree, [checkout.head or base.commit], "Uncommitted work")
        taken = work(base, head, "uncommitted", checkout.branch)
    if checkout.branch is None and not base_ref:
        check_detached_work(workspace, review, taken)
    return taken._replace(left_out=_left_out(workspace, review, snapshot, base.commit))


def _left_out(
    workspace: Workspace, review: Review, snapshot: Snapshot, base: str
) -> tuple[Entry, ...]:
    repository, latest = workspace.repository, review.latest_version
    found = left_out_of(repository, snapshot)
    same_files = latest and (latest.work.tree, latest.work.base) == (snapshot.tree, base)
    if latest and same_files and guarded(latest.work.left_out) == found:
        return latest.work.left_out  # More ignored build output makes no new version.
    return (*found, *newly_ignored(repository, base, snapshot.tree))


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
    notices = not_reviewed([*only_named(workspace, version), *work.left_out])
    if _has_no_trunk(workspace, work):
        notices.append(
            f"{version.label} is measured from {work.base[:10]} on its own branch, not from a "
            "trunk, so earlier commits are not reviewed. To include them, submit with --base."
        )
    if work.empty:
        notices.append(f"{version.label} changes nothing against its base, {work.base[:10]}.")
    notices += [
        f"{version.label} changes {path}. This review goes by the base's copy."
        for path in differing_settings(workspace.repository, work.base, work.head)
    ]
    return notices


def _has_no_trunk(workspace: Workspace, work: Submission) -> bool:
    if work.branch is None or work.base_ref != HEADS + work.branch or is_long_lived(work.branch):
        return False
    return not Forks(workspace.git, work.head, work.branch).is_on_a_trunk()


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
