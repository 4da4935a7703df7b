"""Answering Claude Code's SessionStart hook with a `resume`."""

from pathlib import Path

from rereview.actions.handoff.drift import resume
from rereview.actions.log.ledger import load
from rereview.actions.review.listing import review_of_this_branch
from rereview.workspace.context import Workspace
from rereview.workspace.notices import Notices
from rereview_core.agents.setup import HOOK_LIMIT, hook_length
from rereview_core.errors import NotFound
from rereview_core.handoff.prompt import Prompt

DEFAULT_WORKER = "claude"


def resume_session(
    folder: str | Path, worker: str | None, actor: str | None, notices: Notices
) -> Prompt | None:
    """None, with nothing written anywhere, where the branch has no review."""
    try:
        workspace = Workspace.open(folder)
    except NotFound:
        return None
    workspace.notices = notices
    name = review_of_this_branch(workspace)
    if name is None:
        return None
    if worker is None:
        handoff = load(workspace, name).last_handoff()
        worker = handoff.worker if handoff else DEFAULT_WORKER
    return resume(
        workspace.acting_as(actor or worker), name, worker, HOOK_LIMIT, hook_length
    ).prompt
