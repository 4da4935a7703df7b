"""How much a finding matters."""

from rereview_core.errors import BadInput
from rereview_core.text import listed

SEVERITIES = ("blocker", "major", "minor", "note")
DEFAULT_SEVERITY = "major"


def parse_severity(word: str) -> str:
    severity = word.strip().lower()
    if severity not in SEVERITIES:
        raise BadInput(
            "bad-severity", f"'{word}' is not a severity. Use {listed(SEVERITIES, 'or')}."
        )
    return severity


def severity_rank(severity: str) -> int:
    """0 for the gravest."""
    return SEVERITIES.index(severity)


def gravest(*severities: str) -> str:
    return min(severities, key=severity_rank)


def blocks_approval(severity: str) -> bool:
    return severity in ("blocker", "major")
