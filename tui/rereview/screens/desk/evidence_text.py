"""A finding's evidence in full: cited lines, hunks, and what commands printed."""

from textual.content import Content

from rereview.widgets.base.safe import block, diff_lines, line, stacked
from rereview.workspace.context import Workspace
from rereview_core.checks.statuses import STATUSES
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.text import decode_source


def evidence_text(workspace: Workspace, finding: Finding, version: Version | None) -> Content:
    """Newest first. Reads the store, so call it off the UI thread."""
    parts = (
        [
            stacked(
                [
                    line(f"{version.label}: {result.status}, by a check", "bold $text-primary"),
                    line(f"$ {result.command}", "bold"),
                    block(result.why or STATUSES[result.status]),
                    _captured(workspace, result.as_evidence(version)),
                ]
            )
            for result in finding.results_on(version)
        ]
        if version
        else []
    )
    for assessment in reversed(finding.assessments):
        heading = f"{assessment.version.label}: {assessment.transition}, by {assessment.assessor}"
        rows = [
            line(heading, "bold $text-primary"),
            *([block(assessment.note)] * bool(assessment.note)),
        ]
        for item in assessment.evidence:
            rows += [line(item.describe(), "bold"), _captured(workspace, item)]
        parts.append(stacked(rows))
    return stacked(parts, gap=1) if parts else Content("It has not been assessed yet.")


def _captured(workspace: Workspace, item: Evidence) -> Content:
    if not item.output:
        return diff_lines(item.text.split("\n")) if item.kind == "commit" else block(item.text)
    output = workspace.store.blob(item.output)
    if not output:
        return line("(withheld or removed)" if output is None else "(no output)", "$text-muted")
    return block(decode_source(output).rstrip())
