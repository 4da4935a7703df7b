"""tuicr's Markdown export, and the JSON of `tuicr review comments`."""

import re
from textwrap import dedent

from rereview_core.errors import BadInput
from rereview_core.imports import labels
from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, SetAside, anchor_at, title_of
from rereview_core.imports.prose.candidates import set_aside
from rereview_core.imports.prose.markup import marked_lines
from rereview_core.review.severity import DEFAULT_SEVERITY

_ITEM = re.compile(
    r"\d{1,6}\. (?:\*\*\[(?P<type>[^\]]{1,60})\]\*\* )?`(?P<place>[^`]+)`"
    r"(?: \(commit \w+\))?(?: \(?@[^\s)]+\)?)?(?: \(commit \w+\))? -(?: (?P<text>.*)|$)"
)
_PLACE = re.compile(r"(?P<path>.+?)(?::(?P<old>~?)(?P<first>\d{1,9})(?:-~?(?P<last>\d{1,9}))?)?")
_OWN_HEADING = re.compile(r"^## (?:Session: |Local tuicr Comments|Existing GitHub Comments)", re.M)
_WHOLE_REVIEW = "Review Comment"


def matches_text(text: str) -> bool:
    """Users can reword the preamble, so the items decide: no other list is shaped like them."""
    lines = [line for _, line, is_code in marked_lines(text.split("\n")) if not is_code]
    listed = [line for line in lines if line[:1].isdigit() and line.partition(". ")[0].isdigit()]
    items = [item for line in listed if (item := _ITEM.match(line))]
    if _OWN_HEADING.search(text):
        return bool(items)
    has_other_parts = any(line.startswith(("#", "- ", "* ")) for line in lines)
    return bool(items) and len(items) == len(listed) and not has_other_parts


def read_text(text: str) -> Reading:
    items: list[tuple[int, re.Match[str], list[str]]] = []
    is_open = False
    for number, line in enumerate(text.split("\n"), 1):
        if item := _ITEM.match(line):
            items.append((number, item, []))
            is_open = True
        elif _OWN_HEADING.match(line) or line.startswith("### `"):
            is_open = False
        elif is_open:
            items[-1][2].append(line)
    if not items and not _OWN_HEADING.search(text):
        raise BadInput(
            "bad-findings",
            "no line reads like one of tuicr's comments. Give --format markdown if this is prose.",
        )
    comments = []
    for number, item, more in items:
        said = "\n".join([item["text"] or "", dedent("\n".join(more))])
        place = _PLACE.fullmatch(item["place"])
        assert place, "the path may be anything"
        path = "" if item["place"].startswith(_WHOLE_REVIEW) else place["path"]
        lines = int(place["first"] or 0), int(place["last"] or 0)
        comments.append(_comment(item["type"] or "", said, path, lines, bool(place["old"]), number))
    reading = _reading(comments)
    taken = {number + at for number, _, more in items for at in range(len(more) + 1)}
    return reading._replace(set_aside=(*set_aside(text.split("\n"), taken), *reading.set_aside))


def matches_json(nodes: list[Node]) -> bool:
    keys = ("comment_type", "lifecycle_state", "side", "start_line")
    return any("content" in node and any(key in node for key in keys) for node in nodes[:1])


def read_json(nodes: list[Node]) -> Reading:
    comments = []
    for node in nodes:
        if "content" not in node:
            raise node.wrong("content", "given")
        lines = node.number("start_line"), node.number("end_line")
        is_old = node.text("side").lower() == "old"
        said, path = node.text("content"), node.text("path")
        comments.append(_comment(node.text("comment_type"), said, path, lines, is_old, node.line))
    return _reading(comments)


def _comment(
    kind: str, said: str, path: str, lines: tuple[int, int], is_old: bool, number: int
) -> Candidate | SetAside:
    """A finding, or the reason why the comment is none."""
    said = said.strip()
    if kind.lower() == "praise" or not said:
        return SetAside(number, number + said.count("\n"), "praise" if said else "empty")
    title, anchor = title_of(said), anchor_at(path, *lines)
    body = "" if said == title else said
    if is_old and anchor:
        # The lines are the base's, so in the version only the file can be pointed at.
        body = f"{body}\n\nOn removed code, at {anchor} before the change.".strip()
        anchor = anchor_at(path)
    return Candidate(title, body, labels.severity_in(kind) or DEFAULT_SEVERITY, anchor, number)


def _reading(comments: list[Candidate | SetAside]) -> Reading:
    return Reading(
        [comment for comment in comments if isinstance(comment, Candidate)],
        tools=("tuicr",),
        set_aside=tuple(comment for comment in comments if isinstance(comment, SetAside)),
    )
