"""Our own exports. The JSON, which `show --json` prints too, is the simplest format to write."""

import re

from rereview_core.imports import labels
from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, SetAside, anchor_at, title_of
from rereview_core.imports.scanners.scans import LEVELS
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import DEFAULT_SEVERITY, SEVERITIES
from rereview_core.review.transitions import DEFECT, FINDING_KINDS
from rereview_core.text import listed

_EXPORT = re.compile(r"# Review of \S+\n\n(?:No open findings|[\d,]+ findings? open)\.$", re.M)
_HEADING = re.compile(rf"## F\S+ \(({'|'.join((*SEVERITIES, *FINDING_KINDS))})\): (\S.*)")
_LOCATION = re.compile(r"- (Location|Also at): `(.+)`")
_PLACE_KEYS = ("path", "file", "line", "end_line")
_KEYS = ("title", "body", "severity", "kind", "repro", "open", "location", "also", *_PLACE_KEYS)
_ALWAYS_OURS = ("label", "state", "open", "severity", "body")


def matches_markdown(text: str) -> bool:
    """An export that was added to since is read as any other Markdown."""
    headings = (line for line in text.split("\n")[1:] if line.startswith("#"))
    return bool(_EXPORT.match(text)) and all(map(_HEADING.match, headings))


def read_markdown(text: str) -> Reading:
    lines = text.split("\n")
    starts = [(at, match) for at, line in enumerate(lines) if (match := _HEADING.match(line))]
    ends = [*(at for at, _ in starts[1:]), len(lines)]
    candidates, closed = [], []
    for (at, heading), end in zip(starts, ends, strict=False):
        own = lines[at + 1 : end]
        if any(line.startswith("- Status: closed") for line in own):
            closed.append(SetAside(at + 1, end, "closed"))
            continue
        places = [_told_place(found[2], at + 1) for found in map(_LOCATION.match, own) if found]
        anchor, *also = places or [None]
        said = (line for line in own if not _LOCATION.match(line))
        body = "\n".join(line[2:] if line.startswith(">") else line for line in said).strip()
        is_kind = heading[1] in FINDING_KINDS
        severity, kind = (DEFAULT_SEVERITY, heading[1]) if is_kind else (heading[1], DEFECT)
        more = tuple(filter(None, also))
        candidates.append(
            Candidate(heading[2], body, severity, anchor, at + 1, also=more, kind=kind)
        )
    return Reading(candidates, set_aside=tuple(closed))


def matches(nodes: list[Node]) -> bool:
    return all("findings" in node or "title" in node for node in nodes[:1])


def read(nodes: list[Node]) -> Reading:
    entries = [
        e for node in nodes for e in (node.nodes("findings") if "findings" in node else [node])
    ]
    wanted = [entry for entry in entries if entry.text("open").lower() != "false"]
    closed = (
        SetAside(e.line, e.line, "closed") for e in entries if e.text("open").lower() == "false"
    )
    reports = [node for node in nodes if "findings" in node]
    said = [
        (n.text("summary"), "" if _is_ours(n) else n.others("summary", "findings")) for n in reports
    ]
    prose = "\n\n".join(part for parts in said for part in parts if part)
    return Reading([_candidate(entry) for entry in wanted], set_aside=tuple(closed), prose=prose)


def _is_ours(node: Node) -> bool:
    """Our own output has many more keys, which only tell of the review that it came from."""
    entries = node.nodes("findings") if "findings" in node else [node]
    return all(key in entry for entry in entries for key in _ALWAYS_OURS) and bool(
        entries or "review" in node or "lane" in node
    )


def _candidate(entry: Node) -> Candidate:
    said, body = entry.text("title").strip(), entry.text("body").strip()
    if not said:
        raise entry.wrong("title", "given")
    title = title_of(said)
    if title != " ".join(said.split()):
        body = f"{said}\n\n{body}".strip()
    kind = entry.text("kind").lower() if isinstance(entry.value("kind"), str) else ""
    known = [key for key in _KEYS if key != "kind" or kind in FINDING_KINDS]
    if not _is_ours(entry):
        is_told = isinstance(entry.value("location"), str)
        places = [None if is_told else entry.node("location"), *entry.nodes("also")]
        more = [entry.others(*known), *(place.others(*_PLACE_KEYS) for place in places if place)]
        body = "\n\n".join(filter(None, [body, *more]))
    also = tuple(filter(None, map(_anchor, entry.nodes("also"))))
    found = Candidate(
        title, body, _severity(entry), _anchor(entry), entry.line, entry.text("repro")
    )
    return found._replace(also=also, kind=kind if kind in FINDING_KINDS else DEFECT)


def _severity(entry: Node) -> str:
    word = entry.text("severity").strip().lower() or DEFAULT_SEVERITY
    if severity := word if word in SEVERITIES else LEVELS.get(word) or labels.severity_in(word):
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
