"""Where a finding points, and where that code is in a later version."""

import re
from typing import Literal, NamedTuple

from rereview_core.errors import BadInput

Status = Literal["same", "moved", "changed", "gone"]

# A column, as compilers print it, is allowed and ignored.
_PLACE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d{1,9})?", re.DOTALL)


class Anchor(NamedTuple):
    """Lines `first` to `last` of a file, counted from 1. Line 0 stands for the whole file."""

    path: str
    first: int = 0
    last: int = 0

    def __str__(self) -> str:
        if not self.first:
            return self.path
        return f"{self.path}:{self.first}" + (f"-{self.last}" if self.last > self.first else "")


class Location(NamedTuple):
    """An anchor followed to another version. When `gone`, the anchor is the old one."""

    anchor: Anchor
    status: Status
    # The code may well have survived, but no line was a safe enough match to point at.
    unsure: bool = False

    def describe(self) -> str:
        if self.status == "gone":
            return f"{'not traced' if self.unsure else 'gone'} (was {self.anchor})"
        return str(self.anchor) if self.status == "same" else f"{self.anchor} ({self.status})"


class Placed(NamedTuple):
    """Where a finding's code is in some version, and what it says there."""

    location: Location
    code: str


def parse_anchor(text: str) -> Anchor:
    """Read `PATH:LINE`, `PATH:LINE-LINE` or a bare `PATH`."""
    match = _PLACE.fullmatch(text)
    if not match:
        return Anchor(repository_path(text))
    first, last = int(match[2]), int(match[3] or match[2])
    if not 1 <= first <= last:
        raise BadInput(
            "bad-place", f"'{text}' names no lines. Count from 1, and put the first line first."
        )
    return Anchor(repository_path(match[1]), first, last)


def repository_path(path: str) -> str:
    """The path as git spells it. Raises BadInput if it would leave the repository."""
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or not parts or ".." in parts or "\x00" in path:
        raise BadInput(
            "bad-place",
            f"'{path}' is not a path inside the repository. Give it from the repository's top, "
            "as in src/app.py:12.",
        )
    return "/".join(parts)
