"""A review as a tree: under each heading, caption or item is all that belongs to it.

Reviews break CommonMark's rules, so its parsers would not do: items follow a paragraph with no
blank line, a bold line serves as a heading, and a terminal indents everything.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Literal

from rereview_core.imports import cues
from rereview_core.imports.labels import field_of, label_of, severity_in
from rereview_core.imports.places import file_named_by, opens_with_place, place_in
from rereview_core.imports.prose import headings
from rereview_core.imports.prose.headings import field_kind, role_of
from rereview_core.imports.prose.markup import marked_lines, without_html

# A fold is HTML's `details` or table row. A caption is a line that does a heading's work. A lead
# is a paragraph whose label or bold opening starts something that the next paragraphs go on with.
Kind = Literal[
    "heading", "fold", "caption", "lead", "paragraph", "bullet", "number", "row", "quote", "code"
]
MAX_DEPTH = 40

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_ITEM = re.compile(r"(?:([-*+•●⏺])|\(?\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?(?= [A-Z*]))[ \t]+(\S.*)")
_RULE = re.compile(r"([-=*_─━═])\1{2,}")
_TABLE_RULE = re.compile(r"[ :|-]*-[ :|-]*\|[ :|-]*")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_FOLD = re.compile(r"<(/?)(?:details|tr)\b", re.IGNORECASE)
_QUOTE = re.compile(r"(?: {0,3}> ?)+")
_BOLD_LINE = re.compile(r"[^\w*]{0,4}\*\*[^*]{1,150}\*\*(?: ?\([^)]{0,60}\))?:?")
_BOLD_CLAIM = re.compile(
    r"\*\*(?:[^* ]+ ){2,}[^* ]*[^*: ]\*\*(?!:)|\*\*[A-Z]\S+ [A-Z]\w+\*\* [A-Z`]"
)
_CAPTION, _LEAD, _ITEMS = 10, 11, 12


class Block:
    """Lines `first` to `last`, counted from 1, with those of its children."""

    def __init__(self, kind: Kind, number: int, text: str, rank: int = 0, indent: int = 0) -> None:
        self.kind = kind
        self.first = self.last = number
        # Its own words: no marker, no HTML, and nothing of its children.
        self.text = text
        self.rank, self.indent = rank, indent
        self.children: list[Block] = []
        # Of a row, by the heading of each column.
        self.cells: list[tuple[str, str]] = []

    @property
    def is_item(self) -> bool:
        return self.kind in ("bullet", "number")

    @property
    def is_section(self) -> bool:
        return self.kind in ("heading", "fold", "caption", "lead")

    @property
    def words(self) -> str:
        return " ".join(block.text for block in self.walk())

    def walk(self) -> Iterator[Block]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(lines: list[str], skip: int = 0) -> Block:
    """The whole text after line `skip`, under an empty heading."""
    trail = [Block("heading", skip, "")]
    blocks = list(_blocks(lines, skip))
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        if block is _END_OF_FOLD or block is _BREAK:
            _close(trail, block)
            continue
        _promote(block, after, trail)
        while len(trail) > MAX_DEPTH or not _holds(trail[-1], block):
            trail.pop()
        trail[-1].children.append(block)
        for parent in trail:
            parent.last = block.last
        if block.is_section or block.is_item:
            trail.append(block)
    for block in list(trail[0].walk()):
        block.children = _as_records(
            block.children, headings.is_name(block.text) and headings.is_plural(block.text)
        )
    return trail[0]


_END_OF_FOLD, _BREAK = Block("code", 0, ""), Block("code", 0, "")


def _close(trail: list[Block], mark: Block) -> None:
    folds = [at for at, block in enumerate(trail) if block.kind == "fold"]
    if mark is _END_OF_FOLD and folds:
        del trail[folds[-1] :]
    while mark is _BREAK and trail[-1].rank >= _CAPTION:
        trail.pop()


def _blocks(lines: list[str], skip: int) -> Iterator[Block]:
    """Flat, in the order of the text. A block may still grow after it was yielded."""
    last: Block | None = None
    columns: list[str] = []
    for number, raw, is_code in marked_lines(_without_margin(lines), skip):
        quote = _QUOTE.match(raw)
        line = (raw[quote.end() :] if quote else raw).expandtabs(4)
        text = "" if is_code else without_html(line).strip()
        indent = len(line) - len(line.lstrip())
        above = last if last and last.last == number - 1 else None
        folds = [] if is_code else _FOLD.findall(re.sub("`[^`]*`", "", line))
        if "" in folds:
            yield from [_END_OF_FOLD] * folds.index("")
            folds = folds[folds.index("") :]
            yield (last := Block("fold", number, text.lstrip("# "), indent=indent))
        elif above and above.kind == "fold" and not above.text and "<summary" in line:
            above.text, above.last = text.lstrip("# "), number
        elif is_code and above and above.kind == "code":
            above.last = number
        elif is_code:
            yield (last := Block("code", number, "", indent=indent))
        elif above and _TABLE_RULE.fullmatch(text):
            columns = _cells(above.text)
            above.kind, above.text, above.last, above.cells = "code", "", number, []
        elif _RULE.fullmatch(text):
            if above and text[0] in "-=─" and _is_title(above):
                above.kind, above.rank, above.last = "heading", 1 if text[0] == "=" else 2, number
            else:
                last = None
                yield _BREAK
        elif text:
            columns = columns if above and above.kind in ("row", "code") else []
            block = _opening(text, number, indent, columns)
            if block.kind == "paragraph" and above and _runs_on(above, text):
                above.text, above.last = f"{above.text} {text}", number
            else:
                is_plain = block.kind == "paragraph" and not label_of(text).is_stated
                block.kind = "quote" if quote and is_plain and not _plainness(text) else block.kind
                yield (last := block)
        yield from [_END_OF_FOLD] * folds.count("/")


def _without_margin(lines: list[str]) -> list[str]:
    """An agent's terminal indents a whole message, and puts a dot in the margin."""
    undotted = [re.sub(r"^[•●⏺] ", "  ", line) for line in lines]
    is_dotted_list = sum(map(str.__ne__, lines, undotted)) * 3 > sum(map(bool, lines))
    is_indented = all(line[:2].isspace() or not line for line in undotted)
    return dedent("\n".join(undotted)).split("\n") if is_indented and not is_dotted_list else lines


def _opening(text: str, number: int, indent: int, columns: list[str]) -> Block:
    if indent < 4 and (heading := _HEADING.match(text)):
        return Block("heading", number, heading[2].rstrip("# "), len(heading[1]))
    if item := _ITEM.match(text):
        return Block("bullet" if item[1] else "number", number, item[2], _ITEMS, indent)
    if text.startswith("|") or (columns and "|" in text):
        row, cells = Block("row", number, text, indent=indent), _cells(text)
        if len(cells) == 2 and field_kind(field := f"{cells[0].strip('*:')}: {cells[1]}"):
            return Block(
                "bullet", number, field, _ITEMS, indent
            )  # A table of one finding's fields.
        row.cells = list(zip([*columns, *[""] * len(cells)], cells, strict=False))
        return row
    return Block("paragraph", number, text, indent=indent)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BREAK.split(row.strip("|"))]


def _is_title(block: Block) -> bool:
    is_line = block.kind == "paragraph" and block.first == block.last
    return is_line and len(block.text) < 80 and not (block.text[-1] == "." or field_of(block.text))


def _runs_on(above: Block, text: str) -> bool:
    if not (above.kind in ("paragraph", "quote") or above.is_item):
        return False
    if above.kind == "paragraph" and _is_caption(above) and headings.is_name(above.text):
        return False
    starts = text.startswith("**") and (field_of(text) or _BOLD_LINE.fullmatch(text))
    return not (starts or field_kind(text) or _plainness(text) or headings.is_caption(text))


def _plainness(text: str) -> int:
    """How plainly a paragraph starts something. Under a plainer one, it is a part of that."""
    label = label_of(text)
    is_labelled = label.is_stated or (label.number and text.startswith("**"))
    return 2 if is_labelled else int(opens_with_place(text))


def _is_caption(block: Block) -> bool:
    return block.first == block.last and len(block.text) < 160


def _promote(block: Block, after: Block | None, trail: list[Block]) -> None:
    """Make a paragraph a caption or a lead, if it heads what follows."""
    if block.kind != "paragraph" or any(t.is_item and block.indent > t.indent for t in trail):
        return
    text = block.text
    heads_list = after is not None and (after.is_item or after.kind in ("row", "code"))
    is_bold = _BOLD_LINE.fullmatch(text) and not (field_of(text) or ("", ""))[1]
    is_line = _is_caption(block) and after is not None
    is_named = is_line and role_of(text) != "unknown" and not label_of(text).is_stated
    is_statement = len(label_of(text).rest.split()) > 3 and not text.rstrip("*").endswith(":")
    is_named &= "`" not in text and (heads_list or not is_statement)
    is_list = is_named and heads_list and (trail[-1].rank < _LEAD or role_of(text) == "praise")
    if (
        after
        and file_named_by(text)
        and opens_with_place(after.text)
        and not place_in(after.text[:20])
    ):
        block.kind, block.rank = "caption", _CAPTION
        return
    if field_kind(text) and not (is_list or (is_bold and heads_list and severity_in(text))):
        return
    if is_named and (
        is_bold or headings.is_caption(text) or (heads_list and headings.may_head(text))
    ):
        block.kind, block.rank = "caption", _CAPTION
    elif _plainness(text) or (is_bold and is_line) or _BOLD_CLAIM.match(text):
        above = max((_plainness(t.text) for t in trail if t.kind == "lead"), default=0)
        if _plainness(text) >= above:
            block.kind, block.rank = "lead", _LEAD


def _holds(parent: Block, block: Block) -> bool:
    if parent.kind == "fold" or not parent.rank:
        return True
    if block.kind == "heading":
        return parent.rank < block.rank
    if parent.is_item:
        if block.indent >= parent.indent + 2 or block.kind in ("code", "quote"):
            return True
        if re.fullmatch(r"https?://\S+", block.text):
            return block.kind == "paragraph"
        is_part = block.kind in ("bullet", "fold") or (
            block.kind == "paragraph" and bool(field_kind(block.text))
        )
        return parent.kind == "number" and block.indent >= parent.indent and is_part
    if block.kind == "fold":
        return parent.kind == "heading" or role_of(block.text) != "findings"
    if parent.kind == "lead":
        if block.is_item:
            is_own = label_of(block.text).is_stated and not field_kind(block.text)
            return not is_own or parent.text.endswith((":", "**"))
        is_lesser = label_of(parent.text).severity in ("minor", "note")
        return not (
            block.rank
            or headings.changes_subject(block.text)
            or (is_lesser and cues.insists(block.text))
        )
    if parent.kind == "caption" and parent.children and parent.children[0].is_item:
        # It heads one list.
        is_more = block.kind in (parent.children[0].kind, "code", "quote")
        return is_more or bool(field_kind(block.text))
    return not block.rank or parent.rank < block.rank


def _as_records(blocks: list[Block], is_list: bool) -> list[Block]:
    """In "File: … Problem: … File: … Problem: …", each "File" starts a finding."""
    keys = [(field_of(b.text) or ("",))[0] if field_kind(b.text) else "" for b in blocks]
    named = [key for key in keys if key]
    if (
        len(named) < 2
        or named[0] == named[1]
        or not (is_list or min(map(named.count, named[:2])) > 1)
    ):
        return blocks
    grouped: list[Block] = []
    record = None
    for block, key in zip(blocks, keys, strict=True):
        if key == named[0]:
            record = Block("lead", block.first, block.text, _LEAD)
            grouped.append(record)
        elif block.kind == "heading":
            record = None
        (record.children if record else grouped).append(block)
        if record:
            record.last = block.last
    return grouped
