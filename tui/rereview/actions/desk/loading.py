"""What the desk shows of a review: at once from the log, and a moment later from git.

What the first frame does not need is imported where it is used.
"""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from rereview.actions.diffs.commits import Commit
from rereview.actions.diffs.comparing import Comparison, compare
from rereview.actions.diffs.reading import read_for_review
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.log.refused import sync_obstacles
from rereview.actions.log.withheld import require_files
from rereview.actions.review.scope import with_out_of_scope
from rereview.actions.tracking.locations import Locations, locate_findings
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Activity
from rereview_core.checks.report import ChangedTest
from rereview_core.diffs.model import Diff
from rereview_core.errors import Unavailable
from rereview_core.handoff.delivery import standing_warnings
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.fold import as_of
from rereview_core.review.changes import Change
from rereview_core.review.model import Version
from rereview_core.review.rounds import awaiting_decision, last_judged_before
from rereview_core.review.state import Review


class VersionRange(NamedTuple):
    """The versions on show. With no `since`, the whole of `version`."""

    version: Version
    since: Version | None
    # One of the version's commits, in place of all that.
    commit: Commit | None = None


class Shown(NamedTuple):
    compared: VersionRange
    comparison: Comparison
    diff: Diff


class Overview(NamedTuple):
    """All that the first frame needs."""

    review: Review
    warnings: list[FallThrough]
    shown: Shown | None = None
    # Why there is no diff, although there is a version.
    problem: str = ""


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


class LiveState(NamedTuple):
    """What can change without an event."""

    unsubmitted: bool
    warnings: list[FallThrough]
    actor: str
    # What a loop in another process is doing.
    loop: str
    # The branch that the approved version has been merged into.
    merged: str | None
    # What its agent is doing, or how that or a loop ended.
    activity: Activity | None


def second_look(review: Review, version: Version) -> VersionRange:
    """What changed since the last verdict; before any verdict, the whole change."""
    return VersionRange(version, last_judged_before(review, version))


def read_state(workspace: Workspace, name: str, at_event: str | None = None) -> Overview:
    review = load(workspace, name)
    if at_event is None:
        return Overview(review, warnings_for(workspace, review))
    past = as_of(review, at_event)
    return Overview(past, standing_warnings(past))


def first_overview(
    workspace: Workspace, name: str, ignore_whitespace: bool, at_event: str | None = None
) -> Overview:
    overview = read_state(workspace, name, at_event)
    if (version := overview.review.latest_version) is None:
        return overview
    try:
        shown = show_range(workspace, second_look(overview.review, version), ignore_whitespace)
    except Unavailable as error:
        return overview._replace(problem=error.message)
    return overview._replace(shown=shown)


def show_range(workspace: Workspace, compared: VersionRange, ignore_whitespace: bool) -> Shown:
    version, since, commit = compared
    old, new = since and with_out_of_scope(workspace, since), with_out_of_scope(workspace, version)
    comparison = commit.comparison if commit else compare(workspace, old, new)
    return Shown(compared, comparison, diff_of(workspace, version, comparison, ignore_whitespace))


def diff_of(
    workspace: Workspace, version: Version, comparison: Comparison, ignore_whitespace: bool
) -> Diff:
    return read_for_review(
        workspace, comparison.old, comparison.new, version.work.base, ignore_whitespace
    )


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


class WorkWatch:
    """Tells whether a review's working tree holds something that its latest version does not."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stamp: object = None
        self._tree = ""

    def live_state(self, review: Review) -> LiveState:
        from rereview.actions.agents.runs import activity_of
        from rereview.actions.loop.progress import loop_progress
        from rereview.actions.versions.merging import merged_into

        workspace = self._workspace
        unsubmitted = not review.mirrored and self._has_unsubmitted_work(review)
        progress = loop_progress(workspace, review)
        loop = f"A loop is running: {progress.describe()}." if progress else ""
        merged = merged_into(workspace, review)
        warnings = warnings_for(workspace, review)
        activity = None if loop else activity_of(workspace, review.name, review.events[-1].time)
        return LiveState(
            unsubmitted and not merged, warnings, workspace.actor, loop, merged, activity
        )

    def _has_unsubmitted_work(self, review: Review) -> bool:
        from rereview.actions.versions.taking import workspace_of
        from rereview.workspace.git.checkout import read_checkout, take_snapshot

        there = workspace_of(self._workspace, review)
        if there is None:
            return False
        checkout = read_checkout(there.repository)
        # A snapshot reads every changed file, so it is taken again only after one was touched.
        stamp = (checkout, [_stamp(there, path) for path in checkout.dirty])
        if stamp != self._stamp:
            self._tree, self._stamp = take_snapshot(there.repository, checkout).tree, stamp
        latest = review.latest_version
        return self._tree != (latest.work.tree if latest else there.git.tree(review.base))


def _stamp(workspace: Workspace, path: str) -> tuple[int, int] | None:
    try:
        facts = os.lstat(workspace.root / path)
    except OSError:
        return None
    return facts.st_ctime_ns, facts.st_size
