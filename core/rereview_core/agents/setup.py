"""Putting a marked block into a user's file, and taking it out again."""

import re
from collections.abc import Callable

from rereview_core.agents.texts import INSTRUCTIONS_TEXT
from rereview_core.errors import BadInput
from rereview_core.text import decode_document, marked_encoding

# Past this, Claude Code and Codex give the model only a part of what a hook prints.
HOOK_LIMIT = 9_900
HOOK_EVENT = "SessionStart"

Marks = tuple[str, str]
MARKDOWN_MARKS = "<!-- rereview:begin -->", "<!-- rereview:end -->"
TOML_MARKS = "# rereview:begin", "# rereview:end"
TOML_TOP_MARKS = "# rereview:top:begin", "# rereview:top:end"


def edited(data: bytes, source: str, change: Callable[[str], str]) -> bytes:
    """Change a file's text, and keep its encoding, byte order mark and line endings."""
    plain = decode_document(data, source)
    if (wanted := change(plain)) == plain:
        return data
    codec = marked_encoding(data)
    raw = data.decode(codec)
    mark = "\ufeff" if raw.startswith("\ufeff") else ""
    ending = found[0] if (found := re.search("\r\n?|\n", raw)) else "\n"
    return (mark + wanted.replace("\n", ending)).encode(codec, "backslashreplace")


def with_block(
    text: str, source: str, body: str = INSTRUCTIONS_TEXT, marks: Marks = MARKDOWN_MARKS
) -> str:
    block = f"{marks[0]}\n{body}\n{marks[1]}"
    if span := _block_span(text, source, marks):
        return text[: span[0]] + block + text[span[1] :]
    return f"{text}\n{block}\n" if text else f"{block}\n"


def with_block_on_top(text: str, source: str, body: str, marks: Marks) -> str:
    placed = text if _block_span(text, source, marks) else f"{marks[0]}\n{marks[1]}\n{text}"
    return with_block(placed, source, body, marks)


def without_block(text: str, source: str, marks: Marks = MARKDOWN_MARKS) -> str:
    if not (span := _block_span(text, source, marks)):
        return text
    before, after = text[: span[0]], text[span[1] :].removeprefix("\n")
    return (before.removesuffix("\n") if before.endswith("\n\n") or not after else before) + after


def _block_span(text: str, source: str, marks: Marks) -> tuple[int, int] | None:
    begin, end = marks
    found = list(re.finditer(f"^({begin}|{end})[ \t]*$", text, re.MULTILINE))
    if not found:
        return None
    if [mark[1] for mark in found] != [begin, end]:
        line = text.count("\n", 0, found[-1].start()) + 1
        raise BadInput(
            "bad-block",
            f"{source}, line {line}: rereview's marks do not make one pair. Leave one {begin} "
            f"and one {end} after it, or remove them.",
        )
    return found[0].start(), found[1].end()


def hook_length(text: str) -> int:
    """As JavaScript counts, which is the stricter way: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
