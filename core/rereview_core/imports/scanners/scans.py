"""What all scanner formats share, so that one result reads the same in each."""

from collections.abc import Container, Sequence
from itertools import groupby

from rereview_core.errors import BadInput
from rereview_core.imports.model import Candidate, SetAside, title_of
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import DEFAULT_SEVERITY

LEVELS = {
    "fatal": "blocker",
    "error": "major",
    "warning": "minor",
    "info": "note",
    "note": "note",
    "hint": "note",
    "none": "note",
}
BESIDE = "outside the tool's output"
# Ruff and flake8 report a file that they could not open as if it were a result.
_UNREAD_FILE = ("E902", "io-error")
_SYNTAX_ERRORS = ("E999", "invalid-syntax", "syntax-error")


def scan_result(
    rule: str, message: str, level: str, anchor: Anchor | None, source_line: int, more: str = ""
) -> Candidate:
    message = message.strip()
    if rule in _UNREAD_FILE:
        raise did_not_run(f"it could not read {anchor.path if anchor else 'a file'}: {message}")
    title = title_of(message if message.startswith(rule) else f"{rule} {message}")
    body = "\n\n".join(filter(None, ("" if title.endswith(message) else message, more)))
    severity = LEVELS.get(level.strip().lower(), DEFAULT_SEVERITY)
    is_unparsed = rule in _SYNTAX_ERRORS or message.startswith("Parsing error:")
    return Candidate(
        title, body, severity, anchor, source_line, rule=rule, counts_anywhere=is_unparsed
    )


def around(lines: Sequence[str], own: Container[int]) -> tuple[SetAside, ...]:
    """The lines that say something and are not the tool's `own`, by their numbers."""
    others = (n for n, line in enumerate(lines, 1) if line.strip() and n not in own)
    runs = (list(run) for _, run in groupby(enumerate(others), lambda at: at[1] - at[0]))
    return tuple(SetAside(run[0][1], run[-1][1], BESIDE) for run in runs)


def did_not_run(cause: str) -> BadInput:
    return BadInput(
        "scan-failed",
        f"the scan did not run ({title_of(cause)}), so this is no clean result. "
        "Fix the scanner's command and run it again.",
    )
