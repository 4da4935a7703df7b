"""What each kind of event holds. These types are also the shapes that events are checked against.

Stored logs must stay sound, so a type may only ever admit more, and a new key is `NotRequired`.
"""

import re
from collections.abc import Callable, Collection
from typing import Annotated, Any, NotRequired, TypedDict

from rereview_core.canonical import Json
from rereview_core.checks.statuses import STATUSES
from rereview_core.errors import BadInput
from rereview_core.lanes import LANES
from rereview_core.log.shapes import fits, shape_of
from rereview_core.names import is_object_id
from rereview_core.review.anchors import repository_path
from rereview_core.review.evidence import KINDS, Evidence
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import FINDING_KINDS, TRANSITIONS

_LAST_TIME = 253_402_300_799  # The end of the year 9999.


def _matching(pattern: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


def _one_of(words: Collection[str]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and value in words


def _is_anchor(value: Any) -> bool:
    if not (isinstance(value, list) and [type(part) for part in value] == [str, int, int]):
        return False
    path, first, last = value
    try:
        return bool(repository_path(path) == path and 0 <= first <= last < 10**9)
    except BadInput:
        return False


def _is_evidence(value: Any) -> bool:
    if not isinstance(value, dict) or not fits(value.get("kind"), _one_of(KINDS)):
        return False
    shapes: dict[str, Any] = {k: type(v) for k, v in Evidence._field_defaults.items()}
    shapes |= {"exit_code": int, "commit": is_object_id, "since": is_object_id, "output": _is_id}
    return all(fits(item, shapes[key]) for key, item in value.items() if key in shapes)


def _is_changes(value: Any) -> bool:
    return fits(value, shape_of(Changes)) and value.keys() <= Changes.__annotations__.keys()


_is_id = _matching("[0-9a-f]{64}")
Id = Annotated[str, _is_id]
Commit = Annotated[str, is_object_id]
Ref = Annotated[str, _matching(r"[^-\x00][^\x00]*")]
Severity = Annotated[str, _one_of(SEVERITIES)]
Lane = Annotated[str, _one_of(LANES)]
StoredAnchor = Annotated[list[Any], _is_anchor]
StoredEvidence = Annotated[Json, _is_evidence]


class Envelope(TypedDict):
    format: int
    kind: str
    review: Id
    actor: str
    signer: Id
    data: Json
    time: Annotated[int, lambda value: type(value) is int and 0 <= value <= _LAST_TIME]
    parents: Annotated[list[str], lambda ids: fits(ids, [_is_id]) and len(set(ids)) == len(ids)]
    blobs: list[Id]
    distrusted: list[Id]


class BriefBody(TypedDict):
    label: Annotated[str, _matching(r"r[1-9]\d{0,8}")]
    text: str
    plan: str
    rules: str


class OpenedBody(BriefBody):
    name: str
    title: str
    pr_url: str
    base: Commit
    base_ref: Ref | None
    branch: Ref | None


class Work(TypedDict):
    base: Commit
    head: Commit
    tree: Commit
    empty: bool
    source: str
    branch: Ref | None
    base_ref: Ref | None
    left_out: list[Annotated[list[str], lambda pair: fits(pair, [str]) and len(pair) == 2]]


class VersionBody(TypedDict):
    label: Annotated[str, _matching(r"v[1-9]\d{0,8}")]
    work: Work
    claims: dict[str, str]
    brief: Id
    worker: str | None
    journal_head: str
    journal: str
    lanes: list[Lane]
    # The worker's evidence for its claims, by finding.
    cites: NotRequired[dict[str, list[StoredAnchor]]]
    proofs: NotRequired[dict[str, str]]
    # Why another tool's version is only a guess.
    doubt: NotRequired[str]


class StoredSubject(TypedDict):
    kind: Annotated[str, _one_of(("commit", "brief", "deleted"))]
    name: str
    first: int
    last: int


class FindingBody(TypedDict):
    label: Annotated[str, _matching(r"F[1-9]\d{0,8}")]
    title: str
    body: str
    severity: Severity
    repro: str
    origin: Json
    anchor: StoredAnchor | None
    code: str
    version: Id | None
    lanes: list[Lane]
    kind: NotRequired[Annotated[str, _one_of(FINDING_KINDS)]]
    # Further places that it names.
    also: NotRequired[list[StoredAnchor]]
    about: NotRequired[StoredSubject]


class Changes(TypedDict):
    title: NotRequired[str]
    body: NotRequired[str]
    repro: NotRequired[str]
    severity: NotRequired[Severity]
    anchor: NotRequired[StoredAnchor]


class AmendmentBody(TypedDict):
    finding: Id
    changes: Annotated[Changes, _is_changes]
    version: Id | None
    code: str
    insists: bool
    reason: str
    self_review: str
    lanes: list[Lane]


class StoredResult(TypedDict):
    finding: Id
    status: Annotated[str, _one_of(STATUSES)]
    command: str
    exit_code: int | None
    # A blob's hash, or nothing.
    output: str
    why: str


class RepeatBody(TypedDict):
    finding: Id
    version: Id | None
    title: str
    body: str
    origin: Json
    # It was reported by its own command, which failed.
    result: NotRequired[StoredResult]


class AssessmentBody(TypedDict):
    finding: Id
    version: Id
    transition: Annotated[str, _one_of([t.name for t in TRANSITIONS.values() if not t.stored_as])]
    # The transition that was chosen, if format 1 has no word for it.
    word: NotRequired[Annotated[str, _one_of(TRANSITIONS)]]
    despite: NotRequired[str]
    assessor: str
    evidence: list[StoredEvidence]
    note: str
    self_review: str
    lanes: list[Lane]
    by: Id | None
    by_severity: Severity | None


class StoredCycle(TypedDict):
    number: int
    message: str
    findings: list[Id]
    record: Annotated[str, _matching("[^\ud800-\udfff]*")]  # It is written to a file as UTF-8.


class PassageBody(TypedDict):
    lanes: Annotated[list[str], lambda lanes: fits(lanes, [_one_of(LANES)]) and len(lanes) > 1]
    cycle: StoredCycle | None
    review_ref: str | None
    review_result: Json | None


class VerdictBody(PassageBody):
    verdict: Annotated[str, _one_of(("approved", "changes_requested"))]
    version: Id
    brief: Id
    assessments: list[Id]
    self_review: str
    # Of an approval. A rejection's message is in its cycle.
    message: NotRequired[str]
    despite: NotRequired[str]


class MoveBody(PassageBody):
    forced: bool
    reason: str


class HandoffBody(TypedDict):
    worker: str
    prompt: Id
    brief: Id | None
    version: Id | None
    cycles: list[Id]
    findings: list[Id]
    left_out: list[str]
    warnings: list[str]
    stood: Json
    lanes: list[Lane]
    # What it held whole of all that reviewers had said.
    said: NotRequired[list[str]]
    # The last events that its prompt knew of, if more were recorded while that was on its way.
    built_on: NotRequired[list[Id]]


class ReplyBody(TypedDict):
    finding: Id | None
    act: Annotated[str, _one_of(("says", "asks", "disputes"))]
    text: str
    by_worker: bool


class CheckBody(TypedDict):
    version: Id
    results: list[StoredResult]
    # The version went straight back to its worker, and no reviewer was called.
    bounced: bool


class RequirementsBody(TypedDict):
    """Follows the findings that it names. A release without requirements asks for an upgrade."""

    added: list[Id]
    # Those that a revised brief no longer asks for.
    dropped: list[Id]
    # They are items of the brief's checklist, which the review follows from now on.
    checklist: bool


class UndoBody(TypedDict):
    event: Id
