"""Our own JSON: what `finding export` and `show --json` print, and the simplest to write."""

from __future__ import annotations

from rereview_core.anchors import Anchor
from rereview_core.imports import cues
from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, anchor_at, title_of
from rereview_core.imports.places import place_in
from rereview_core.imports.scans import LEVELS
from rereview_core.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.text import listed


def matches(nodes: list[Node]) -> bool:
    return all("findings" in node or "title" in node for node in nodes[:1])


def read(nodes: list[Node]) -> Reading:
    entries = [
        e for node in nodes for e in (node.nodes("findings") if "findings" in node else [node])
    ]
    wanted = [entry for entry in entries if entry.text("open").lower() != "false"]
    closed = ("closed",) * (len(entries) - len(wanted))
    return Reading([_candidate(entry) for entry in wanted], left_out=closed)


def _candidate(entry: Node) -> Candidate:
    said, body = entry.text("title").strip(), entry.text("body").strip()
    if not said:
        raise entry.wrong("title", "given")
    title = title_of(said)
    if title != " ".join(said.split()):
        body = f"{said}\n\n{body}".strip()
    return Candidate(title, body, _severity(entry), _anchor(entry), entry.line, entry.text("repro"))


def _severity(entry: Node) -> str:
    word = entry.text("severity").strip().lower() or DEFAULT_SEVERITY
    if severity := word if word in SEVERITIES else LEVELS.get(word) or cues.severity_in(word):
        return severity
    raise entry.wrong("severity", listed(SEVERITIES, "or"))


def _anchor(entry: Node) -> Anchor | None:
    if isinstance(said := entry.value("location") or entry.value("at"), str):
        path, _, lines = said.rpartition(":")
        first, _, last = lines.partition("-")
        if path and first.isdecimal():
            numbers = Node({"line": first, "end_line": last or None}, entry.line)
            return anchor_at(path, numbers.number("line"), numbers.number("end_line"))
        return place_in(said) or anchor_at(said)
    place = entry.node("location") or entry
    path = place.text("path") or place.text("file")
    return anchor_at(path, place.number("line"), place.number("end_line"))
