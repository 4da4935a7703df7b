"""What the desk shows of a review at once: its state, and a diff."""

from typing import NamedTuple

from rereview.actions.diffs.comparing import Commit, Comparison, compare
from rereview.actions.diffs.reading import read_for_review
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.review.scope import with_out_of_scope
from rereview.workspace.context import Workspace
from rereview_core.diffs.model import Diff
from rereview_core.errors import Unavailable
from rereview_core.handoff.delivery import standing_warnings
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.fold import as_of
from rereview_core.review.model import Version
from rereview_core.review.rounds import last_judged_before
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
