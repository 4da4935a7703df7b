"""What every format is read into."""

import re
from typing import NamedTuple

from rereview_core.review.anchors import Anchor
from rereview_core.review.transitions import DEFECT

MAX_TITLE = 120
# Why a line is set aside that is no passage of its own, such as a heading.
AROUND = "text around the findings"

_COLOUR = r"\x1b\[[0-9;]*[mK]|\x1b\]8;[^\x1b\x07\n]{0,2000}(?:\x1b\\|\x07)"


class Candidate(NamedTuple):
    """A finding that has been read but not yet recorded.

    The anchor's path is as the source spelled it: it may be absolute, or only a file's name.
    """

    title: str
    body: str
    severity: str
    anchor: Anchor | None
    # Where it starts in the source, counted from 1.
    source_line: int
    repro: str = ""
    rule: str = ""
    # How many lines of the body come before `source_line`, when the body is a whole review.
    lead_in: int = 0
    # More places that it is about.
    also: tuple[Anchor, ...] = ()
    kind: str = DEFECT
    # Of a notebook, counted from 1; the anchor's lines are then the cell's.
    cell: int = 0
    # A failed test or build concerns the change even where the change did not touch.
    counts_anywhere: bool = False


class SetAside(NamedTuple):
    """Lines `line` to `end` of the source, which are in no finding."""

    line: int
    end: int
    why: str


class Claim(NamedTuple):
    """What a later review says of an earlier finding, such as "F2: fixed". It closes nothing."""

    # The finding as that review labels it; empty if it gives only the title.
    code: str
    # "fixed", "partly fixed", "not fixed" or "withdrawn".
    status: str
    passage: Candidate


class Reading(NamedTuple):
    """What one source holds."""

    candidates: list[Candidate]
    # A scanner looks at whole files and can be run again; a reviewer does neither.
    is_scan: bool = False
    tools: tuple[str, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    # Results that the tool was told to pass over. They are no findings, but nor are they fixed.
    suppressed: tuple[Candidate, ...] = ()
    # All that a reviewer wrote, for the worker to read however it was split.
    prose: str = ""
    claims: tuple[Claim, ...] = ()
    # Why the tool may not have got to a result, such as "2 skipped".
    left_undone: str = ""

    @property
    def left_out(self) -> tuple[str, ...]:
        """One reason for each entry that is no finding, such as "suppressed"."""
        return tuple(entry.why for entry in self.set_aside if entry.why != AROUND)


def uncluttered(text: str) -> str:
    """Without what copying from a terminal or a web page adds: colours and no-break spaces."""
    plain = text.replace("\xa0", " ").replace("\u202f", " ").replace("\x00", "")
    return re.sub(_COLOUR, "", plain) if "\x1b" in plain else plain


def anchor_at(path: str, first: int = 0, last: int = 0) -> Anchor | None:
    """Sources leave out the end of a range, or give 0 for it."""
    first = max(first, 0)
    return Anchor(path, first, max(first, last) if first else 0) if path else None


def title_of(text: str) -> str:
    """The first line that says something, cut at a word if it is long."""
    line = " ".join(text.lstrip().partition("\n")[0][: MAX_TITLE * 4].split())
    if len(line) <= MAX_TITLE:
        return line
    cut = line[: MAX_TITLE - 1]
    return (cut.rpartition(" ")[0] if " " in cut[MAX_TITLE // 2 :] else cut).rstrip(",;:") + "…"
