"""A review's lines without what only dresses them: front matter, code fences, quotes and HTML."""

import html
import re
from collections.abc import Iterator

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,3}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})")
_FRONT_KEY = re.compile(r"[a-z_][\w-]*:(?: |$)")
# Code comes first, so that a tag inside it stays. Other names in angle brackets may be types.
_TAG = re.compile(
    r"(`[^`]*`)|<!--.{0,500}?-->|!\[(?P<badge>\w+)(?: badge)?\]\([^)]*\)"
    r"|<img [^<>]*?alt=.(?P<alt>\w+)[^<>]*>|<(?P<end>/?)(?P<name>a|b|blockquote|br|code|details|div"
    r"|em|h[1-6]|hr|i|img|li|ol|p|span|strong|su[bp]|summary|t(?:able|body|head|[dhr])|ul)"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
_AS_MARKDOWN = {"b": "**", "strong": "**", "code": "`", "br": " ", "td": " ", "th": " "}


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


def marked_lines(lines: list[str], skip: int = 0) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it is code, a comment or small print."""
    closer = ""
    for number, line in enumerate(lines[skip:], skip + 1):
        text = line.strip()
        is_code = bool(closer)
        if closer == "-->":
            closer = "" if "-->" in text else closer
        elif closer:
            text = text.lstrip("> ")
            closer = "" if text.startswith(closer) and not text.strip(closer[0]) else closer
        elif text.startswith("<sub>"):  # A bot's small print.
            is_code = True
        elif text.startswith("<!--"):
            closer, is_code = "" if "-->" in text else "-->", True
        elif fence := _FENCE.match(line):
            closer, is_code = fence[1], True
        yield number, line, is_code


def prose_of(text: str) -> str:
    lines = marked_lines(text.split("\n"))
    return "\n".join(without_html(line) for _, line, is_code in lines if not is_code)


def without_html(line: str) -> str:
    """As Markdown. A picture becomes its name in brackets, since bots give severities so."""
    if "<" not in line and "![" not in line and "&" not in line:
        return line
    plain = html.unescape(_TAG.sub(_as_markdown, line)).replace("\xa0", " ")
    return plain.lstrip() if line.startswith("<") else plain


def _as_markdown(tag: re.Match[str]) -> str:
    name = (tag["name"] or "").lower()
    if picture := tag["badge"] or tag["alt"]:
        return f"[{picture}]"
    if re.fullmatch("h[1-6]|li", name) and not tag["end"]:
        return "- " if name == "li" else "#" * int(name[1]) + " "
    return tag[1] or _AS_MARKDOWN.get(name, "")
