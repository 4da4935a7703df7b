"""The things that a review is made of. Each one's id is that of the event that made it."""

from collections.abc import Mapping
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.checks.statuses import (
    FAILED,
    FAILING,
    NOT_RUN,
    PROVES_NOTHING,
    REGRESSED,
    STATUSES,
)
from rereview_core.log.bodies import FindingBody
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.severity import blocks_approval
from rereview_core.review.transitions import DEFECT, REQUIREMENT, VOUCHING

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
    # The lines that the worker cites and the command that it offers as proof, by finding id.
    cites: Mapping[str, tuple[Anchor, ...]] = {}
    proofs: Mapping[str, str] = {}
    # Why it is only a guess, if another tool recorded no commit for it.
    doubt: str = ""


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
    # Why it stands although a check, or the lack of any change, speaks against it.
    despite: str = ""


class Reply(NamedTuple):
    """Anyone's text on a finding, or on the review as a whole."""

    id: str
    finding: str | None
    # "says", "asks" or "disputes".
    act: str
    text: str
    by_worker: bool
    actor: str
    time: int


class Repeat(NamedTuple):
    """A finding was reported again, perhaps in other words."""

    id: str
    version: str | None
    title: str
    body: str
    origin: Json
    actor: str


class CheckResult(NamedTuple):
    """What one of a finding's commands did."""

    finding: str
    status: str
    command: str
    # None: it was not run, or ran out of time.
    exit_code: int | None = None
    # The hash of the blob with what it printed.
    output: str = ""
    # What the status rests on, such as the test lines that were altered.
    why: str = ""

    def as_evidence(self, version: Version) -> Evidence:
        return Evidence(
            "run",
            version.work.head,
            command=self.command,
            exit_code=self.exit_code,
            output=self.output,
            passed=self.status not in (*FAILED, *NOT_RUN),
            proves_nothing=self.status == PROVES_NOTHING,
            status=self.status,
        )


class Check(NamedTuple):
    id: str
    version: Version
    results: tuple[CheckResult, ...]
    bounced: bool
    actor: str


class Subject(NamedTuple):
    """What a finding is about, if that is not in the version's files."""

    # "commit" (its message), "brief" or "deleted".
    kind: str
    # The commit, the brief's label, or the file's path.
    name: str
    first: int = 0
    last: int = 0

    def __str__(self) -> str:
        if self.kind == "commit":
            return f"the message of commit {self.name[:10]}"
        place = Anchor(self.name, self.first, self.last)
        return f"the brief, {place}" if self.kind == "brief" else f"the deleted {place}"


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
        self.kind = data.get("kind", DEFECT)
        self.anchor = Anchor(*data["anchor"]) if data["anchor"] else None
        # Further places, counted in the version that it was raised on.
        self.also = [Anchor(*place) for place in data.get("also", ())]
        about = data.get("about")
        self.about = about and Subject(about["kind"], about["name"], about["first"], about["last"])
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
        self.repeats: list[Repeat] = []
        self.replies: list[Reply] = []
        # The last word on each of its commands, by tree and then by command.
        self.results: dict[str, dict[str, CheckResult]] = {}
        # Who took this requirement out of the brief. It then needs no more decisions.
        self.dropped_by = ""
        self.trusted = True

    @property
    def blocking(self) -> bool:
        return self.open and (blocks_approval(self.severity) or self.kind == REQUIREMENT)

    @property
    def weight(self) -> str:
        """The word beside its label: a defect's severity, or else its kind."""
        return self.severity if self.kind == DEFECT else self.kind

    @property
    def only_asked_for(self) -> bool:
        """A requirement that nobody has decided: it is part of the brief, and no feedback."""
        return self.kind == REQUIREMENT and not self.assessments

    @property
    def state(self) -> str:
        """`open`, or the transition that closed it."""
        if self.dropped_by:
            return "dropped"
        return closing.transition if (closing := self.closing) else "open"

    @property
    def closing(self) -> Assessment | None:
        """The assessment that closed it, if it is closed."""
        closers = (a for a in reversed(self.assessments) if a.trusted and a.transition != "holds")
        return None if self.open or self.dropped_by else next(closers, self.assessments[-1])

    def results_on(self, version: Version) -> list[CheckResult]:
        """Of its commands on these very files, the one that most needs a person first."""
        if self.state not in ("open", *VOUCHING):
            return []  # Nobody says that it is put right.
        found = [
            result._replace(status=FAILING) if self.open and result.status == REGRESSED else result
            for result in self.results.get(version.work.tree, {}).values()
        ]
        return sorted(found, key=lambda result: list(STATUSES).index(result.status))

    def check_on(self, version: Version | None) -> CheckResult | None:
        return next(iter(self.results_on(version)), None) if version else None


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
    # Of an approval. A rejection's message is in its cycle.
    message: str = ""
    # Why it approves although a check has found a regression.
    despite: str = ""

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
    # What it held whole of all that reviewers had said. None: an older release recorded it.
    said: tuple[str, ...] | None = None
    # The last events that its prompt knew of, if more came before it was recorded.
    built_on: tuple[str, ...] = ()


class Conflict(NamedTuple):
    """Two clones decided differently, neither knowing of the other."""

    events: tuple[str, str]
    message: str
