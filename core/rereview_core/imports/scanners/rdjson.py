"""reviewdog's diagnostic format: one object (rdjson), or one diagnostic a line (rdjsonl)."""

from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, anchor_at
from rereview_core.imports.scanners.scans import did_not_run, scan_result
from rereview_core.text import fenced

_NUMBERED_LEVELS = {"1": "error", "2": "warning", "3": "info"}
_KEYS = ("message", "location", "severity", "source", "code", "suggestions", "original_output")
_NO_LEVEL = ("", "0", "unknown_severity")


def matches(nodes: list[Node]) -> bool:
    return any(_is_result(node) or _is_diagnostic(node) for node in nodes[:1])


def _is_result(node: Node) -> bool:
    # Protobuf's JSON leaves an empty list out, so a clean scan may hold only its source.
    return "diagnostics" in node or (
        isinstance(node.value("source"), Node) and not ("message" in node or "findings" in node)
    )


def _is_diagnostic(node: Node) -> bool:
    place = node.value("location")
    return "message" in node and isinstance(place, Node) and "path" in place


def read(nodes: list[Node]) -> Reading:
    if not any(nodes):
        raise did_not_run("it names no tool and has no diagnostics list")
    candidates, tools = [], []
    for node in nodes:
        tools.append(node.node("source").text("name"))
        for diagnostic in node.nodes("diagnostics") if _is_result(node) else [node]:
            candidates.append(_candidate(diagnostic, _level(diagnostic) or _level(node)))
    return Reading(candidates, True, tuple(dict.fromkeys(filter(None, tools))))


def _level(node: Node) -> str:
    level = node.text("severity").lower()
    return "" if level in _NO_LEVEL else _NUMBERED_LEVELS.get(level, level)


def _candidate(diagnostic: Node, level: str) -> Candidate:
    message = diagnostic.text("message") or diagnostic.text("original_output")
    if not message.strip():
        raise diagnostic.wrong("message", "given")
    location, code = diagnostic.node("location"), diagnostic.node("code")
    start, end = location.node("range").node("start"), location.node("range").node("end")
    # With columns the end is exclusive, so column 1 leaves its line out.
    last = end.number("line") - (end.number("column") == 1)
    anchor = anchor_at(location.text("path"), start.number("line"), last)
    texts = [suggestion.text("text") for suggestion in diagnostic.nodes("suggestions")]
    more = [f"Suggested:\n{fenced(text)}" for text in texts if text.strip()] + [code.text("url")]
    more.append(diagnostic.others(*_KEYS))
    details = "\n".join(filter(None, more))
    return scan_result(code.text("value"), message, level, anchor, diagnostic.line, details)
