"""The stamp by which a verdict of ours is known again in Spec Kitty's files."""

import re

from rereview_core.canonical import sha256_hex
from rereview_core.text import encode_source

_STAMP = re.compile(r"rereview:([0-9a-f]{16})\b")
_LAST_LINE = re.compile(r"<!-- rereview:[0-9a-f]{16} ([0-9a-f]{16}) -->\s*\Z")


def stamp_of(event_id: str) -> str:
    return f"rereview:{event_id[:16]}"


def stamp_in(text: str) -> str | None:
    """The last stamp, since feedback may quote an earlier one."""
    found = _STAMP.findall(text)
    return f"rereview:{found[-1]}" if found else None


def stamped(text: str, event_id: str) -> str:
    """The text with a last line that names the verdict and vouches for all above it."""
    return f"{text.strip()}\n\n<!-- {stamp_of(event_id)} {_digest(text)} -->\n"


def is_intact(text: str) -> bool:
    last = _LAST_LINE.search(text)
    return last is not None and last[1] == _digest(text[: last.start()])


def _digest(text: str) -> str:
    return sha256_hex(encode_source(" ".join(text.split())))[:16]
