"""Findings written out as Markdown, JSON or SARIF. Each can be imported again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from rereview_core.canonical import Json
from rereview_core.imports.sarif import PROPERTY
from rereview_core.json_codec import format_large_json
from rereview_core.review.anchors import Location
from rereview_core.review.model import Finding
from rereview_core.review.transitions import DECLINING
from rereview_core.text import counted, encode_source, fenced, visible, visible_line

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"blocker": "error", "major": "error", "minor": "warning", "note": "note"}


class Export(NamedTuple):
    review: str
    # Each finding, with where it is in the latest version.
    findings: Sequence[tuple[Finding, Location | None]]


def as_json(export: Export) -> Json:
    return {"review": export.review, "findings": [_entry(*pair) for pair in export.findings]}


def _entry(finding: Finding, location: Location | None) -> Json:
    place = None
    if location:
        anchor, has_lines = location.anchor, location.status != "gone" and location.anchor.first
        place = {
            "path": anchor.path,
            "line": anchor.first if has_lines else None,
            "end_line": anchor.last if has_lines else None,
            "status": location.status,
        }
    return {
        "label": finding.label,
        "title": finding.title,
        "body": finding.body,
        "severity": finding.severity,
        "open": finding.open,
        "state": _state(finding),
        "location": place,
        "repro": finding.repro,
    }


def _state(finding: Finding) -> str:
    return finding.closing.transition if finding.closing else "open"


def as_sarif(export: Export) -> Json:
    results = [_result(*pair) for pair in export.findings]
    run = {"tool": {"driver": {"name": PROPERTY}}, "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, location: Location | None) -> Json:
    rule = finding.origin.get("rule")
    ours = {"label": finding.label, "severity": finding.severity, "state": _state(finding)}
    result: Json = {
        "ruleId": rule if isinstance(rule, str) and rule else "finding",
        "level": _LEVELS[finding.severity],
        "message": {"text": f"{finding.title}\n\n{finding.body}".strip()},
        "partialFingerprints": {f"{PROPERTY}/v1": finding.id},
        "properties": {PROPERTY: ours},
    }
    if location:
        anchor = location.anchor
        physical: Json = {"artifactLocation": {"uri": quote(encode_source(anchor.path))}}
        if anchor.first and location.status != "gone":
            physical["region"] = {"startLine": anchor.first, "endLine": anchor.last}
        result["locations"] = [{"physicalLocation": physical}]
    if (closing := finding.closing) and closing.transition in DECLINING:
        reason = {"kind": "external", "status": "accepted", "justification": closing.note}
        result["suppressions"] = [reason]
    elif closing:
        result |= {"kind": "pass", "level": "none"}
    return result


def as_markdown(export: Export) -> str:
    still_open = sum(finding.open for finding, _ in export.findings)
    tally = counted(still_open, "finding") + " open." if still_open else "No open findings."
    sections = [_section(*pair) for pair in export.findings]
    return visible("\n\n".join([f"# Review of {export.review}", tally, *sections])) + "\n"


def _section(finding: Finding, location: Location | None) -> str:
    facts = []
    if closing := finding.closing:
        note = f": {visible_line(closing.note)}" if closing.note else ""
        facts.append(f"- Status: closed ({closing.transition} by {closing.assessor}{note})")
    if location and location.status == "gone":
        facts.append(f"- Location: `{visible_line(location.anchor.path)}` (its code is gone)")
    elif location:
        facts.append(f"- Location: `{visible_line(str(location.anchor))}`")
    parts = [f"## {finding.label} ({finding.severity}): {visible_line(finding.title)}"]
    parts.append("\n".join(facts))
    # Quoted, so that headings and open fences in a body cannot pass for other findings.
    parts.append("\n".join(f"> {line}".rstrip() for line in finding.body.strip().splitlines()))
    if finding.repro:
        parts.append(f"Reproduce with:\n{fenced(finding.repro, 'sh')}")
    return "\n\n".join(filter(None, parts))


def _dumped(build: Callable[[Export], Json]) -> Callable[[Export], str]:
    return lambda export: format_large_json(build(export)) + "\n"


WRITERS: dict[str, Callable[[Export], str]] = {
    "markdown": as_markdown,
    "json": _dumped(as_json),
    "sarif": _dumped(as_sarif),
}
