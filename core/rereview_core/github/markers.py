"""The hidden first line by which rereview knows what it posted. A quoted one does not count."""

import re
from typing import NamedTuple

from rereview_core.canonical import sha256_hex
from rereview_core.text import encode_source

_VERDICT = r"<!-- rereview:verdict ([0-9a-f]{64}) (\d{1,6})/(\d{1,6})( inline)? -->"
_FINDING = r"<!-- rereview:finding ([0-9a-f]{64}) ([0-9a-f]{16}) -->"


class Marker(NamedTuple):
    """One of the GitHub reviews that a verdict was posted as. Most verdicts need one."""

    verdict: str
    number: int
    total: int
    # Whether findings went on their lines, which decides what the parts hold.
    inline: bool

    @property
    def marker(self) -> str:
        mode = " inline" if self.inline else ""
        return f"<!-- rereview:verdict {self.verdict} {self.number}/{self.total}{mode} -->"


def digest(text: str) -> str:
    return sha256_hex(encode_source(text.strip()))[:16]


def part_in(body: str) -> Marker | None:
    match = re.match(_VERDICT, body)
    return match and Marker(match[1], int(match[2]), int(match[3]), bool(match[4]))


def marked_finding(finding_id: str, text: str) -> str:
    return f"<!-- rereview:finding {finding_id} {digest(text)} -->\n{text}"


def finding_in(body: str) -> tuple[str, str]:
    """The finding's id and the digest of the text as it was sent; both empty without a marker."""
    match = re.match(_FINDING, body)
    return (match[1], match[2]) if match else ("", "")


def unmarked(body: str) -> str:
    return re.sub(rf"\A(?:{_VERDICT}|{_FINDING})", "", body).strip()
