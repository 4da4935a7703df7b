"""What the decision panel reads and records."""

import re
from collections.abc import Sequence

from rereview.actions.checks.changed_tests import changed_tests
from rereview.actions.review.changes import changes_between
from rereview.actions.review.offers import hunk_offer, offers_for
from rereview.workspace.context import Workspace
from rereview_core.desk.decision import Item, items_for
from rereview_core.review.changes import Change
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import last_judged_before
from rereview_core.review.state import Review


def evidence_for(
    workspace: Workspace, review: Review, version: Version, findings: Sequence[Finding]
) -> list[Item]:
    offered = ((f, offers_for(workspace, review, version, f)) for f in findings)
    tests = changed_tests(workspace, review, version)
    return [item for finding, offers in offered for item in items_for(finding, offers, tests)]


def hunks_of(workspace: Workspace, review: Review, version: Version) -> list[Change]:
    """Since the last verdict; before any, all of the work."""
    return changes_between(workspace, last_judged_before(review, version), version)[1]


def picked_hunk(workspace: Workspace, review: Review, version: Version, hunk: Change) -> Item:
    return Item("", hunk_offer(workspace, last_judged_before(review, version), version, hunk))


def in_version(version: Version, ref: str) -> str:
    """`HEAD` is that of the checkout which the work came from, wherever the app was started."""
    work = version.work
    tip = work.head if work.source == "commit" else f"{work.head}^"
    return re.sub(r"^(HEAD|@)(?=$|[~^])", tip, ref)
