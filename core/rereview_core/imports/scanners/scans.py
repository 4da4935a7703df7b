"""What all scanner formats share, so that one result reads the same in each."""

from rereview_core.errors import BadInput
from rereview_core.imports.model import Candidate, title_of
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
# Ruff and flake8 report a file that they could not open as if it were a result.
_UNREAD_FILE = ("E902", "io-error")


def scan_result(
    rule: str, message: str, level: str, anchor: Anchor | None, source_line: int, more: str = ""
) -> Candidate:
    message = message.strip()
    if rule in _UNREAD_FILE:
        raise did_not_run(f"it could not read {anchor.path if anchor else 'a file'}: {message}")
    title = title_of(message if message.startswith(rule) else f"{rule} {message}")
    body = "\n\n".join(filter(None, ("" if title.endswith(message) else message, more)))
    severity = LEVELS.get(level.strip().lower(), DEFAULT_SEVERITY)
    return Candidate(title, body, severity, anchor, source_line, rule=rule)


def did_not_run(cause: str) -> BadInput:
    return BadInput(
        "scan-failed",
        f"the scan did not run ({title_of(cause)}), so this is no clean result. "
        "Fix the scanner's command and run it again.",
    )
