"""What a face shows of findings beyond the log: where their code is, and how new that is."""

from collections.abc import Sequence

from rereview.actions.creep import creep_of
from rereview.actions.placing import place_findings
from rereview.actions.withheld import withheld_parts
from rereview.workspace.context import Workspace
from rereview_core.anchors import Placed
from rereview_core.errors import Unavailable
from rereview_core.model import Finding, Version
from rereview_core.review import Review
from rereview_core.tuples import NamedTuple


class Whereabouts(NamedTuple):
    # Both go by finding id.
    placed: dict[str, Placed]
    creep: dict[str, str]
    # Why some are missing. The log can still be read when git has lost a commit.
    problems: list[str]


def whereabouts(
    workspace: Workspace, review: Review, version: Version | None, findings: Sequence[Finding]
) -> Whereabouts:
    found = Whereabouts({}, {}, withheld_parts(workspace, review))
    if version is None:
        return found
    try:
        found.placed.update(place_findings(workspace, findings, version))
        found.creep.update(creep_of(workspace, review, version, findings))
    except Unavailable as error:
        found.problems.append(f"Findings cannot be followed to {version.label}: {error.message}")
    return found
