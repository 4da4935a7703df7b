"""Cycle records: the Markdown file that a rejection's pointer leads to."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from rereview_core.errors import BadInput
from rereview_core.json_codec import format_json
from rereview_core.pointers import Pointer
from rereview_core.review.model import Finding
from rereview_core.text import decode_document, fenced, listed, visible, visible_line

RecordFault = Literal["record-missing", "record-unreadable", "record-edited"]
# A heading, a rule that would make one, or HTML.
_STRUCTURE = re.compile(r"^ {0,3}(#{1,6}(\s|$)|[-=]+ *$|<)", re.MULTILINE)
_CLOSED_BLOCK = re.compile(r"^(`{3,})\w*\n(?:(?!.*```).*\n)*\1$", re.MULTILINE)


def iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def render_record(
    pointer: Pointer, reviewer: str, time: int, message: str, findings: Sequence[Finding]
) -> str:
    """The record has no word of the target lane, so that every route writes the same one."""
    places = [
        {"path": f.anchor.path}
        | ({"line_range": f"{f.anchor.first}-{f.anchor.last}"} if f.anchor.first else {})
        for f in findings
        if f.anchor
    ]
    fields = {
        "cycle_number": int(pointer.cycle),
        "mission_slug": pointer.mission,
        "wp_id": pointer.name,
        "reviewer_agent": reviewer,
        "reviewed_at": iso_time(time),
        "affected_files": places,
    }
    # JSON is YAML too, and quotes whatever needs it.
    front = "".join(f"{key}: {format_json(value)}\n" for key, value in fields.items())
    return f"---\n{front}---\n\n{render_feedback(message, findings)}"


def render_feedback(message: str, findings: Sequence[Finding]) -> str:
    parts = [_contained(message)] if says_more(message, findings) else []
    parts += [_entry(finding) for finding in findings]
    return visible("\n\n".join(parts)) + "\n"


def quoted(text: str, indent: str = "") -> str:
    """A Markdown quotation, which ends any heading, list or code block that `text` leaves open."""
    lines = text.strip("\n").split("\n") if text.strip() else []
    return "\n".join(f"{indent}> {line}" if line else f"{indent}>" for line in lines)


def _contained(text: str) -> str:
    """Quoted only if it could end or imitate a section, since other tools read these files too."""
    text = text.strip()
    loose_fence = re.search("```|~~~", _CLOSED_BLOCK.sub("", text))
    return quoted(text) if loose_fence or _STRUCTURE.search(text) else text


def says_more(message: str, findings: Sequence[Finding]) -> bool:
    """False if the message is blank, or became one finding word for word."""
    text = message.strip()
    return bool(text) and not any(text in (f.title, f.body.strip()) for f in findings)


def finding_heading(finding: Finding) -> str:
    return f"## {finding.label} ({finding.weight}): {visible_line(finding.title)}"


def _entry(finding: Finding) -> str:
    parts = [finding_heading(finding)]
    if finding.anchor and finding.anchored_on:
        parts.append(f"At {visible_line(str(finding.anchor))} in {finding.anchored_on.label}.")
    if finding.about:
        parts.append(f"It is about {visible_line(str(finding.about))}.")
    if finding.also:
        parts.append(f"Also at {listed(visible_line(str(place)) for place in finding.also)}.")
    if finding.body.strip():
        parts.append(_contained(finding.body))
    if finding.repro:
        parts.append(f"Reproduce with:\n{fenced(finding.repro, 'sh')}")
    return "\n\n".join(parts)


def record_text(stored: bytes) -> str | None:
    """A record file's text, however an editor saved it; None if it is no text."""
    try:
        return decode_document(stored, "The record")
    except BadInput:
        return None


def record_fault(written: str, stored: bytes | None) -> RecordFault | None:
    """How the file on disk differs from what the log says was written, if it does."""
    if stored is None:
        return "record-missing"
    text = record_text(stored)
    if text is not None and text.strip() == written.strip():
        return None
    front, _, body = (text or "").partition("\n---\n")
    intact = front.startswith("---\n") and "\ncycle_number:" in front and body.strip()
    return "record-edited" if intact else "record-unreadable"
