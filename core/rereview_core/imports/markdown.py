"""Splitting a review written in free Markdown into findings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.model import Candidate, title_of
from rereview_core.imports.outline import Block, Section, front_matter_length, outline
from rereview_core.imports.places import place_in
from rereview_core.severity import DEFAULT_SEVERITY


class Span(NamedTuple):
    first: int
    last: int
    lead: str
    severity: str | None


def split_markdown(text: str, *, requests_changes: bool | None = None) -> list[Candidate]:
    """The findings in a review. With `requests_changes`, text that is not blank has at least one."""
    lines = text.split("\n")
    root = outline(lines, front_matter_length(lines))
    spans = list(_walk(root, None, False))
    if requests_changes is None:
        requests_changes = cues.verdict_in(text) is not False
    if not spans and requests_changes and text.strip():
        filled = [n for n, line in enumerate(lines, 1) if line.strip()]
        first = next((n for n in filled if n > root.heading.first), filled[0])
        spans = [Span(first, filled[-1], lines[first - 1], None)]
    return [_candidate(span, lines) for span in spans]


def _walk(section: Section, severity: str | None, grouped: bool) -> Iterator[Span]:
    heading = section.heading
    role = cues.role_of(heading.text) if heading.depth > 1 else "unknown"
    severity = cues.severity_in(heading.text) or severity
    if role == "finding" or (grouped and role == "unknown") or re.match(r"\d+\. ", heading.text):
        yield Span(heading.first, section.last, heading.text, severity)
    elif role != "aside":
        starts: list[Block] = [b for b in section.blocks if cues.is_labelled(b.text)]
        if not starts and role == "group":
            starts = [b for b in section.blocks[:1] if b.is_item]
            starts = starts and [b for b in section.blocks if b.is_item]
        for block, after in zip(starts, [*starts[1:], None], strict=False):
            last = after.first - 1 if after else section.blocks[-1].last
            yield Span(block.first, last, block.text, cues.severity_in(block.text[:40]) or severity)
        if role == "group" and not starts and section.blocks and not section.children:
            yield Span(heading.first, section.last, section.blocks[0].text, severity)
        for child in section.children:
            yield from _walk(child, severity, role == "group")


def _candidate(span: Span, lines: list[str]) -> Candidate:
    body = "\n".join(lines[span.first - 1 : span.last]).strip()
    title = title_of(span.lead.replace("**", "")) or title_of(body)
    return Candidate(title, body, span.severity or DEFAULT_SEVERITY, place_in(body), span.first)
