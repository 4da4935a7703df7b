"""The items of a brief that can be requirements, and how they follow a revision."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rereview_core.review.model import Finding

_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]+"
_TASK = re.compile(rf"([ \t>]*){_MARKER}\[[ xX]\][ \t]+(\S.*)")
_ITEM = re.compile(rf"[ \t>]*(?:{_MARKER}(?:\[[ xX]\][ \t]+)?|#{{1,6}}[ \t]+)")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# Two items that are this much alike are one item, reworded.
_ALIKE = 0.6


class Revision(NamedTuple):
    """What must happen to a review's requirements so that they are the brief's checklist."""

    added: list[str]
    # Undecided requirements with their new words. One that was decided is asked for anew.
    reworded: list[tuple[Finding, str]]
    dropped: list[Finding]


def checklist(brief: str) -> list[str]:
    """The text of each `- [ ]` item, ticked or not, but for those in code blocks and comments."""
    items: list[str] = []
    fence, indent = "", None
    for line in _COMMENT.sub("", brief).split("\n"):
        if mark := _FENCE.match(line):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        if task := None if fence else _TASK.match(line):
            items.append(task[2].strip())
            indent = len(task[1])
        elif indent is not None and not fence and _continues(line, indent):
            items[-1] += f" {line.strip(' >')}".rstrip()
        else:
            indent = None
    return list(dict.fromkeys(items))


def requirements_in(lines: Sequence[str]) -> list[str]:
    """Lines picked from a brief: one requirement for each list item or paragraph among them."""
    items = [""]
    for line in lines:
        marker = _ITEM.match(line)
        if marker or not line.strip():
            items.append("")
        items[-1] += f" {line[marker.end() if marker else 0 :].strip()}"
    return [item.strip() for item in items if item.strip()]


def follow_checklist(held: Sequence[Finding], items: Sequence[str]) -> Revision:
    """`held` are the requirements that came from the checklist before."""
    wanted = {_plain(item): item for item in items}
    gone = [finding for finding in held if _plain(text_of(finding)) not in wanted]
    known = {_plain(text_of(finding)) for finding in held}
    revision = Revision([], [], gone)
    for item in (item for key, item in wanted.items() if key not in known):
        likeness = {f: SequenceMatcher(None, f.title, item).ratio() for f in gone}
        before = max(likeness, key=likeness.__getitem__, default=None)
        if before and before.only_asked_for and likeness[before] >= _ALIKE:
            revision.reworded.append((before, item))
            gone.remove(before)
        else:
            revision.added.append(item)
    return revision


def text_of(requirement: Finding) -> str:
    """One that is too long for a title is whole in its body."""
    return requirement.body if requirement.title.endswith("…") else requirement.title


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _continues(line: str, indent: int) -> bool:
    deeper = len(line) - len(line.lstrip(" \t>")) > indent
    return deeper and bool(line.strip(" \t>")) and not _ITEM.match(line)
