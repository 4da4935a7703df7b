"""The steps of a write-back. Each looks at Spec Kitty's log first, so none is made twice."""

from collections.abc import Callable

from rereview.actions.log.ledger import editing, load
from rereview.actions.spec_kitty.packages import locate
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.cli import find_program, move_task
from rereview.workspace.spec_kitty.mission import Mission
from rereview.workspace.system.posix import file_lock
from rereview_core.errors import Unavailable
from rereview_core.log.events import Event
from rereview_core.review.state import Review
from rereview_core.spec_kitty import writeback
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.stamps import is_intact, stamp_in, stamp_of


def send_pending(workspace: Workspace, name: str, progress: Callable[[str], None]) -> Review:
    with file_lock(workspace.store.folder / "writeback.lock"):
        review = load(workspace, name)
        for passage in writeback.pending(review):
            review = _send(workspace, review, passage, progress)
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
        found = mission.trace(step.row) if step.kind == "rejection" else None
        if (
            found
            and found.status == "ok"
            and stamp_in(found.text) == stamp
            and is_intact(found.text)
        ):
            return step.row
    return None
