"""Codex's review: the prose that `codex review` prints, its event stream, or its structure."""

import re
from textwrap import dedent

from rereview_core.errors import BadInput
from rereview_core.imports.documents import Node, json_text, parse_nodes
from rereview_core.imports.markdown import read_prose
from rereview_core.imports.model import Candidate, Reading, anchor_at, title_of
from rereview_core.imports.prose.candidates import set_aside
from rereview_core.review.severity import DEFAULT_SEVERITY

_PRIORITIES = {"0": "blocker", "1": "major", "2": "minor", "3": "note"}
_HEADER = re.compile(r"^ *(?:Full review comments|Review comment):[ \t]*$", re.M | re.I)
_ITEM = re.compile(r"- (?:\[[ x]\] )?(?P<title>.+) — (?P<path>.{1,1000}):(\d{1,9})-(\d{1,9})$")
_TAG = re.compile(r"\s*\[P([0-3])\]\s*", re.IGNORECASE)
_LONGEST_ITEM = 2000


def matches_text(text: str) -> bool:
    header = _HEADER.search(text)
    return bool(header and _item(text[header.end() :].lstrip().partition("\n")[0]))


def read_text(text: str) -> Reading:
    """Without the header the review is only an explanation, which asks for nothing."""
    headers = list(_HEADER.finditer(text))
    if not headers:
        return read_prose(text, requests_changes=False)._replace(tools=("Codex",))
    # The terminal shows the review twice, once as progress; the last is the result.
    skip = text.count("\n", 0, headers[-1].end()) + 1
    items: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n")[skip:], skip + 1):
        if line.startswith("- "):
            items.append((number, line, []))
        elif items and not line[:1].strip():
            items[-1][2].append(line)
    taken = {number + at for number, _, body in items for at in range(len(body) + 1)}
    aside = set_aside(text.split("\n"), taken)
    return Reading([_from_prose(*item) for item in items], tools=("Codex",), set_aside=aside)


def _item(line: str) -> re.Match[str] | None:
    return _ITEM.match(line.rstrip()) if len(line) < _LONGEST_ITEM else None


def _from_prose(number: int, line: str, body: list[str]) -> Candidate:
    item = _item(line)
    title, severity = _untagged(item["title"] if item else line[2:], "")
    anchor = anchor_at(item["path"], int(item[3]), int(item[4])) if item else None
    return Candidate(title, dedent("\n".join(body)).strip(), severity, anchor, number)


def _untagged(title: str, priority: str) -> tuple[str, str]:
    if tag := _TAG.match(title):
        title, priority = title[tag.end() :] or title, priority or tag[1]
    return title_of(title), _PRIORITIES.get(priority.lstrip("Pp"), DEFAULT_SEVERITY)


def matches_json(nodes: list[Node]) -> bool:
    return any(
        node.value("type") in ("thread.started", "item.completed")
        or "overall_correctness" in node
        or "review_output" in node
        or any("code_location" in finding for finding in node.nodes("findings"))
        for node in nodes[:1]
    )


def read_json(nodes: list[Node]) -> Reading:
    if any("type" in node and "review_output" not in node for node in nodes):
        return _from_events(nodes)
    reviews = [node.node("review_output") or node for node in nodes]
    if not reviews or not all("findings" in review for review in reviews):
        raise _unfinished("it has no findings list")
    found = [_from_structure(f) for review in reviews for f in review.nodes("findings")]
    for review in reviews if not found else ():
        if "incorrect" in review.text("overall_correctness").lower():
            why = review.text("overall_explanation").strip() or "The patch is incorrect"
            found.append(Candidate(title_of(why), why, DEFAULT_SEVERITY, None, review.line))
    prose = "\n\n".join(review.text("overall_explanation") for review in reviews)
    return Reading(found, tools=("Codex",), prose=prose)


def _from_structure(finding: Node) -> Candidate:
    body = finding.text("body").strip()
    title, severity = _untagged(finding.text("title").strip() or body, finding.text("priority"))
    if not title:
        raise finding.wrong("title", "given")
    place = finding.node("code_location")
    lines = place.node("line_range")
    anchor = anchor_at(place.text("absolute_file_path"), lines.number("start"), lines.number("end"))
    others = finding.others("title", "body", "priority", "code_location", "confidence_score")
    return Candidate(title, f"{body}\n\n{others}".strip(), severity, anchor, finding.line)


def _from_events(events: list[Node]) -> Reading:
    for event in events:
        if event.text("type") == "turn.failed":
            raise _unfinished(title_of(event.node("error").text("message")) or "its turn failed")
    messages = [e for e in events if e.node("item").text("type") == "agent_message"]
    if not messages:
        raise _unfinished("its events hold no message")
    text = messages[-1].node("item").text("text")
    if structure := json_text(text):
        inner = read_json(parse_nodes(structure))
    else:
        inner = read_text(text) if matches_text(text) else read_prose(text)
        inner = inner._replace(tools=("Codex",), prose=text)
    line = messages[-1].line
    return inner._replace(
        candidates=[candidate._replace(source_line=line) for candidate in inner.candidates],
        set_aside=tuple(passage._replace(line=line, end=line) for passage in inner.set_aside),
    )


def _unfinished(cause: str) -> BadInput:
    return BadInput(
        "scan-failed",
        f"Codex did not finish the review ({cause}), so this is no clean result. Run it again.",
    )
