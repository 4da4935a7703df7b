"""All that `show` tells of a review: its log, and what git adds to that."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.diffs.comparing import only_named
from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.actions.review.changes import changes_since_verdict
from rereview.actions.tracking.locations import Locations, locate_findings
from rereview.workspace.context import Workspace
from rereview_core.checks.report import ChangedTest
from rereview_core.errors import Unavailable
from rereview_core.review.changes import Change
from rereview_core.review.left_out import Entry
from rereview_core.review.state import Review
from rereview_core.review.summary import Summary


class Report(NamedTuple):
    review: Review
    found: Locations
    # The latest version's hunks since the verdict before it.
    changes: list[Change]
    changed_tests: list[ChangedTest]
    # The latest version's files that only name their contents.
    only_named: list[Entry]


def report_on(workspace: Workspace, name: str) -> Report:
    """Whatever git has lost, the log is still told, and `found.problems` says what is missing."""
    review = load(workspace, name)
    version = review.latest_version
    found = locate_findings(workspace, review, version, list(review.findings.values()))
    report = Report(review, found, [], [], [])
    try:
        if version:
            report.changes.extend(changes_since_verdict(workspace, review, version))
        if version and report.changes:
            report.changed_tests.extend(changed_tests(workspace, review, version))
    except Unavailable as error:
        found.problems.append(f"The changes since the last verdict are unknown: {error.message}")
    else:
        with suppress(Unavailable):  # With its commits gone, there is no diff to be misled by.
            report.only_named.extend(only_named(workspace, version) if version else ())
    return report


def with_versions(workspace: Workspace, summaries: Sequence[Summary]) -> list[Summary]:
    """The board goes without the versions of another tool's reviews, since only git knows them."""
    labels = source_of(workspace).version_labels()
    return [one._replace(version=labels.get(one.name, one.version)) for one in summaries]
