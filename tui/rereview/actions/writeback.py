"""Carrying a verdict or a move of ours into Spec Kitty, and reading it back."""

from collections.abc import Callable

from rereview.actions.ledger import load
from rereview.workspace.context import Workspace
from rereview_core.mirrored import is_work_package
from rereview_core.review import Review

Progress = Callable[[str], None]


def writeback_notice(workspace: Workspace, review: Review) -> str:
    """What to say before a verdict or a move; nothing, for a review of our own."""
    if not is_work_package(review):
        return ""
    commits = ", which makes commits in this repository" if workspace.repository.git_dir else ""
    return f"This goes to Spec Kitty through `spec-kitty agent tasks move-task`{commits}."


def write_back(workspace: Workspace, name: str, progress: Progress | None = None) -> Review:
    """Send what is pending, if anything is. It takes seconds, and is safe to repeat.

    If it raises, the verdict stays recorded, and pending.
    """
    review = load(workspace, name)
    if not is_work_package(review):
        return review
    from rereview.actions.package_moves import send_pending

    return send_pending(workspace, review.name, progress or (lambda _step: None))
