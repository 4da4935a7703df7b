"""Handing in a version: a commit, the working tree as it stands, or a patch."""

import shlex
from collections.abc import Mapping
from typing import NamedTuple

from rereview.actions.log.ledger import editing, load
from rereview.actions.review.starting import start_review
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
from rereview_core.log.drafts import repeats_latest, submission
from rereview_core.names import parse_person
from rereview_core.receipts.journal import journal_head
from rereview_core.review.model import Submission, Version
from rereview_core.review.state import Review
from rereview_core.text import encode_source


class NewVersion(NamedTuple):
    """What is handed in. With neither `head` nor `patch`, it is the working tree."""

    head: str | None = None
    patch: bytes | None = None
    # Measure from here, and from now on.
    base: str | None = None
    worker: str | None = None
    # By finding label.
    claims: Mapping[str, str] = {}
    # The worker's tool calls, as JSON Lines, and what to call that text in an error.
    journal: tuple[str, str] | None = None


class Submitted(NamedTuple):
    review: Review
    version: Version
    # False if nothing differed from the latest version, which then stays.
    new: bool
    notices: list[str]


def submit(workspace: Workspace, name: str, new: NewVersion | None = None) -> Submitted:
    new = new or NewVersion()
    before = load(workspace, name)
    claims = {before.finding(label).id: text for label, text in new.claims.items()}
    worker = None if new.worker is None else parse_person(new.worker, "worker")
    work = _take(workspace, before, new)
    workspace.git.pin(work.base, work.head)
    with editing(workspace, name, before) as edit:
        draft = submission(edit.review, work, worker, claims, _keep_journal(workspace, new))
        if not repeats_latest(edit.review, draft, worker):
            edit.append(draft)
    version = edit.review.version()
    notices = version_notices(workspace, version)
    if edit.appended and (previous := before.latest_version):
        if previous.work.tree == work.tree:
            notices.append(f"{version.label} has the same files as {previous.label}.")
        if work.branch and before.branch not in (None, work.branch):
            notices.append(f"{version.label} is from branch {work.branch}, not {before.branch}.")
    return Submitted(edit.review, version, bool(edit.appended), notices)


def start_on_present_changes(
    workspace: Workspace, name: str, brief: str, base: str | None, worker: str | None
) -> Review:
    """Start a review and, if the working tree differs from the base, submit it: both or neither."""
    with workspace.store.transaction():
        review = start_review(workspace, name, brief, base=base)
        if take_snapshot(workspace.repository).tree == workspace.git.tree(review.base):
            return review
        return submit(workspace, review.name, NewVersion(worker=worker)).review


def submit_from_its_worktree(workspace: Workspace, review: Review) -> Submitted:
    """Submit the working tree that has the review's branch, wherever we were started."""
    there = workspace_of(workspace, review)
    if there is None:
        raise Refused(
            "not-checked-out",
            f"No worktree has branch {review.branch} checked out. Switch to it, or run "
            f"`rereview submit {review.name} --head REF`.",
        )
    return submit(there, review.name)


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


def _keep_journal(workspace: Workspace, new: NewVersion) -> tuple[str, str] | None:
    if new.journal is None:
        return None
    return journal_head(*new.journal), workspace.store.put_blob(encode_source(new.journal[0]))


def _take(workspace: Workspace, review: Review, new: NewVersion) -> Submission:
    git = workspace.git

    def base_for(commit: str | None, branch: str | None) -> bases.Base:
        if new.base:
            return bases.named_base(git, new.base, commit)
        return bases.present_base(git, review, commit, branch)

    def work(base: bases.Base, head: str, source: str, branch: str | None) -> Submission:
        tree = git.tree(head)
        empty = tree == git.tree(base.commit)
        return Submission(base.commit, head, tree, empty, source, branch, base.ref)

    if new.head is not None:
        head, ref = git.commit(new.head), bases.branch_named(git, new.head)
        branch = bases.short_ref(ref) if ref and ref.startswith("refs/heads/") else None
        return work(base_for(head, branch), head, "commit", branch)
    checkout = read_checkout(workspace.repository)
    base = base_for(checkout.head, checkout.branch)
    if new.patch is not None:
        return work(base, _patched(workspace, base, checkout.head, new.patch), "patch", None)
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
