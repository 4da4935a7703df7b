"""Handing in a version: a commit, the working tree as it stands, or a patch."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview.actions.log.ledger import editing, load
from rereview.actions.review.starting import start_review
from rereview.actions.tracking.following import cited, place_named
from rereview.actions.versions.taking import take_work, version_notices, workspace_of
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import (
    take_snapshot,
)
from rereview.workspace.sync.state import was_kept_back
from rereview_core.errors import BadInput, Refused
from rereview_core.log.drafts import repeats_latest, submission
from rereview_core.names import parse_person
from rereview_core.receipts.journal import journal_head
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Submission, Version
from rereview_core.review.rounds import rejected_twin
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
    # The evidence for claims, by finding label: places as PATH:LINE[-LINE], and a command.
    cites: Mapping[str, Sequence[str]] = {}
    proofs: Mapping[str, str] = {}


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
    work = take_work(workspace, before, new.head, new.patch, new.base)
    if not all(command.strip() for command in new.proofs.values()):
        raise BadInput("empty-command", "An empty command is no proof. Is a variable unset?")
    proofs = {before.finding(label).id: command for label, command in new.proofs.items()}
    cites = {
        before.finding(label).id: [_cited(workspace, before, work, place) for place in places]
        for label, places in new.cites.items()
    }
    workspace.git.pin(work.base, work.head)
    with editing(workspace, name, before) as edit:
        draft = submission(
            edit.review,
            work,
            worker,
            claims,
            _keep_journal(workspace, new),
            submitter=workspace.actor,
            cites=cites,
            proofs=proofs,
        )
        latest = edit.review.latest_version
        withheld = latest is not None and was_kept_back(workspace.store, latest.work.head)
        if not repeats_latest(edit.review, draft, worker, withheld=withheld):
            edit.append(draft)
    version = edit.review.version()
    notices = version_notices(workspace, version)
    if before.lane == "blocked":
        notices.append(f"{name} was blocked, and {version.label} has put it back in review.")
    if edit.appended and (previous := before.latest_version):
        if previous.work.tree == work.tree:
            notices.append(f"{version.label} has the same files as {previous.label}.")
        if twin := rejected_twin(edit.review, version):
            notices.append(
                f"{version.label} has the same files as {twin.label}, which was rejected."
            )
        if work.branch and before.branch not in (None, work.branch):
            notices.append(f"{version.label} is from branch {work.branch}, not {before.branch}.")
    return Submitted(edit.review, version, bool(edit.appended), notices)


def start_on_present_changes(
    workspace: Workspace,
    name: str,
    brief: str,
    base: str | None,
    worker: str | None,
    *,
    require_checklist: bool = False,
) -> Review:
    """Start a review and, if the working tree differs from the base, submit it: both or neither."""
    with workspace.store.transaction():
        review = start_review(
            workspace, name, brief, base=base, require_checklist=require_checklist
        )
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


def _cited(workspace: Workspace, review: Review, work: Submission, place: str) -> Anchor:
    """Raises unless the work has these lines, so that the worker hears of a slip at once."""
    now = Version("", "your work", 0, work, review.brief, None, {}, "", "", 0)
    anchor = place_named(workspace, now, place, workspace.repository.start or workspace.root)
    return cited(workspace, now, anchor).anchor


def _keep_journal(workspace: Workspace, new: NewVersion) -> tuple[str, str] | None:
    if new.journal is None:
        return None
    return journal_head(*new.journal), workspace.store.put_blob(encode_source(new.journal[0]))
