"""`path:line: message`, as compilers and linters print it and people type it."""

import re

from rereview_core.errors import BadInput
from rereview_core.imports import cues
from rereview_core.imports.model import Candidate, Reading, anchor_at
from rereview_core.imports.scans import LEVELS, did_not_run, scan_result

_PATH = r"(?P<path>(?:[A-Za-z]:[\\/])?[^\s:`*#>|\"-][^:`*]{0,400}?)"
_RANGE = r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?(?P<column>[:,]\d{1,9})?"
_LINE = re.compile(rf"{_PATH}[:(]{_RANGE}(?::\d+:\d+)?\)?(?::| [-—–]) *(?P<message>\S.*)")
# Ruff and rustc put the message first, and its place on the next line.
_ARROW = re.compile(rf"--> {_PATH}:{_RANGE}$")
_MESSAGE = re.compile(
    rf"(?:(?P<level>(?i:{'|'.join(LEVELS)}))(?: error)?(?:[ \[](?P<coded>[A-Z]+\d+)\]?)?: *)?"
    r"(?:\[?(?P<rule>[A-Z]{1,5}\d{3,4}|invalid-syntax)\]?:? +)?(?:\[\*\] )?(?P<text>.*)"
)
_TRAILING_RULE = re.compile(r" \[([\w=-]+)\]$")
_CLEAN = re.compile(r"All checks passed!|Success: no issues found in \d+ source files?", re.I)
_FAILURE = re.compile(
    r"[\w.-]+ failed$|Traceback \(most recent call last\):$|usage: [\w.-]+ \["
    r"|error: (?:invalid|unexpected) "
    r"|\S+: (?:line \d+: |\d+: )?\S+: (?:command )?not found$|\S+: command not found: "
    r"|\S+: No module named |mypy: (?:error: )?can.{1,3}t (?:read|find)"
)
# These lines name no tool, but each is one tool's own.
_SIGNATURES = {
    "ruff": re.compile(r"All checks passed!|Found \d+ errors?(?:\.$| \()"),
    "mypy": re.compile(r"Success: no issues found|Found \d+ errors? in \d+ files?"),
}
_NO_FILES = "warning: No Python files found"
_CHATTER = re.compile(
    r"Found \d+ (?:errors?|diagnostics?)|\[\*\] \d+ fixable|No fixes available"
    r"|\d+ (?:\w+ )?fix(?:es)? "
    r"|\*{5,} Module |-{10,}$|Your code has been rated|\d+ (?:errors?|warnings?) |warning: "
    r"|In (?:file|function)"
    r"|\d* *\||\^"
)


def matches(text: str) -> bool:
    """Every line must be accounted for: prose among them makes it a review in Markdown."""
    lines = [line for line in text.split("\n") if line.strip()]
    if _FAILURE.match(lines[0]) or any(_ARROW.match(line.strip()) for line in lines[1:4]):
        return "```" not in text
    own = [line for line in lines if _located(line.strip()) or _is_outcome(line)]
    rest = [line for line in lines if not (line[0].isspace() or _CHATTER.match(line))]
    return bool(own) and set(rest) <= set(own)


def check_ran(output: str) -> None:
    """Raises BadInput if a tool's output says that it failed, even after some results."""
    lines = output.split("\n")
    for at, line in enumerate(lines):
        if _FAILURE.match(line) or line.startswith(_NO_FILES):
            raise did_not_run(" ".join(" ".join(lines[at : at + 2]).split()))


def read(text: str) -> Reading:
    check_ran(text)
    lines = text.split("\n")
    found: list[Candidate] = []
    is_scan, unread = False, 0
    details: list[list[str]] = []
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if place := _ARROW.match(line) if number > 1 else None:
            message, start = lines[number - 2].strip(), number - 1
        elif place := _located(line):
            message, start = place["message"], number
        else:
            is_scan |= bool(_CLEAN.match(line))
            if found and (
                line.startswith("help: ") or (not is_scan and raw[:1].isspace() and line)
            ):
                details[-1].append(line)
            elif line and not (is_scan or _CHATTER.match(line) or _is_arrow(lines, number)):
                unread += 1
            continue
        candidate, by_tool = _candidate(place, message, start)
        is_scan |= by_tool
        if found and message.startswith("note: ") and candidate.anchor == found[-1].anchor:
            details[-1].append(message)
        else:
            found.append(candidate)
            details.append([])
    if not found and not is_scan:
        raise BadInput(
            "bad-findings",
            "no line reads like `path:line: message`, and none says that a scan passed. Check "
            "that the scanner ran, or give --format markdown if this is prose.",
        )
    candidates = [
        candidate._replace(body="\n".join([candidate.body, *more]).strip())
        for candidate, more in zip(found, details, strict=True)
    ]
    tools = tuple(tool for tool, mark in _SIGNATURES.items() if any(map(mark.match, lines)))
    return Reading(candidates, is_scan, tools, ("without a place",) * unread)


def _is_arrow(lines: list[str], index: int) -> bool:
    return index < len(lines) and bool(_ARROW.match(lines[index].strip()))


def _is_outcome(line: str) -> bool:
    return bool(_CLEAN.fullmatch(line.strip())) or line.startswith(_NO_FILES)


def _located(line: str) -> re.Match[str] | None:
    match = _LINE.match(line)
    if not match:
        return None
    # A name with spaces needs a column too, or "Note that app.py:3: ..." would be a path.
    path = match["path"]
    is_file = any(mark in path for mark in "./\\") or path.endswith("file")
    is_spaced = " " in path and not (match["column"] or _has_tool_marks(match["message"]))
    return match if is_file and not is_spaced else None


def _has_tool_marks(message: str) -> bool:
    parts = _MESSAGE.match(message)
    return bool(
        parts and (parts["rule"] or parts["coded"] or parts["level"] in ("error", "warning"))
    )


def _candidate(place: re.Match[str], message: str, line: int) -> tuple[Candidate, bool]:
    """The finding, and whether a tool wrote it: people give no columns or rule codes."""
    parts = _MESSAGE.match(message)
    assert parts, "every part of the pattern is optional"
    anchor = anchor_at(place["path"], int(place["first"]), int(place["last"] or 0))
    rule = parts["rule"] or parts["coded"] or ""
    text = parts["text"].strip() or message
    candidate = scan_result(rule, text, parts["level"] or "", anchor, line)
    if not rule and parts["level"] and (trailing := _TRAILING_RULE.search(text)):
        candidate = candidate._replace(rule=trailing[1])
    if place["column"] or candidate.rule:
        return candidate, True
    stated = cues.severity_in(cues.opening(cues.plain(text))[0])
    return candidate._replace(severity=stated or candidate.severity), False
