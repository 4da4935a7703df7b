"""The bodies of events that change no finding, round or lane. Each feature reads its own.

Format 1 admits these kinds with any data, so a reader passes over one that is malformed.
"""

from typing import Annotated, NotRequired, TypedDict

from rereview_core.canonical import Json
from rereview_core.log.bodies import Commit
from rereview_core.log.shapes import fits

_SIGNED_REVIEW = {
    **dict.fromkeys(("v", "pass_index", "timestamp"), int),
    **dict.fromkeys(("pr_url", "verdict", "issue_hash", "ruleset_digest"), str),
    "findings": list,
}


class Attachment(TypedDict):
    # Its line in the timeline.
    summary: NotRequired[str]


class ReceiptBody(Attachment):
    verdict: str
    prev_hash: str
    diff: str
    outline: Annotated[Json, lambda value: fits(value, {"assessments": [{"event": str}]})]
    receipt: Annotated[Json, lambda value: fits(value, _SIGNED_REVIEW)]


class ImportBody(Attachment):
    text: str
    report: str


class _BoundFinding(TypedDict):
    rule: str
    path: str
    line: int
    summary: str


class _SignedAutofix(TypedDict):
    fix_commit_hash: Commit
    gate_passed: bool
    gate_summary: str


class AttemptBody(Attachment):
    finding: str
    version: str
    fix: str
    gate: str
    output: str
    bound: _BoundFinding
    receipt: _SignedAutofix


class AppliedBody(Attachment):
    applied: str


class TranscriptBody(Attachment):
    prompt: str
    reply: str


class JournalBody(Attachment):
    version: str
    journal_head: str
    journal: str


class LoopEndBody(Attachment):
    outcome: str
    reason: str


class GitHubBody(Attachment):
    """Only the entries that have changed."""

    facts: NotRequired[dict[str, str]]
    heads: NotRequired[dict[str, str]]
    texts: NotRequired[dict[str, str]]
    claims: NotRequired[dict[str, str]]
    published: NotRequired[dict[str, str]]


class WrittenBackBody(Attachment):
    """Ours: the other tool has the verdict or move that this confirms."""

    confirms: str


class TakenBackBody(Attachment):
    """Mirrored: the other tool's own copy of a verdict or move of ours."""

    of: str
    pointer: str | None
