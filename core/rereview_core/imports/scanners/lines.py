"""`path:line: message`, as compilers and linters print it and people type it."""

import re

from rereview_core.errors import BadInput
from rereview_core.imports import labels
from rereview_core.imports.model import Candidate, Reading, SetAside, anchor_at
from rereview_core.imports.scanners.scans import BESIDE, LEVELS, did_not_run, scan_result

_PATH = r"(?P<path>(?:[A-Za-z]:[\\/])?[^\s:`*#>|\"-][^:`*]{0,400}?)"
_RANGE = (
    r"(?:cell (?P<cell>\d{1,6}):)?(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?(?P<column>[:,]\d{1,9})?"
)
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
    r"|\S+: error: Cannot read file"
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
    r"|\*{5,} Module |-{10,}$|Your code has been rated|\d+ (?:errors?|warnings?)\b|warning: "
    r"|In (?:file|function)|\S+: (?:In|At) \w|Note: |compilation terminated|\S+: (?:all"
    r"|some) warnings"
    r"|g?make(?:\[\d+\])?: |\d* *\||\^"
)
_FIX_LINE = re.compile(r"\d+ +[-+](?: |$)|\.\.\.|note: ")
# A compiler points into a line of source that it quotes.
_CARET = re.compile(r"[ \d|]*+[ ~]*+\^[ ~^]*+")
# Such as the linker's.
_UNPLACED = re.compile(r"(?:\S+: )?(?:fatal )?error: \S|.{0,300}: undefined reference to ")
_RUST_TOTAL = re.compile(r"error: (?:aborting due to|could not compile)")
# Of rustc, tsc, and Microsoft's compilers.
_COMPILERS_CODE = re.compile(r"(?:E|TS|CS?)\d{4,5}")


def matches(text: str) -> bool:
    """Every line must be accounted for: prose among them makes it a review in Markdown."""
    lines = [line for line in text.split("\n") if line.strip()]
    if _FAILURE.match(lines[0]) or any(_ARROW.match(line.strip()) for line in lines[1:4]):
        return "```" not in text
    placed = [line for line in lines if _located(line.strip())]
    own = [*placed, *filter(_is_outcome, lines)]
    has_arrow = any(_ARROW.match(line.strip()) for line in lines)
    if has_arrow or (own and (any(map(_CARET.fullmatch, lines)) or _is_signed(lines, placed))):
        return not any(line.startswith(("```", "# ", "## ")) for line in lines)
    rest = [line for line in lines if not (line[0].isspace() or _CHATTER.match(line))]
    return bool(own) and set(rest) <= set(own)


def _is_signed(lines: list[str], placed: list[str]) -> bool:
    """It has a tool's total, and a tool wrote every line that is `placed`."""
    if not (placed and _tools_in(lines)):
        return False
    return all(has_results(line) or ": note: " in line for line in placed)


def _tools_in(lines: list[str]) -> tuple[str, ...]:
    return tuple(tool for tool, mark in _SIGNATURES.items() if any(map(mark.match, lines)))


def has_results(text: str) -> bool:
    """Whether a tool wrote one of its lines: people give no columns, rule codes or arrows."""
    lines = [line.strip() for line in text.split("\n")]
    places = filter(None, map(_located, lines))
    is_marked = any(place["column"] or _has_tool_marks(place["message"]) for place in places)
    return is_marked or any(_ARROW.match(line) or _CLEAN.match(line) for line in lines)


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
    is_scan = any(map(_CARET.fullmatch, lines)) or any(map(_CLEAN.match, lines))
    # Ruff and rustc quote so much source that it would bury the message.
    keeps_source = not any(_ARROW.match(line.strip()) for line in lines)
    details: list[list[str]] = []
    unread = []
    for number, (raw, after) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        line = raw.strip()
        if place := _ARROW.match(line) if number > 1 else None:
            message, start = lines[number - 2].strip(), number - 1
        elif not _CARET.fullmatch(after) and (place := _located(line)):
            message, start = place["message"], number
        elif not line or _ARROW.match(after.strip()) or _CLEAN.match(line):
            continue
        elif _UNPLACED.match(line if keeps_source else raw) and not _RUST_TOTAL.match(line):
            found.append(scan_result("", line, "error", None, number))
            details.append([])
            continue
        else:
            is_part = raw[0].isspace() or _CARET.fullmatch(after) or _CARET.fullmatch(raw)
            is_kept = is_part and found and (keeps_source or not found[-1].anchor)
            if is_kept or (found and line.startswith("help: ")):
                details[-1].append(raw.rstrip() if is_scan else line)
            elif not (_CHATTER.match(line) or (found and (is_part or _FIX_LINE.match(line)))):
                unread.append(
                    SetAside(number, number, "without a place" if keeps_source else BESIDE)
                )
            continue
        candidate, by_tool = _candidate(place, message, start)
        is_scan |= by_tool
        is_note = found and message.startswith("note: ") and found[-1].severity != "note"
        if is_note and (place["column"] or candidate.anchor == found[-1].anchor):
            details[-1].append(message if candidate.anchor == found[-1].anchor else line)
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
        candidate._replace(body="\n".join([candidate.body, *more]).strip("\n"))
        for candidate, more in zip(found, details, strict=True)
    ]
    return Reading(candidates, is_scan, _tools_in(lines), tuple(unread))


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
    candidate = candidate._replace(cell=int(place["cell"] or 0))
    if not rule and parts["level"] and (trailing := _TRAILING_RULE.search(text)):
        candidate = candidate._replace(rule=trailing[1])
    is_compilers = not candidate.rule or _COMPILERS_CODE.fullmatch(parts["coded"] or "")
    if parts["level"] in ("error", "fatal") and is_compilers:
        candidate = candidate._replace(counts_anywhere=True)
    if place["column"] or candidate.rule:
        return candidate, True
    stated = labels.label_of(text).severity
    return candidate._replace(severity=stated, counts_anywhere=True) if stated else candidate, False
