"""Answering a coding agent's hooks: a `resume` when it starts, and a reminder when it stops."""

import os
from pathlib import Path

from rereview.actions.agents.identity import require_sandbox_holds
from rereview.actions.agents.runs import activity_of
from rereview.actions.handoff.drift import prepare_resume
from rereview.actions.handoff.prompting import Delivery
from rereview.actions.log.ledger import load
from rereview.actions.review.listing import review_of_this_branch
from rereview.actions.versions.detached import detached_notice
from rereview.workspace.context import Workspace
from rereview.workspace.notices import Notices
from rereview_core.agents.setup import HOOK_LIMIT, hook_length
from rereview_core.agents.stopping import kept_by_another, reason_to_go_on
from rereview_core.errors import NotFound
from rereview_core.handoff.owed import present_worker
from rereview_core.names import SOME_WORKER
from rereview_core.review.state import Review

DEFAULT_WORKER = "claude"


def resume_session(
    folder: str | Path, worker: str | None, actor: str | None, notices: Notices
) -> Delivery | str | None:
    """With no review on the branch, nothing is written. A text says why none is delivered."""
    workspace = _workspace(folder, notices)
    if workspace is None:
        return None
    name = review_of_this_branch(workspace)
    if name is None:
        return detached_notice(workspace)
    require_sandbox_holds(workspace)
    review = load(workspace, name)
    if worker and (word := kept_by_another(review, worker, activity_of(workspace, name, 0))):
        if present_worker(review) != SOME_WORKER:
            return word
        worker = SOME_WORKER  # Most likely this very agent, which submitted from its shell.
    worker = worker or _last_worker(review)
    acting = workspace.acting_as(actor or worker)
    return prepare_resume(acting, name, worker, HOOK_LIMIT, hook_length)[0]


def left_unanswered(folder: str | Path, worker: str | None, notices: Notices) -> str | None:
    """Why the worker should not stop yet. Nothing is recorded."""
    workspace = _workspace(folder, notices)
    if workspace is None or (name := review_of_this_branch(workspace)) is None:
        return None
    review = load(workspace, name)
    is_unnamed = present_worker(review) == SOME_WORKER
    return reason_to_go_on(review, SOME_WORKER if is_unnamed else worker or _last_worker(review))


def _workspace(folder: str | Path, notices: Notices) -> Workspace | None:
    try:
        workspace = Workspace.open(folder)
        # Claude Code's folder follows its `cd`, perhaps into a repository of its own making.
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        ours = (Workspace.open(project) if project else workspace).repository.common_dir
    except NotFound:
        return None
    if not workspace.repository.common_dir.is_relative_to(ours):
        return None
    workspace.notices = notices
    return workspace


def _last_worker(review: Review) -> str:
    handoff = review.last_handoff()
    return handoff.worker if handoff else DEFAULT_WORKER
