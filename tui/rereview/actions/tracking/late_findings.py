"""Noticing new findings on code that an earlier round has already seen."""

from collections.abc import Sequence

from rereview.actions.tracking.following import follow, place_findings
from rereview.workspace.context import Workspace
from rereview_core.review.anchors import Anchor, Location
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import last_judged_before
from rereview_core.review.state import Review

_NEARBY_LINES = 2


def late_findings(
    workspace: Workspace, review: Review, version: Version, findings: Sequence[Finding]
) -> dict[str, str]:
    """For each finding raised on `version` at unchanged lines: that, and what was decided there."""
    judged = last_judged_before(review, version)
    new = {f.id: f.anchor for f in findings if f.anchor and f.raised_on == f.anchored_on == version}
    if judged is None or not new:
        return {}
    then = follow(workspace, version.work.head, judged.work.head, list(new.values()))
    earlier = [
        finding
        for finding in review.findings.values()
        if finding.raised_on and finding.raised_on.position < version.position
    ]
    placed = place_findings(workspace, earlier, version)
    told = {}
    for (finding_id, anchor), (location, _) in zip(new.items(), then, strict=True):
        if location.status in ("same", "moved"):
            there = (f for f in earlier if f.id in placed and _near(placed[f.id].location, anchor))
            decided = "; ".join(f"{f.label} ({f.state}): {f.title}" for f in there)
            said = f"Its lines are unchanged since {judged.label}, which an earlier round saw."
            told[finding_id] = f"{said} Earlier there: {decided}" if decided else said
    return told


def _near(location: Location, anchor: Anchor) -> bool:
    path, first, last = location.anchor
    close = first - _NEARBY_LINES <= anchor.last and anchor.first <= last + _NEARBY_LINES
    return location.status != "gone" and path == anchor.path and close
