"""What a face shows of findings beyond the log: where their code is, and how new that is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview.actions.log.withheld import withheld_parts
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview_core.errors import Unavailable
from rereview_core.review.anchors import Placed
from rereview_core.review.model import Finding, Version
from rereview_core.review.provenance import version_doubts
from rereview_core.review.state import Review


class Locations(NamedTuple):
    # Both go by finding id.
    placed: dict[str, Placed]
    late: dict[str, str]
    # Why some are missing, or the version is in doubt.
    # The log can still be read when git has lost a commit.
    problems: list[str]
    # By finding id: which earlier fix wrote its lines.
    on_fixes: Mapping[str, str] = {}

    def remarks(self, finding: Finding) -> list[str]:
        """Where the lines of a new finding came from."""
        return [told[finding.id] for told in (self.on_fixes, self.late) if finding.id in told]


def locate_findings(
    workspace: Workspace, review: Review, version: Version | None, findings: Sequence[Finding]
) -> Locations:
    # It brings in all that reads diffs, which most commands that name `Locations` never need.
    from rereview.actions.tracking.late_findings import findings_on_fixes, late_findings

    found = Locations(
        {}, {}, [*version_doubts(review, version), *withheld_parts(workspace, review)]
    )
    if version is None:
        return found
    try:
        found.placed.update(place_findings(workspace, findings, version))
        found.late.update(late_findings(workspace, review, version, findings))
        found = found._replace(on_fixes=findings_on_fixes(workspace, review, version, findings))
    except Unavailable as error:
        found.problems.append(f"Findings cannot be followed to {version.label}: {error.message}")
    return found
