"""The things that a review is made of. Each one's id is that of the event that made it."""

from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.log.bodies import FindingBody
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.severity import blocks_approval

APPROVED, CHANGES_REQUESTED = "approved", "changes_requested"


class Brief(NamedTuple):
    """One revision of what was asked for."""

    id: str
    label: str
    text: str
    plan: str
    rules: str
    actor: str
    time: int

    @property
    def content(self) -> tuple[str, str, str]:
        return self.text, self.plan, self.rules


class Submission(NamedTuple):
    """The work in a version, as git has it."""

    base: str
    head: str
    tree: str
    # True when the head's tree is the base's.
    empty: bool = False
    # "commit", "uncommitted" or "patch".
    source: str = "commit"
    branch: str | None = None
    # The ref that the base follows from here on, if it follows one.
    base_ref: str | None = None
    # Files that were there but are not in the head commit, each with the reason.
    left_out: tuple[tuple[str, str], ...] = ()


class Version(NamedTuple):
    id: str
    label: str
    position: int
    work: Submission
    brief: Brief
    worker: str | None
    # What the worker says of each finding, by the finding's id.
    claims: dict[str, str]
    journal_head: str
    actor: str
    time: int


class Assessment(NamedTuple):
    id: str
    version: Version
    transition: str
    assessor: str
    evidence: tuple[Evidence, ...]
    note: str
    # The id of the finding that replaces this one.
    by: str | None
    self_review: str
    actor: str
    time: int
    trusted: bool


class Amendment(NamedTuple):
    id: str
    # Each changed field, as (before, after).
    changes: dict[str, tuple[str, str]]
    reason: str
    self_review: str
    actor: str


class Finding:
    """One thing that a reviewer wants, as it stands after all that was said of it."""

    def __init__(
        self, event_id: str, label: str, data: FindingBody, version: Version | None, actor: str
    ) -> None:
        self.id = event_id
        self.label = label
        self.title = data["title"]
        self.body = data["body"]
        self.severity = data["severity"]
        self.repro = data["repro"]
        self.anchor = Anchor(*data["anchor"]) if data["anchor"] else None
        # The anchored lines, as they were in the version that the anchor is counted in.
        self.code = data["code"]
        self.anchored_on = self.raised_on = version
        self.raised_by = actor
        # Where it came from, if it was not typed in: a scanner's rule, a thread, a fingerprint.
        self.origin = data["origin"]
        self.open = True
        # The event that raised it, or last reopened it or made it graver.
        self.opened_in = event_id
        self.assessments: list[Assessment] = []
        # The assessments that count and that no later one has seen: several after a fork.
        self.latest: list[Assessment] = []
        # Forks disagree on whether it is open. Until it is assessed again, it is.
        self.contested = False
        self.amendments: list[Amendment] = []
        self.replaces: list[Finding] = []
        self.repeats: list[Json] = []
        self.trusted = True

    @property
    def blocking(self) -> bool:
        return self.open and blocks_approval(self.severity)

    @property
    def state(self) -> str:
        """`open`, or the transition that closed it."""
        return closing.transition if (closing := self.closing) else "open"

    @property
    def closing(self) -> Assessment | None:
        """The assessment that closed it, if it is closed."""
        closers = (a for a in reversed(self.assessments) if a.trusted and a.transition != "holds")
        return None if self.open else next(closers, self.assessments[-1])


class Cycle(NamedTuple):
    """One trip back to the worker: a rejection or a send-back."""

    id: str
    number: int
    # None or a marker only in a log that another tool wrote.
    pointer: str | None
    record: str
    message: str
    # The ids of the findings that were open, and so in the record.
    findings: tuple[str, ...]
    actor: str


class Verdict(NamedTuple):
    """The end of a round."""

    id: str
    number: int
    verdict: str
    version: Version | None
    brief: Brief
    assessments: tuple[str, ...]
    cycle: Cycle | None
    self_review: str
    actor: str
    time: int
    trusted: bool

    @property
    def approves(self) -> bool:
        return self.verdict == APPROVED


class Move(NamedTuple):
    """A move that someone asked for by name, as opposed to the hops of everyday commands."""

    id: str
    from_lane: str
    to_lane: str
    forced: bool
    reason: str
    cycle: Cycle | None
    actor: str
    time: int

    @property
    def is_override(self) -> bool:
        return self.forced and self.to_lane in ("approved", "done")


class Handoff(NamedTuple):
    """Exactly what a worker was given."""

    id: str
    worker: str
    # The hash of the blob that holds the prompt.
    prompt: str
    # The revision that the worker holds after this; None if it never got one whole.
    brief: Brief | None
    version: Version | None
    cycles: tuple[str, ...]
    findings: tuple[str, ...]
    # What a size budget left out: findings by id, other parts by name.
    left_out: tuple[str, ...]
    warnings: tuple[str, ...]
    # The state of the checkout that the worker stood in.
    stood: Json
    actor: str
    time: int


class Conflict(NamedTuple):
    """Two clones decided differently, neither knowing of the other."""

    events: tuple[str, str]
    message: str
