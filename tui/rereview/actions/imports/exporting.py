"""A review's findings, placed on a version, for writing out."""

from rereview.actions.log.ledger import load
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview_core.imports.exports import Export


def gather_findings(
    workspace: Workspace, name: str, *, only_open: bool = False, version_label: str | None = None
) -> Export:
    review = load(workspace, name)
    findings = review.open_findings if only_open else list(review.findings.values())
    version = review.version(version_label) if version_label else review.latest_version
    placed = place_findings(workspace, findings, version) if version else {}
    locations = {key: place.location for key, place in placed.items()}
    return Export(review.name, [(finding, locations.get(finding.id)) for finding in findings])
