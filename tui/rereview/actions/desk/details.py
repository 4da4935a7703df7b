"""What git tells the desk of a version, a moment after its diff is on show.

What only that reading needs is imported on its thread.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rereview.actions.log.refused import sync_obstacles
from rereview.actions.log.withheld import require_files
from rereview.actions.tracking.locations import Locations, locate_findings
from rereview.workspace.context import Workspace
from rereview_core.checks.report import ChangedTest
from rereview_core.errors import Unavailable
from rereview_core.review.changes import Change
from rereview_core.review.model import Version
from rereview_core.review.rounds import awaiting_decision, last_judged_before
from rereview_core.review.state import Review


class Details(NamedTuple):
    """What takes git some time to tell about a version."""

    found: Locations
    # For closed findings that await a decision, by id: why the closure may no longer hold.
    doubts: dict[str, str]
    notices: list[str]
    # The hunks since the last verdict, and the edits to tests among them.
    changes: Sequence[Change] = ()
    tests: Sequence[ChangedTest] = ()
    # The ids of the findings whose code has changed. None: that is not known.
    touched: Collection[str] | None = None


def read_details(workspace: Workspace, review: Review, version: Version) -> Details:
    from rereview.actions.checks.changed_tests import changed_tests
    from rereview.actions.checks.rechecking import recheck
    from rereview.actions.review.changes import changes_since_verdict
    from rereview.actions.versions.taking import version_notices

    found = locate_findings(workspace, review, version, list(review.findings.values()))
    doubts, notices = {}, list(found.problems)
    try:
        notices += [obstacle.message for obstacle in sync_obstacles(workspace, review)]
        require_files(workspace, version)
        notices += version_notices(workspace, version)
        for finding in awaiting_decision(review, version):
            grounds = (
                None if finding.open else recheck(workspace, version, finding, None, review.brief)
            )
            if grounds and grounds.doubt:
                doubts[finding.id] = grounds.doubt
        changes = changes_since_verdict(workspace, review, version)
        tests = changed_tests(workspace, review, version)
    except Unavailable as error:
        return Details(found, doubts, notices or [error.message])
    if last_judged_before(review, version):
        touched = {review.finding(label).id for change in changes for label in change.answers}
    else:
        moved = ("same", "moved")
        touched = {key for key, at in found.placed.items() if at.location.status not in moved}
    return Details(found, doubts, notices, changes, tests, touched)
