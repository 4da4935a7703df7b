"""Findings written out as Markdown, JSON or SARIF. Each can be imported again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from rereview_core.canonical import Json
from rereview_core.conversation.threads import Message
from rereview_core.imports.scanners.sarif import PROPERTY
from rereview_core.json_codec import format_large_json
from rereview_core.review.anchors import Anchor, Location
from rereview_core.review.model import Finding
from rereview_core.review.transitions import DECLINING
from rereview_core.text import counted, encode_source, fenced, visible, visible_line

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"blocker": "error", "major": "error", "minor": "warning", "note": "note"}


class Exported(NamedTuple):
    finding: Finding
    # Where it is in the version that is exported.
    location: Location | None
    thread: Sequence[Message] = ()
    # Why the evidence that closed it is weak.
    weaknesses: Sequence[str] = ()


class Export(NamedTuple):
    review: str
    findings: Sequence[Exported]


def as_json(export: Export) -> Json:
    return {"review": export.review, "findings": [*map(_entry, export.findings)]}


def _entry(one: Exported) -> Json:
    finding, location = one[:2]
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
        "also": [
            {"path": p.path, "line": p.first or None, "end_line": p.last or None}
            for p in finding.also
        ],
        **_said(one),
    }


def _said(one: Exported) -> Json:
    return {
        "kind": one.finding.kind,
        "about": str(one.finding.about) if one.finding.about else None,
        "thread": [{"actor": m.actor, "act": m.act, "text": m.text} for m in one.thread],
        "weak_evidence": list(one.weaknesses),
    }


def _state(finding: Finding) -> str:
    return finding.closing.transition if finding.closing else "open"


def as_sarif(export: Export) -> Json:
    results = [*map(_result, export.findings)]
    run = {"tool": {"driver": {"name": PROPERTY}}, "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(one: Exported) -> Json:
    finding, location = one[:2]
    rule = finding.origin.get("rule")
    ours: Json = {"label": finding.label, "severity": finding.severity, "state": _state(finding)}
    ours |= _said(one) | ({} if location else {"placed": False})
    result: Json = {
        "ruleId": rule if isinstance(rule, str) and rule else "finding",
        "level": _LEVELS[finding.severity],
        "message": {"text": f"{finding.title}\n\n{finding.body}".strip()},
        "partialFingerprints": {f"{PROPERTY}/v1": finding.id},
        "properties": {PROPERTY: ours},
    }
    # GitHub refuses a result with no location, so the repository's top folder stands in.
    anchor = location.anchor if location else Anchor(".", 1, 1)
    result["locations"] = [
        _location(Anchor(anchor.path) if location and location.status == "gone" else anchor)
    ]
    if finding.also:
        result["relatedLocations"] = [
            _location(place) | {"id": at} for at, place in enumerate(finding.also, 1)
        ]
    if (closing := finding.closing) and closing.transition in DECLINING:
        reason = {"kind": "external", "status": "accepted", "justification": closing.note}
        result["suppressions"] = [reason]
    elif closing:
        result |= {"kind": "pass", "level": "none"}
    return result


def _location(anchor: Anchor) -> Json:
    physical: Json = {"artifactLocation": {"uri": quote(encode_source(anchor.path))}}
    if anchor.first:
        physical["region"] = {"startLine": anchor.first, "endLine": anchor.last}
    return {"physicalLocation": physical}


def as_markdown(export: Export) -> str:
    still_open = sum(one.finding.open for one in export.findings)
    tally = counted(still_open, "finding") + " open." if still_open else "No open findings."
    sections = [*map(_section, export.findings)]
    return visible("\n\n".join([f"# Review of {export.review}", tally, *sections])) + "\n"


def _section(one: Exported) -> str:
    finding, location = one[:2]
    facts = []
    if closing := finding.closing:
        note = f": {visible_line(closing.note)}" if closing.note else ""
        facts.append(f"- Status: closed ({closing.transition} by {closing.assessor}{note})")
    if location and location.status == "gone":
        facts.append(f"- Location: `{visible_line(location.anchor.path)}` (its code is gone)")
    elif location:
        facts.append(f"- Location: `{visible_line(str(location.anchor))}`")
    facts += [f"- Also at: `{visible_line(str(place))}`" for place in finding.also]
    facts += [f"- About: {visible_line(str(finding.about))}"] if finding.about else []
    facts += [f"- Weak evidence: {visible_line(why)}" for why in one.weaknesses]
    parts = [f"## {finding.label} ({finding.weight}): {visible_line(finding.title)}"]
    parts.append("\n".join(facts))
    parts.append(_quoted(finding.body))
    if finding.repro:
        parts.append(f"Reproduce with:\n{fenced(finding.repro, 'sh')}")
    parts += [f"{visible_line(m.actor)} ({m.act}):\n{_quoted(m.text)}" for m in one.thread]
    return "\n\n".join(filter(None, parts))


def _quoted(text: str) -> str:
    """So that headings and open fences in it cannot pass for other findings."""
    return "\n".join(f"> {line}".rstrip() for line in text.strip().splitlines())


def _dumped(build: Callable[[Export], Json]) -> Callable[[Export], str]:
    return lambda export: format_large_json(build(export)) + "\n"


WRITERS: dict[str, Callable[[Export], str]] = {
    "markdown": as_markdown,
    "json": _dumped(as_json),
    "sarif": _dumped(as_sarif),
}
