"""Carrying a verdict or a move of ours into Spec Kitty, and reading it back."""

import threading
from collections.abc import Callable

from rereview.actions.log.ledger import editing, load
from rereview.actions.monitor import Monitor
from rereview.actions.spec_kitty.packages import locate
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.cli import find_program, move_task
from rereview.workspace.spec_kitty.mission import Mission
from rereview.workspace.system.posix import file_lock
from rereview_core.errors import Refused, Unavailable
from rereview_core.log.events import Event
from rereview_core.review.state import Review
from rereview_core.spec_kitty import writeback
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.stamps import is_intact, stamp_in, stamp_of


def writeback_notice(workspace: Workspace, review: Review) -> str:
    """What to say before a verdict or a move; nothing, for a review of our own."""
    if not review.mirrored:
        return ""
    commits = ", which makes commits in this repository" if workspace.repository.git_dir else ""
    return f"This goes to Spec Kitty through `spec-kitty agent tasks move-task`{commits}."


def try_write_back(workspace: Workspace, review: Review, monitor: Monitor | None) -> Review:
    """The write-back after a verdict or a move. If it fails, that stands, and a notice says why."""
    try:
        return _send_aloud(workspace, review, monitor) if writeback.pending(review) else review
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
    pending = bool(writeback.pending(review))
    return _send_aloud(workspace, review, monitor) if pending else review, pending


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

    with file_lock(workspace.store.folder / "writeback.lock"):
        review = load(workspace, name)
        for passage in writeback.pending(review):
            review = _send(workspace, review, passage, before_step)
    return review


def _send(
    workspace: Workspace, review: Review, passage: Event, progress: Callable[[str], None]
) -> Review:
    mission, package = _reachable(workspace, review.name)
    row = _arrival(mission, package, passage)
    if row is None:
        program = find_program()
        hops = writeback.hops(review, passage, mission.holder(package))
        for number, hop in enumerate(hops, 1):
            progress(
                f"Spec Kitty is moving {package.id} to {hop.to_lane} ({number} of {len(hops)})"
            )
            move_task(program, mission.project.root, mission.name, package.id, hop)
        progress("Reading it back")
        row = _arrival(*_reachable(workspace, review.name), passage)
    if row is None:
        lacks = "an intact record of the feedback" if passage.data["cycle"] else "the move"
        raise Unavailable(
            "writeback-failed", f"spec-kitty reported success, but its files lack {lacks}."
        )
    with editing(workspace, review.name) as edit:
        edit.append(writeback.confirmation(edit.review, passage, row))
    return edit.review


def _reachable(workspace: Workspace, name: str) -> tuple[Mission, Package]:
    found = locate(workspace, name)
    if found is None or found[1].lane is None:
        raise Unavailable(
            "log-unreachable", f"Spec Kitty's status log for {name} cannot be reached. Restore it."
        )
    return found


def _arrival(mission: Mission, package: Package, passage: Event) -> StatusRow | None:
    """The row that holds the passage: for a rejection, with a pointer to all that we wrote."""
    stamp = stamp_of(passage.id)
    if not passage.data["cycle"]:
        moved = (step.row for step in package.steps if step.lanes[1] == passage.data["lanes"][-1])
        return next((row for row in moved if stamp_in(row.reason + row.reference) == stamp), None)
    for step in package.steps:
        if step.kind == "rejection":
            found = mission.trace(step.row)
            if found.status == "ok" and stamp_in(found.text) == stamp and is_intact(found.text):
                return step.row
    return None
