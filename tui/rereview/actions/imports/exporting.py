"""A review's findings, placed on a version, for writing out."""

from rereview.actions.log.ledger import load
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview_core.checks.weakness import weaknesses
from rereview_core.conversation.threads import thread_of
from rereview_core.imports.exports import Export, Exported


def gather_findings(
    workspace: Workspace, name: str, *, only_open: bool = False, version_label: str | None = None
) -> Export:
    review = load(workspace, name)
    findings = review.open_findings if only_open else list(review.findings.values())
    version = review.version(version_label) if version_label else review.latest_version
    placed = place_findings(workspace, findings, version) if version else {}
    locations = {key: place.location for key, place in placed.items()}
    exported = [
        Exported(
            f, locations.get(f.id), thread_of(review, f), weaknesses(f, version) if version else ()
        )
        for f in findings
    ]
    return Export(review.name, exported)
