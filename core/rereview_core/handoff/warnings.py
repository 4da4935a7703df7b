"""The ways in which a worker can get less than the reviewers said."""

from typing import Literal, NamedTuple

from rereview_core.text import visible_line

Code = Literal[
    "no-pointer",
    "record-missing",
    "record-unreadable",
    "record-edited",
    "log-unreachable",
    "render-failed",
    "unsent-findings",
    "unsent-feedback",
    "truncated",
    "not-delivered",
    "stale-handoff",
    "writeback-pending",
    "unknown-events",
]


class FallThrough(NamedTuple):
    """A warning that every face shows in bold red."""

    code: Code
    review: str
    cause: str
    advice: str

    @property
    def message(self) -> str:
        return visible_line(f"{self.review}: {self.cause} {self.advice}")

    def __str__(self) -> str:
        return f"⚠ {self.message} ({self.code})"

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
