"""The worker's submit: start the branch's review if need be, hand in a version, and check it."""

from typing import NamedTuple

from rereview.actions.checks.running import Checked, checks_on_submit, run_checks
from rereview.actions.conversation.branch import this_branch
from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.actions.monitor import Monitor
from rereview.actions.review.listing import review_of_this_branch
from rereview.actions.review.starting import propose_review, start_review
from rereview.actions.review.submitting import NewVersion, Submitted, submit
from rereview.actions.versions.detached import detached_notice
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import describe_base
from rereview_core.checks.report import result_line
from rereview_core.checks.statuses import NOT_ACCEPTED
from rereview_core.errors import NotFound, Refused
from rereview_core.review.model import CheckResult
from rereview_core.review.state import Review
from rereview_core.text import counted, visible_line


class HandedIn(NamedTuple):
    submitted: Submitted
    # Whether the review was started for it.
    started: bool
    checked: Checked | None

    @property
    def review(self) -> Review:
        return self.checked.review if self.checked else self.submitted.review

    def describe(self) -> str:
        review, version, is_new, _ = self.submitted
        since = f", a new review from {describe_base(review)}" if self.started else ""
        said = f"Submitted {version.label} of {review.name}{since}."
        if not is_new:
            said = f"Nothing has changed since {version.label}, which stays the latest version."
        if self.checked is None:
            return said
        lines = [_result_line(review.findings[r.finding].label, r) for r in self.checked.results]
        return "\n".join(
            [said, *map(visible_line, lines or ["No finding has a command to check."])]
        )


def hand_in(
    workspace: Workspace,
    name: str | None,
    new: NewVersion,
    *,
    brief: str | None = None,
    check: bool = False,
    to_wait: bool = False,
    monitor: Monitor | None = None,
) -> HandedIn:
    """With no `name`, it is this branch's review.

    `to_wait` says that a wait follows. Then a missing review is started, with `brief` or else the
    commits' messages, and a version that fails its check goes straight back to the worker.
    """
    review = _existing(workspace, name, to_wait)
    if review is None:
        submitted = _start_and_submit(workspace, name, new, brief)
    elif review.mirrored and to_wait:
        source = source_of(workspace, review)
        raise Refused(
            "kept-elsewhere",
            f"{source.title} says when {review.name} is handed in. Commit your work, run "
            f"`{source.submit_command(review)}`, and then `rereview wait {review.name}`.",
        )
    else:
        submitted = submit(workspace, review.name, new)
        # The work is judged against the brief, so its worker does not get to rewrite it.
        if brief is not None and brief.strip() != review.brief.text.strip():
            submitted.notices.append(
                f"{review.name} has a brief already, and it stays. If it should change, ask the "
                f"reviewer: `rereview reply {review.name} --ask TEXT`."
            )
    checked, now = None, submitted.review
    if check or (submitted.new and checks_on_submit(workspace, now)):
        checked = run_checks(
            workspace, now.name, submitted.version.label, monitor, may_bounce=to_wait
        )
    return HandedIn(submitted, review is None, checked)


def _result_line(label: str, result: CheckResult) -> str:
    if result.status != NOT_ACCEPTED:
        return result_line(label, result)
    return (
        f"{label} {NOT_ACCEPTED}: `{result.command}` was not run, since the reviewer must allow it "
        "first. You need do nothing."
    )


def _existing(workspace: Workspace, name: str | None, may_start: bool) -> Review | None:
    on_branch = None if name and not may_start else review_of_this_branch(workspace)
    try:
        return load(workspace, name or on_branch or this_branch(workspace))
    except NotFound as error:
        # Beside a review of this branch, an unknown name is more likely a slip than new work.
        if error.code != "no-review" or not may_start or on_branch:
            raise
        if name is None and detached_notice(workspace):
            raise
        return None


def _start_and_submit(
    workspace: Workspace, name: str | None, new: NewVersion, brief: str | None
) -> Submitted:
    """Both or neither."""
    proposal = propose_review(workspace)
    base = new.base or (proposal.base if new.head is None and new.patch is None else "") or None
    with workspace.store.transaction():
        text = proposal.brief if brief is None else brief
        review = start_review(workspace, name or proposal.name, text, base=base)
        submitted = submit(workspace, review.name, new)
        if submitted.version.work.empty:
            raise Refused(
                "empty-version",
                "Nothing differs from the base, so there is nothing to review. Do the work first, "
                "or name another base with --base REF.",
            )
    others = workspace.store.summaries(review.branch) if review.branch else []
    submitted.notices.extend(
        f"This branch's review {old.name} was canceled with "
        f"{counted(old.open_findings, 'finding')} open, and this one starts afresh. "
        f"`rereview show {old.name}` has them."
        for old in others
        if old.lane == "canceled" and old.open_findings
    )
    if brief is None and not proposal.commits:
        submitted.notices.append(
            "No commit says what the work is for, so the reviewer has no brief. Give one with "
            f"`rereview brief {review.name} FILE`, or next time with --brief."
        )
    return submitted
