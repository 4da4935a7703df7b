"""Carrying a verdict or a move of ours into Spec Kitty, and reading it back."""

import threading
from collections.abc import Callable

from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.monitor import Monitor
from rereview.actions.spec_kitty.moves import send_pending
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, Unavailable
from rereview_core.review.state import Review


def writeback_notice(workspace: Workspace, review: Review) -> str:
    """What to say before a verdict or a move; nothing, for a review of our own."""
    if not review.mirrored:
        return ""
    commits = ", which makes commits in this repository" if workspace.repository.git_dir else ""
    return f"This goes to Spec Kitty through `spec-kitty agent tasks move-task`{commits}."


def try_write_back(workspace: Workspace, review: Review, monitor: Monitor | None) -> Review:
    """The write-back after a verdict or a move. If it fails, that stands, and a notice says why."""
    try:
        return _send_aloud(workspace, review, monitor) if _is_pending(workspace, review) else review
    except Unavailable as error:
        workspace.notices.post(error.message)
        return load(workspace, review.name)


def retry_write_back(
    workspace: Workspace, name: str, monitor: Monitor | None = None
) -> tuple[Review, bool]:
    """The review, and whether anything was pending."""
    review = load(workspace, name)
    if not review.mirrored:
        raise Refused(
            "not-a-work-package",
            f"{review.name} is no Spec Kitty work package, so there is nothing to write back.",
        )
    pending = _is_pending(workspace, review)
    return _send_aloud(workspace, review, monitor) if pending else review, pending


def _is_pending(workspace: Workspace, review: Review) -> bool:
    return any(warning.code == "writeback-pending" for warning in warnings_for(workspace, review))


def _send_aloud(workspace: Workspace, review: Review, monitor: Monitor | None) -> Review:
    progress, cancel = monitor or Monitor()
    progress(writeback_notice(workspace, review))
    return write_back(workspace, review.name, progress, cancel)


def write_back(
    workspace: Workspace,
    name: str,
    progress: Callable[[str], None] = lambda _: None,
    cancel: threading.Event | None = None,
) -> Review:
    """Send what is pending, if anything is. It takes seconds, and is safe to repeat.

    If it raises, the verdict stays recorded, and pending. `cancel` is heeded between steps, so that
    Spec Kitty is never stopped in the middle of a commit.
    """

    def before_step(step: str) -> None:
        if cancel and cancel.is_set():
            raise Unavailable("cancelled", "Stopped. The verdict is kept, and stays pending.")
        progress(step)

    return send_pending(workspace, name, before_step)
