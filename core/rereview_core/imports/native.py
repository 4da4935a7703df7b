"""Our own exports. The JSON, which `show --json` prints too, is the simplest format to write."""

import re

from rereview_core.imports import cues
from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, anchor_at, title_of
from rereview_core.imports.scans import LEVELS
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.text import listed

_EXPORT = re.compile(r"# Review of \S+\n\n(?:No open findings|[\d,]+ findings? open)\.$", re.M)
_HEADING = re.compile(rf"## F\S+ \(({'|'.join(SEVERITIES)})\): (\S.*)")
_LOCATION = re.compile(r"- Location: `(.+)`")


def matches_markdown(text: str) -> bool:
    """An export that was added to since is read as any other Markdown."""
    headings = (line for line in text.split("\n")[1:] if line.startswith("#"))
    return bool(_EXPORT.match(text)) and all(map(_HEADING.match, headings))


def read_markdown(text: str) -> Reading:
    lines = text.split("\n")
    starts = [(at, match) for at, line in enumerate(lines) if (match := _HEADING.match(line))]
    ends = [*(at for at, _ in starts[1:]), len(lines)]
    candidates = []
    for (at, heading), end in zip(starts, ends, strict=False):
        own = lines[at + 1 : end]
        if not any(line.startswith("- Status: closed") for line in own):
            place = next(filter(None, map(_LOCATION.match, own)), None)
            anchor = _told_place(place[1], at + 1) if place else None
            said = (line for line in own if not _LOCATION.match(line))
            body = "\n".join(line[2:] if line.startswith(">") else line for line in said).strip()
            candidates.append(Candidate(heading[2], body, heading[1], anchor, at + 1))
    return Reading(candidates, left_out=("closed",) * (len(starts) - len(candidates)))


def matches(nodes: list[Node]) -> bool:
    return all("findings" in node or "title" in node for node in nodes[:1])


def read(nodes: list[Node]) -> Reading:
    entries = [
        e for node in nodes for e in (node.nodes("findings") if "findings" in node else [node])
    ]
    wanted = [entry for entry in entries if entry.text("open").lower() != "false"]
    closed = ("closed",) * (len(entries) - len(wanted))
    prose = "\n\n".join(node.text("summary") for node in nodes if "findings" in node)
    return Reading([_candidate(entry) for entry in wanted], left_out=closed, prose=prose)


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
    if isinstance(entry.value("location"), str):
        return _told_place(entry.text("location"), entry.line)
    place = entry.node("location") or entry
    path = place.text("path") or place.text("file")
    return anchor_at(path, place.number("line"), place.number("end_line"))


def _told_place(said: str, line: int) -> Anchor | None:
    path, _, lines = said.rpartition(":")
    first, _, last = lines.partition("-")
    if not (path and first.isdecimal()):
        return anchor_at(said.strip())
    numbers = Node({"line": first, "end_line": last or None}, line)
    return anchor_at(path, numbers.number("line"), numbers.number("end_line"))
