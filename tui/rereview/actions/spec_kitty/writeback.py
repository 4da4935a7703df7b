"""Carrying a verdict or a move of ours into Spec Kitty, and reading it back."""

import threading
from collections.abc import Callable

from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from rereview_core.errors import Unavailable
from rereview_core.log.mirrored import is_work_package
from rereview_core.review.state import Review

Progress = Callable[[str], None]


def writeback_notice(workspace: Workspace, review: Review) -> str:
    """What to say before a verdict or a move; nothing, for a review of our own."""
    if not is_work_package(review):
        return ""
    commits = ", which makes commits in this repository" if workspace.repository.git_dir else ""
    return f"This goes to Spec Kitty through `spec-kitty agent tasks move-task`{commits}."


def write_back(
    workspace: Workspace,
    name: str,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Review:
    """Send what is pending, if anything is. It takes seconds, and is safe to repeat.

    If it raises, the verdict stays recorded, and pending. `cancel` is heeded between steps, so that
    Spec Kitty is never stopped in the middle of a commit.
    """
    review = load(workspace, name)
    if not is_work_package(review):
        return review
    from rereview.actions.spec_kitty.moves import send_pending

    def before_step(step: str) -> None:
        if cancel and cancel.is_set():
            raise Unavailable("cancelled", "Stopped. The verdict is kept, and stays pending.")
        if progress:
            progress(step)

    return send_pending(workspace, review.name, before_step)
