"""What the desk shows of a review: at once from the log, and a moment later from git.

What the first frame does not need is imported where it is used.
"""

import os

from rereview.actions.comparing import Comparison, compare
from rereview.actions.ledger import load
from rereview.actions.warnings import warnings_for
from rereview.actions.whereabouts import Whereabouts, whereabouts
from rereview.actions.withheld import require_files, sync_obstacles
from rereview.workspace.context import Workspace
from rereview.workspace.diffs import read_diff
from rereview_core.delivery import standing_warnings
from rereview_core.diffs.model import Diff
from rereview_core.errors import Unavailable
from rereview_core.fallthrough import FallThrough
from rereview_core.fold import as_of
from rereview_core.mirrored import is_work_package
from rereview_core.model import Version
from rereview_core.review import Review
from rereview_core.rounds import awaiting_decision, last_judged_before
from rereview_core.tuples import NamedTuple


class Span(NamedTuple):
    """The versions on show. With no `since`, the whole of `version`."""

    version: Version
    since: Version | None


class Shown(NamedTuple):
    span: Span
    comparison: Comparison
    diff: Diff


class Glance(NamedTuple):
    """All that the first frame needs."""

    review: Review
    warnings: list[FallThrough]
    shown: Shown | None = None
    # Why there is no diff, although there is a version.
    problem: str = ""


class Study(NamedTuple):
    """What takes git some time to tell about a version."""

    found: Whereabouts
    # For closed findings that await a decision, by id: why the closure may no longer hold.
    doubts: dict[str, str]
    notices: list[str]


class Surroundings(NamedTuple):
    """What can change without an event."""

    unsubmitted: bool
    warnings: list[FallThrough]
    actor: str
    # What a loop in another process is doing.
    loop: str


def second_look(review: Review, version: Version) -> Span:
    """What changed since the last verdict; before any verdict, the whole change."""
    return Span(version, last_judged_before(review, version))


def read_state(workspace: Workspace, name: str, at_event: str | None = None) -> Glance:
    review = load(workspace, name)
    if at_event is None:
        return Glance(review, warnings_for(workspace, review))
    past = as_of(review, at_event)
    return Glance(past, standing_warnings(past))


def first_glance(
    workspace: Workspace, name: str, ignore_whitespace: bool, at_event: str | None = None
) -> Glance:
    glance = read_state(workspace, name, at_event)
    if (version := glance.review.latest_version) is None:
        return glance
    try:
        shown = show_span(workspace, second_look(glance.review, version), ignore_whitespace)
    except Unavailable as error:
        return glance._replace(problem=error.message)
    return glance._replace(shown=shown)


def show_span(workspace: Workspace, span: Span, ignore_whitespace: bool) -> Shown:
    comparison = compare(workspace, span.since, span.version)
    return Shown(span, comparison, diff_of(workspace, comparison, ignore_whitespace))


def diff_of(workspace: Workspace, comparison: Comparison, ignore_whitespace: bool) -> Diff:
    return read_diff(
        workspace.git, comparison.old, comparison.new, ignore_whitespace=ignore_whitespace
    )


def study(workspace: Workspace, review: Review, version: Version) -> Study:
    from rereview.actions.grounds import recheck
    from rereview.actions.submitting import version_notices

    found = whereabouts(workspace, review, version, list(review.findings.values()))
    doubts, notices = {}, list(found.problems)
    try:
        notices += [obstacle.message for obstacle in sync_obstacles(workspace, review)]
        require_files(workspace, version)
        notices += version_notices(workspace, version)
        for finding in awaiting_decision(review, version):
            if not finding.open and (doubt := recheck(workspace, version, finding, None).doubt):
                doubts[finding.id] = doubt
    except Unavailable as error:
        notices = notices or [error.message]
    return Study(found, doubts, notices)


def seen_files(workspace: Workspace, review: Review) -> set[str]:
    return set(workspace.shelf("seen").get(review.id))


def mark_seen(workspace: Workspace, review: Review, key: str, seen: bool) -> None:
    keys = seen_files(workspace, review) - {key} | ({key} if seen else set())
    workspace.shelf("seen").put(review.id, dict.fromkeys(keys, True))


class WorkWatch:
    """Tells whether a review's working tree holds something that its latest version does not."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stamp: object = None
        self._tree = ""

    def surroundings(self, review: Review) -> Surroundings:
        from rereview.actions.loop.progress import loop_progress

        workspace = self._workspace
        unsubmitted = not is_work_package(review) and self._has_unsubmitted_work(review)
        progress = loop_progress(workspace, review)
        loop = f"A loop is running: {progress.describe()}." if progress else ""
        return Surroundings(unsubmitted, warnings_for(workspace, review), workspace.actor, loop)

    def _has_unsubmitted_work(self, review: Review) -> bool:
        from rereview.actions.submitting import workspace_of
        from rereview.workspace.checkout import read_checkout, take_snapshot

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
