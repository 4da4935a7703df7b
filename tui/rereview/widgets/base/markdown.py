"""Markdown as text to read. Only marks are dropped: every word, address and tag stays in sight."""

import re

from textual.content import Content

from rereview.widgets.base.safe import block, stacked

_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6} +")
_ITEM = re.compile(r"(\s*)[-*+] +(?:\[([ xX])\] +)?")
# Stricter than CommonMark, which would take the stars of `2**n + 3**m` for emphasis. Underscores
# are left alone, since in a review they belong to names.
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3})(?P<code>[^`].{0,400}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?<![\w*])(?P<stars>\*{1,3})(?P<stressed>[^\s*](?:[^*]{0,400}[^\s*])?)(?P=stars)(?![\w*])"
    r"|(?<![\w\]])\[(?P<words>[^\[\]]{1,200})\]\((?P<address>[^\s()]{1,400})\)"
)


def markdown(text: str) -> Content:
    return stacked(row for row in markdown_lines(text) if row is not None)


def markdown_lines(text: str) -> list[Content | None]:
    """One for each line of the text; None for a fence."""
    rows: list[Content | None] = []
    fence = ""
    for row in block(text).plain.split("\n"):
        if (
            (mark := _FENCE.match(row))
            and mark[1].startswith(fence)
            and _is_bare(row[mark.end() :])
        ):
            fence = "" if fence else mark[1]
            rows.append(None)
        elif fence:
            rows.append(Content.styled(f"│ {row}", "$text-secondary"))
        elif heading := _HEADING.match(row):
            rows.append(inline(row[heading.end() :]).stylize("bold $text-primary"))
        elif item := _ITEM.match(row):
            bullet = {None: "•", " ": "☐"}.get(item[2], "☑")
            rows.append(Content(f"{item[1]}{bullet} ") + inline(row[item.end() :]))
        else:
            rows.append(inline(row))
    return rows


def inline(text: str) -> Content:
    """`text` is one line that is already safe to show."""
    parts: list[str | Content] = []
    end = 0
    for mark in _INLINE.finditer(text):
        parts.append(text[end : mark.start()])
        if mark["code"]:
            parts.append(Content.styled(mark["code"], "$text-secondary"))
        elif mark["stressed"]:
            parts.append(
                inline(mark["stressed"]).stylize("bold" if mark["stars"][1:] else "italic")
            )
        else:
            parts += [inline(mark["words"]), Content.styled(f" ({mark['address']})", "$text-muted")]
        end = mark.end()
    return Content.assemble(*parts, text[end:])


def _is_bare(rest: str) -> bool:
    """A fence may name a language. With more on its line, dropping it would hide text."""
    return re.fullmatch(r"[\w+#-]{0,20}\s*", rest) is not None
