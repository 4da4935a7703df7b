"""Which items of the brief are requirements, and how each stands."""

from collections.abc import Iterable

from rereview_core.review.checklist import requirements_in, text_of
from rereview_core.review.model import Finding
from rereview_core.review.transitions import REQUIREMENT

_LONGEST_ITEM = 20


def requirement_marks(brief: str, findings: Iterable[Finding]) -> dict[int, str]:
    """By the number of the line that the item starts on."""
    marks = {
        _plain(text_of(finding)): "☐" if finding.open else "✓" if finding.state == "met" else "-"
        for finding in findings
        if finding.kind == REQUIREMENT and not finding.dropped_by
    }
    lines = brief.split("\n") if marks else []
    return {
        at + 1: marks[_plain(item)]
        for at, text in enumerate(lines)
        if text.strip()
        for length in (1, _LONGEST_ITEM)
        for item in requirements_in(lines[at : at + length])[:1]
        if _plain(item) in marks
    }


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
