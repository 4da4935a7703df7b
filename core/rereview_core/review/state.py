"""A review's state. The fold writes it; everything else only reads it."""

from collections.abc import Iterable, Iterator
from typing import TypeVar, cast

from rereview_core.errors import NotFound, Refused
from rereview_core.log.ancestry import Ancestry
from rereview_core.log.events import Event, is_authentic
from rereview_core.log.shapes import fits, shape_of
from rereview_core.names import same_person
from rereview_core.review.model import (
    Brief,
    Check,
    Conflict,
    Cycle,
    Finding,
    Handoff,
    Move,
    Reply,
    Verdict,
    Version,
)
from rereview_core.review.transitions import REQUIREMENT
from rereview_core.text import listed

_Body = TypeVar("_Body")
_Labelled = TypeVar("_Labelled", Finding, Version)


class Review:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.ancestry = Ancestry()
        self.untrusted_signers: set[str] = set()
        # The events that were taken back. They stay in the log, and have no effect.
        self.undone: set[str] = set()
        self.clear()

    def clear(self) -> None:
        """Forget all that the events did."""
        self.id = ""
        self.name = ""
        self.title = ""
        self.lane = "planned"
        self.branch: str | None = None
        # The ref that the base follows, and the base commit that was last seen.
        self.base_ref: str | None = None
        self.base = ""
        self.pr_url = ""
        # Whether the items of the brief's checklist are its requirements, and which those are.
        self.follows_checklist = False
        self.checklist: set[str] = set()
        # These three are keyed by id, oldest first.
        self.briefs: dict[str, Brief] = {}
        self.versions: dict[str, Version] = {}
        self.findings: dict[str, Finding] = {}
        self.findings_by_label: dict[str, Finding] = {}
        self.verdicts: list[Verdict] = []
        self.moves: list[Move] = []
        self.cycles: list[Cycle] = []
        self.handoffs: list[Handoff] = []
        self.replies: list[Reply] = []
        # Only those that a trusted key signed.
        self.checks: list[Check] = []
        self.conflicts: list[Conflict] = []
        # Events of a kind or format that this release does not know.
        self.unknown: list[Event] = []
        # For each letter that starts a label, the highest number used with it.
        self.last_numbers: dict[str, int] = {}

    @property
    def brief(self) -> Brief:
        return next(reversed(self.briefs.values()))

    @property
    def latest_version(self) -> Version | None:
        return next(reversed(self.versions.values()), None)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings.values() if finding.open]

    @property
    def open_feedback(self) -> list[Finding]:
        """The open findings but for requirements that nobody has decided."""
        return [finding for finding in self.open_findings if not finding.only_asked_for]

    @property
    def requirements(self) -> list[Finding]:
        return [f for f in self.findings.values() if f.kind == REQUIREMENT and not f.dropped_by]

    @property
    def counted_verdicts(self) -> list[Verdict]:
        """All but the approvals of signers who are not trusted."""
        return [verdict for verdict in self.verdicts if verdict.trusted or not verdict.approves]

    @property
    def mirrored(self) -> bool:
        """Whether another tool's files, and not our log, say which lane the review is in."""
        return bool(self.events) and self.events[0].mirrored

    @property
    def mirrored_ids(self) -> set[str]:
        return {event.id for event in self.events if event.mirrored}

    def forged_event(self) -> Event | None:
        """The first event that should have a signature that holds, and has none."""
        signed = (event for event in self.events if not (self.mirrored and event.mirrored))
        return next((event for event in signed if not is_authentic(event)), None)

    def saw(self, later: str, earlier: str) -> bool:
        """Whether the event `later` knew of the event `earlier`."""
        return self.ancestry.saw(later, earlier)

    def knew(self, handoff: Handoff, event_id: str) -> bool:
        """Whether a handoff's prompt was built after the event. It is recorded later than that."""
        return any(self.saw(head, event_id) for head in handoff.built_on or (handoff.id,))

    def events_of(self, kind: str) -> list[Event]:
        return [
            event for event in self.events if event.kind == kind and event.id not in self.undone
        ]

    def bodies_of(self, kind: str, body: type[_Body]) -> Iterator[tuple[Event, _Body]]:
        """The events of a kind that hold such a body."""
        shape = shape_of(body)
        return ((e, cast(_Body, e.data)) for e in self.events_of(kind) if fits(e.data, shape))

    def trusts(self, event: Event) -> bool:
        return event.signer not in self.untrusted_signers

    def next_label(self, letter: str) -> str:
        return f"{letter}{self.last_numbers.get(letter, 0) + 1}"

    def last_handoff(self, worker: str | None = None) -> Handoff | None:
        """The latest handoff to `worker`, or to anyone."""
        taken = (h for h in reversed(self.handoffs) if not worker or same_person(h.worker, worker))
        return next(taken, None)

    def is_worker(self, name: str) -> bool:
        """Whether this name ever took a handoff, or was a version's worker."""
        versions = self.versions.values()
        return bool(self.last_handoff(name)) or any(same_person(v.worker, name) for v in versions)

    def authors(self, version: Version) -> list[str]:
        """Those who may not pass this version: who made it, or made the same files before."""
        same = [
            other
            for other in self.versions.values()
            if other.work.tree == version.work.tree and other.position <= version.position
        ]
        submitters = [other.actor for other in same if self.last_handoff(other.actor)]
        return list(dict.fromkeys([*(other.worker for other in same if other.worker), *submitters]))

    def finding(self, label: str) -> Finding:
        exact = self.findings_by_label.get(label)
        return exact or self._labelled(self.findings.values(), label, "finding")

    def version(self, label: str | None = None) -> Version:
        """The version with this label, or else the latest."""
        if label is not None:
            return self._labelled(self.versions.values(), label, "version")
        if self.latest_version is None:
            raise Refused(
                "no-version",
                f"{self.name} has no version yet. Hand one in with `rereview submit {self.name}`.",
            )
        return self.latest_version

    def _labelled(self, things: Iterable[_Labelled], label: str, noun: str) -> _Labelled:
        known = list(things)
        wanted = label.strip().lower()
        for thing in known:
            if wanted in (thing.label.lower(), thing.id):
                return thing
        labels = [thing.label for thing in known]
        has = listed(labels) if len(labels) < 12 else f"{labels[0]} to {labels[-1]}"
        raise NotFound(
            f"no-{noun}", f"{self.name} has no {noun} '{label}'. It has {has or 'none'}."
        )
