"""The audit of Spec Kitty's rejections, and of ours that have yet to reach it."""

from collections.abc import Iterator, Sequence

from rereview.actions.spec_kitty.packages import locate, missions
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.mission import Mission
from rereview_core.handoff.audit import Audit, Rejection, rejection_of
from rereview_core.lanes import SETTLED_LANES
from rereview_core.review.state import Review
from rereview_core.spec_kitty import delivery
from rereview_core.spec_kitty.traces import served_instead
from rereview_core.spec_kitty.writeback import unsent_rejections


def audit_packages(workspace: Workspace, stored: Sequence[Review]) -> Audit:
    found, by_name = Audit([], []), {review.name: review for review in stored}
    for mission in missions(workspace):
        found.rejections.extend(_rejections(mission, by_name))
        found.problems.extend(mission.problems(mission.name))
    for review in stored:
        unsent = {event.id for event in unsent_rejections(review)}
        pending = delivery.pending_warnings(review)[:1]
        cycles = [cycle for cycle in review.cycles if cycle.id in unsent]
        found.rejections.extend(rejection_of(review, cycle, *pending) for cycle in cycles)
        if locate(workspace, review.name) is None:
            found.problems.append(delivery.package_gone(review))
    return found


def _rejections(mission: Mission, stored: dict[str, Review]) -> Iterator[Rejection]:
    if mission.found_log is None:
        return
    place, log = mission.found_log
    for package, rows in log.rows.items():
        name = f"{mission.name}/{package}"
        live = mission.package(package, titled=False).lane not in SETTLED_LANES
        for row in (row for row in rows if row.is_rejection):
            held = delivery.held_text(stored[name], row) if name in stored else ""
            found = delivery.with_held(mission.trace(row), held)
            yield Rejection(
                name,
                row.id,
                row.time,
                row.judge,
                (row.from_lane, row.to_lane),
                row.ref,
                tuple(delivery.trace_warnings(name, rows, row, found, held)),
                found.text,
                found.source,
                served_instead(row, rows),
                place.description,
                live,
            )
