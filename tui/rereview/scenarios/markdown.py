"""A prompt's Markdown as it reads, without its marks."""

import re
from collections.abc import Iterator
from typing import Literal

from rereview_core.text import source_lines

Role = Literal["text", "heading", "warning", "code"]

_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_INLINE = re.compile(r"(`+)(.+?)\1|\*\*(.+?)\*\*")
_BULLETS = {"- [ ] ": "☐ ", "- [x] ": "☑ ", "- ": "• ", "> ": "  "}


def without_marks(text: str) -> str:
    return _INLINE.sub(lambda found: found[2] or without_marks(found[3]), text)


def readable_rows(markdown: str) -> Iterator[tuple[Role, str]]:
    fence, is_prose = "", False
    quoted: list[str] = []
    for row in source_lines(markdown):
        mark = _FENCE.match(row)
        if mark and not fence:
            fence, quoted, is_prose = mark[1], [], row.endswith("markdown")
        elif mark and mark[1].startswith(fence):
            code: list[tuple[Role, str]] = [("code", text) for text in quoted]
            inside = readable_rows("\n".join(quoted)) if is_prose else code
            yield from ((role, f"  {text}") for role, text in inside)
            fence = ""
        elif fence:
            quoted.append(row)
        elif heading := re.match(r"#+ (.*)", row):
            yield "heading", without_marks(heading[1])
        else:
            start = next((start for start in _BULLETS if row.startswith(start)), "")
            text = _BULLETS.get(start, "") + without_marks(row.removeprefix(start))
            yield "warning" if text.startswith("⚠") else "text", "" if row == ">" else text
