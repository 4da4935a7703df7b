"""The skeleton of a Markdown review: headings, paragraphs, list items and table rows.

A CommonMark parser would cost more to import than a command takes to run, and reviews break its
rules anyway: items follow a paragraph with no blank line, and fences sit at any indent.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

Kind = Literal["heading", "paragraph", "bullet", "number", "row", "code", "rule"]

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,3}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_ITEM = re.compile(r"([ \t]*)(?:([-*+•])|\(?\d{1,3}[.)])[ \t]+(\S.*)")
_RULE = re.compile(r" {0,3}(?:-{3,}|={3,}|\*{3,}|_{3,})$")
_FRONT_KEY = re.compile(r"[a-z_][\w-]*:(?: |$)")
# A line that opens like this starts a paragraph even with no blank line above it.
_LEAD = re.compile(
    r"\*\*[^*]{1,200}(?::\*\*|\*\*:|\*\*$)|(?:\*\*)?(?:issue|finding|problem|blocker) #?\d"
    r"|(?:blocker|blocking|critical|major|minor|nit|nitpick|suggestion)(?::| [-—–]) |\[p\d\] ",
    re.IGNORECASE,
)


class Block:
    """Lines `first` to `last`, counted from 1. A list item includes what is nested in it."""

    __slots__ = ("depth", "first", "kind", "last", "lines")

    def __init__(self, kind: Kind, number: int, text: str, depth: int = 0) -> None:
        self.kind = kind
        self.first = self.last = number
        # A heading's level, or an item's indent.
        self.depth = depth
        # The prose alone: no list marker, and nothing from a code fence.
        self.lines = [text]

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def is_item(self) -> bool:
        return self.kind in ("bullet", "number")


class Section:
    """A heading, the blocks before its first subheading, and its subsections."""

    __slots__ = ("blocks", "children", "heading", "last")

    def __init__(self, heading: Block) -> None:
        self.heading = heading
        self.blocks: list[Block] = []
        self.children: list[Section] = []
        self.last = heading.last

    def all_blocks(self) -> Iterator[Block]:
        """In the order of the text, headings included."""
        yield self.heading
        yield from self.blocks
        for child in self.children:
            yield from child.all_blocks()


def front_matter_length(lines: list[str]) -> int:
    """How many lines at the top are YAML front matter; a file may have several such headers."""
    length = start = 0
    while start + 1 < len(lines):
        if not lines[start].strip():
            start += 1
            continue
        if lines[start].rstrip() != "---" or not _FRONT_KEY.match(lines[start + 1]):
            break
        ends = (at for at in range(start + 1, len(lines)) if lines[at].rstrip() == "---")
        end = next(ends, None)
        if end is None:
            break
        length = start = end + 1
    return length


def outline(lines: list[str], skip: int) -> Section:
    """The whole text after line `skip` as one section with an empty heading."""
    trail = [Section(Block("heading", skip, ""))]
    for block in _blocks(lines, skip):
        if block.kind == "heading":
            while trail[-1].heading.depth >= block.depth:
                trail.pop()
            section = Section(block)
            trail[-1].children.append(section)
            trail.append(section)
        else:
            trail[-1].blocks.append(block)
        if block.kind != "rule":
            for section in trail:
                section.last = block.last
    return trail[0]


def _blocks(lines: list[str], skip: int) -> list[Block]:
    blocks: list[Block] = []
    for number, line, is_code in marked_lines(lines, skip):
        previous = blocks[-1] if blocks else None
        text = line.strip()
        if not text:
            continue
        indent = len(line[: line.find(text[0])].expandtabs(4))
        touching = previous is not None and previous.last == number - 1
        if previous and previous.is_item and indent >= previous.depth + 2:
            previous.last = number
            previous.lines.extend(() if is_code else (text,))
        elif is_code:
            blocks.append(Block("code", number, ""))
        elif previous and touching and _underlines(previous, text):
            previous.kind, previous.depth = "heading", 1 if text[0] == "=" else 2
            previous.last = number
        elif block := _opening(line, number, indent):
            blocks.append(block)
        elif previous and touching and _runs_on(previous, text):
            previous.last = number
            previous.lines.append(text)
        else:
            blocks.append(Block("paragraph", number, text, indent))
    return blocks


def marked_lines(lines: list[str], skip: int = 0) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it belongs to a code fence or an HTML comment."""
    closer = ""
    for number, line in enumerate(lines[skip:], skip + 1):
        text = line.strip()
        is_code = bool(closer)
        if closer == "-->":
            closer = "" if "-->" in text else closer
        elif closer:
            text = text.lstrip("> ")
            closer = "" if text.startswith(closer) and not text.strip(closer[0]) else closer
        elif text.startswith("<!--"):
            closer, is_code = "" if "-->" in text else "-->", True
        elif fence := _FENCE.match(line):
            closer, is_code = fence[1], True
        yield number, line, is_code


def _opening(line: str, number: int, indent: int) -> Block | None:
    if heading := _HEADING.match(line):
        return Block("heading", number, heading[2].rstrip("# \t"), len(heading[1]))
    if _RULE.match(line.rstrip()):
        return Block("rule", number, "")
    if item := _ITEM.match(line):
        return Block("bullet" if item[2] else "number", number, item[3].strip(), indent)
    if line.lstrip().startswith("|"):
        return Block("row", number, line.strip())
    return None


def _underlines(previous: Block, text: str) -> bool:
    one_line = previous.kind == "paragraph" and previous.first == previous.last
    is_title = one_line and len(previous.lines[0]) < 80 and not previous.lines[0].endswith(".")
    return is_title and len(text) >= 3 and not (text.strip("=") and text.strip("-"))


def _runs_on(previous: Block, text: str) -> bool:
    return (previous.kind == "paragraph" or previous.is_item) and not _LEAD.match(text)
