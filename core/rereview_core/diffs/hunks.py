"""The changed lines of one file, numbered as git numbers them."""

import re
from typing import NamedTuple

from rereview_core.errors import BadInput
from rereview_core.text import source_lines

NO_NEWLINE = "\\ No newline at end of file"

_HEADER = re.compile(r"@@ -([0-9]{1,9})(?:,([0-9]{1,9}))? \+([0-9]{1,9})(?:,([0-9]{1,9}))? @@ ?")


class Line(NamedTuple):
    """`sign` is "+", "-" or " ". The number is 0 on a side that lacks the line. A CR stays."""

    sign: str
    old: int
    new: int
    text: str
    newline: bool = True


class Hunk(NamedTuple):
    """As in git's header: with a count of 0, the start is the line before the change."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    heading: str
    lines: tuple[Line, ...]

    @property
    def header(self) -> str:
        ranges = f"-{self.old_start},{self.old_count} +{self.new_start},{self.new_count}"
        return f"@@ {ranges} @@ {self.heading}".rstrip(" ")

    @property
    def text(self) -> str:
        """The hunk as it stands in a patch, header included."""
        body = (
            f"{line.sign}{line.text}\n" + ("" if line.newline else f"{NO_NEWLINE}\n")
            for line in self.lines
        )
        return f"{self.header}\n{''.join(body)}"


def parse_hunks(text: str) -> list[Hunk]:
    """Read a file's part of a patch, from its first `@@` on. Raises BadInput if it is damaged."""
    rows = source_lines(text)
    starts = [index for index, row in enumerate(rows) if row.startswith("@") or not index]
    ends = [*starts[1:], len(rows)]
    return [_hunk(rows[at], rows[at + 1 : end]) for at, end in zip(starts, ends, strict=False)]


def _hunk(header: str, rows: list[str]) -> Hunk:
    match = _HEADER.match(header)
    if not match:
        raise _damaged(header, "is not a hunk header")
    old_start, old_count, new_start, new_count = (int(n or 1) for n in match.groups())
    old, new = old_start, new_start
    lines: list[Line] = []
    for row in rows:
        sign = row[:1]
        if sign == "\\" and lines:
            lines[-1] = lines[-1]._replace(newline=False)
        elif sign in ("+", "-", " "):
            lines.append(Line(sign, 0 if sign == "+" else old, 0 if sign == "-" else new, row[1:]))
            old += sign != "+"
            new += sign != "-"
        else:
            raise _damaged(row, "is not a line of a hunk")
    if (old - old_start, new - new_start) != (old_count, new_count):
        raise _damaged(header, "does not agree with the lines under it")
    return Hunk(old_start, old_count, new_start, new_count, header[match.end() :], tuple(lines))


def _damaged(row: str, fault: str) -> BadInput:
    return BadInput("bad-diff", f"The diff is damaged: {row[:80]!r} {fault}.")
