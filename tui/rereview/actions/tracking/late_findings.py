"""Where a new finding's lines came from: an earlier round saw them, or a fix wrote them."""

from collections.abc import Sequence

from rereview.actions.review.changes import changes_since_verdict
from rereview.actions.tracking.following import follow, place_findings
from rereview.workspace.context import Workspace
from rereview_core.review.anchors import Anchor, Location
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import last_judged_before
from rereview_core.review.state import Review
from rereview_core.text import listed

_NEARBY_LINES = 2


def late_findings(
    workspace: Workspace, review: Review, version: Version, findings: Sequence[Finding]
) -> dict[str, str]:
    """For each finding raised on `version` at unchanged lines: that, and what was decided there."""
    judged, new = last_judged_before(review, version), _raised_on(version, findings)
    if judged is None or not new:
        return {}
    earlier = [
        finding
        for finding in review.findings.values()
        if finding.raised_on and finding.raised_on.position < version.position
    ]
    placed = place_findings(workspace, earlier, version)
    told = {}
    for finding_id in _unchanged_in(workspace, version, judged, new):
        anchor = new[finding_id]
        there = (f for f in earlier if f.id in placed and _near(placed[f.id].location, anchor))
        decided = "; ".join(f"{f.label} ({f.state}): {f.title}" for f in there)
        said = f"Its lines are unchanged since {judged.label}, which an earlier round saw."
        told[finding_id] = f"{said} Earlier there: {decided}" if decided else said
    return told


def findings_on_fixes(
    workspace: Workspace, review: Review, version: Version, findings: Sequence[Finding]
) -> dict[str, str]:
    """For each finding raised on `version` at lines that a fix wrote: which fix that was."""
    told, new, now = {}, _raised_on(version, findings), version
    while new and (before := last_judged_before(review, now)):
        fixes = [c for c in changes_since_verdict(workspace, review, now) if c.answers]
        for finding_id, anchor in new.items():
            labels = dict.fromkeys(label for c in fixes if c.wrote(anchor) for label in c.answers)
            if labels:
                told[finding_id] = f"The fix for {listed(labels)} wrote its lines, in {now.label}."
        rest = {key: anchor for key, anchor in new.items() if key not in told}
        new, now = _unchanged_in(workspace, now, before, rest), before
    return told


def _raised_on(version: Version, findings: Sequence[Finding]) -> dict[str, Anchor]:
    return {
        f.id: f.anchor for f in findings if f.anchor and f.raised_on == f.anchored_on == version
    }


def _unchanged_in(
    workspace: Workspace, version: Version, earlier: Version, anchors: dict[str, Anchor]
) -> dict[str, Anchor]:
    """Those that the earlier version has too, as it numbers them."""
    then = follow(workspace, version.work.head, earlier.work.head, list(anchors.values()))
    found = zip(anchors, (placed.location for placed in then), strict=True)
    return {key: at.anchor for key, at in found if at.status in ("same", "moved")}


def _near(location: Location, anchor: Anchor) -> bool:
    path, first, last = location.anchor
    close = first - _NEARBY_LINES <= anchor.last and anchor.first <= last + _NEARBY_LINES
    return location.status != "gone" and path == anchor.path and close
