"""Checking, for every rejection there is, that its feedback could reach the worker."""

from rereview.actions.handoff.warnings import faulty_records
from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.workspace.context import Workspace
from rereview_core.handoff.audit import Audit, own_rejections
from rereview_core.names import split_package_name


def audit(workspace: Workspace) -> Audit:
    """By review, and each one's oldest first."""
    found, mirrored = Audit([], []), []
    for summary in workspace.store.summaries():
        if not summary.records and not split_package_name(summary.name):
            continue
        review = load(workspace, summary.name)
        if review.mirrored:
            mirrored.append(review)
        else:
            faults = {cycle.id: fault for cycle, _, fault in faulty_records(workspace, review)}
            found.rejections.extend(own_rejections(review, faults))
    if theirs := source_of(workspace, *mirrored).audit(mirrored):
        found = Audit(found.rejections + theirs.rejections, theirs.problems)
    found.rejections.sort(key=lambda rejection: (rejection.review, rejection.time))
    return found
