"""Outside text: reading it as people save it, and showing it without letting it act."""

import codecs
import re
from collections.abc import Iterable, Sequence

from rereview_core.errors import BadInput

NOT_TEXT = "holds binary data, or is UTF-16 without a byte order mark"
# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKED = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
# None of these is printable.
_ACTIVE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)


def decode_document(data: bytes, source: str) -> str:
    """Read a text file with any byte order mark and line ending; lines come back ending in LF.

    Raises BadInput for what is neither marked nor UTF-8, since any reading would be a guess.
    """
    encoding = marked_encoding(data)
    if "\0" in data.decode(encoding, "replace"):
        raise BadInput("not-text", f"{source} {NOT_TEXT}. Give a text file, saved as UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(
            "not-text", f"{source}, line {line}, is not {encoding.upper()} text. Save it as UTF-8."
        ) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def marked_encoding(data: bytes) -> str:
    """The encoding that a byte order mark names, or else UTF-8."""
    return next((name for name, mark in _MARKED.items() if data.startswith(mark)), "utf-8")


def decode_source(data: bytes) -> str:
    """Read a repository's bytes without loss: those that are not UTF-8 become lone surrogates."""
    return data.decode("utf-8", "surrogateescape")


def encode_source(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # JSON can spell surrogates that stand for no byte.
        return text.encode("utf-8", "surrogatepass")


def source_lines(text: str) -> list[str]:
    """Split as git numbers lines: on LF alone."""
    lines = text.split("\n")
    return lines[:-1] if lines[-1] == "" else lines


def file_lines(content: bytes) -> list[str]:
    """A file's lines for quoting: numbered as git numbers them, without the CR of CRLF."""
    return [line.removesuffix("\r") for line in source_lines(decode_source(content))]


def visible(text: str) -> str:
    """Turn control, bidi and invisible characters into symbols. Tabs and newlines stay."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_ACTIVE, _symbol, text)


def visible_line(text: str) -> str:
    """As `visible`, for a place that holds one line: a title, a path, a name."""
    return visible(text).replace("\n", "␊").replace("\t", "␉")


def _symbol(match: re.Match[str]) -> str:
    point = ord(match[0])
    if point < 0x20:
        return chr(0x2400 + point)
    if point == 0x7F:
        return "␡"
    if 0xDC80 <= point <= 0xDCFF:
        return f"\\x{point - 0xDC00:02x}"
    return f"<U+{point:04X}>"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 finding`, `2 findings`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Iterable[str], last: str = "and") -> str:
    """`F1`, `F1 and F2`, `F1, F2 and F3`."""
    items = list(words)
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def first_few(words: Sequence[str], most: int = 5) -> str:
    """`a, b and 3 more`."""
    return listed([*words[:most], *([f"{len(words) - most:,} more"] if words[most:] else [])])


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that nothing in `text` can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    body = text.rstrip("\n")
    return f"{fence}{language}\n{body}\n{fence}"
