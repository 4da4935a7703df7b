"""What CodeRabbit's command line prints, and its prompt for agents. The rest is Markdown."""

import re
from collections.abc import Sequence

from rereview_core.imports.model import Candidate, Reading, anchor_at
from rereview_core.imports.prose.candidates import candidate_from, set_aside, taken_lines
from rereview_core.review.severity import DEFAULT_SEVERITY

_HEADER = re.compile(
    r"^File: (?P<path>.+)\n(?:Line: (?P<first>\d{1,9})(?: to (?P<last>\d{1,9}))?.*\n)?"
    r"Type: (?P<type>\w+)[ \t]*$",
    re.MULTILINE,
)
_END = re.compile(r"^(?:={20,}|Review completed\b)", re.MULTILINE)
_CAPTION = re.compile(r"\s*(?:Comment:|Prompt for AI Agents?:)?\s*(?:Verify each finding.*\s*)?")
_PLACE = re.compile(r"In @?\S+ (?:around|at) lines? \d+(?: ?(?:-|to) ?\d+)?, ")
_PROMPTED = re.compile(
    r"^(?:In |Review comments at\s)`?@(?P<path>[^\s`]+)`?:$"
    r"|^- (?:Around l|L)ines? (?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?: "
    r"(?P<said>.+(?:\n(?![-`]).+)*)",
    re.MULTILINE,
)
_SEVERITIES = {"nitpick": "note", "refactor_suggestion": "minor"}


def matches(text: str) -> bool:
    is_clean = text.startswith("Starting CodeRabbit review") and "\nReview completed" in text
    return is_clean or bool(re.search(r"^={20,}\n" + _HEADER.pattern[1:], text, re.MULTILINE))


def read(text: str) -> Reading:
    found, line, at = [], 1, 0
    headers = list(_HEADER.finditer(text))
    for header, after in zip(headers, [*headers[1:], None], strict=False):
        line, at = line + text.count("\n", at, header.start()), header.start()
        limit = after.start() if after else len(text)
        end = stop.start() if (stop := _END.search(text, header.end(), limit)) else limit
        said = _CAPTION.sub("", text[header.end() : end], count=1)
        severity = _SEVERITIES.get(header["type"], DEFAULT_SEVERITY)
        candidate = candidate_from(_PLACE.sub("", said, count=1) or header[0], line, severity)
        anchor = anchor_at(
            header["path"].strip(), int(header["first"] or 0), int(header["last"] or 0)
        )
        found.append(candidate._replace(body=text[at:end].rstrip(), anchor=anchor))
    lines = text.split("\n")
    return Reading(
        found, tools=("CodeRabbit",), set_aside=set_aside(lines, taken_lines(found, lines))
    )


def prompted(text: str, found: Sequence[Candidate]) -> list[Candidate]:
    """A review on GitHub holds its inline comments only in a fenced prompt, after the others."""
    known = {(c.anchor.path, c.anchor.first) for c in found if c.anchor}
    comments, path, line, at = [], "", 1, 0
    for match in _PROMPTED.finditer(text):
        line, at = line + text.count("\n", at, match.start()), match.start()
        path = match["path"] or path
        if path and match["said"] and (path, int(match["first"])) not in known:
            anchor = anchor_at(path, int(match["first"]), int(match["last"] or 0))
            comment = candidate_from(match["said"], line, DEFAULT_SEVERITY)
            comments.append(comment._replace(body=match[0], anchor=anchor))
    return comments
