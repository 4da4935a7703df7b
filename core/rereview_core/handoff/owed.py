"""What is owed to a worker: everything that reviewers said and no delivery held.

Prompts, warnings and `wait` all go by this module.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rereview_core.conversation.threads import told_again
from rereview_core.imports.kept import imported_texts
from rereview_core.lanes import SETTLED_LANES, WORKER_LANES
from rereview_core.names import same_person
from rereview_core.review.model import Assessment, Cycle, Finding, Handoff, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT, TRANSITIONS

Kind = Literal[
    "finding", "amendment", "note", "repeat", "reply", "rejection", "approval", "import", "bounce"
]
_WALKING = ("version", "finding", "amendment", "assessment", "verdict", "move", "handoff")
# The notes that rereview itself writes when it finds that a decision still stands.
_OUR_NOTE = (
    r"It stays \w+\.|It names no code that could have changed\.|"
    r"(Nothing has changed since it was assessed on|Its code is untouched since|"
    r"As decided before on) \S+\."
)


class Piece(NamedTuple):
    """One thing that a reviewer said. Its id is that of its event."""

    id: str
    kind: Kind
    # What a warning calls it.
    name: str
    finding: Finding | None = None


def present_worker(review: Review) -> str | None:
    """Whoever last took a handoff or made a version."""
    handoff, version = review.last_handoff(), review.latest_version
    if version and version.worker and (not handoff or review.saw(version.id, handoff.id)):
        return version.worker
    return handoff.worker if handoff else None


def replaced_by(review: Review, worker: str) -> str | None:
    """Whoever has the work now, if `worker` had it before."""
    present = present_worker(review)
    return present if review.is_worker(worker) and not same_person(present, worker) else None


def cycle_name(review: Review, cycle: Cycle) -> str:
    verdict = next((v for v in review.verdicts if v.id == cycle.id), None)
    return f"round {verdict.number}" if verdict else f"the send-back by {cycle.actor}"


def owed_to(review: Review, worker: str | None) -> list[Piece]:
    """Oldest first. What an earlier worker was handed and answered with a version is not owed."""
    counted = [h for h in review.handoffs if _counts_for(review, h, worker)]
    held = {piece_id for handoff in counted for piece_id in handoff.said or ()}
    older = [handoff for handoff in reversed(counted) if handoff.said is None]
    owed = (
        piece
        for piece in pieces_of(review)
        if piece.id not in held and not any(_held_unlisted(review, h, piece) for h in older)
    )
    return sorted(owed, key=lambda piece: review.ancestry.position(piece.id))


def due_to(review: Review, worker: str | None) -> list[Piece]:
    """What is owed and should be with the worker by now.

    That leaves out a review that is still being written, and what an approval let pass.
    """
    owed = [piece for piece in owed_to(review, worker) if not let_pass(review, piece)]
    if review.lane in (*WORKER_LANES, *SETTLED_LANES):
        return owed
    version = review.latest_version
    return [
        piece
        for piece in owed
        if piece.kind in ("reply", "approval", "bounce")
        or _was_approved(review, piece)
        or _followed_an_approval(review, piece)
        or (version and came_without(review, version, piece))
    ]


def unheld_requirements(review: Review, handoff: Handoff) -> list[Finding]:
    """Those that the brief has gained since, and that no decision has yet brought up."""
    return [f for f in review.requirements if f.only_asked_for and not review.knew(handoff, f.id)]


def let_pass(review: Review, piece: Piece) -> bool:
    """Whether an approval has since ended the matter.

    Words to the worker outlast one. So do an open finding and an imported review, if anyone
    ever took a handoff: otherwise the worker is a person, who reads them in the app.
    """
    left = piece.kind == "import" or (
        piece.kind == "finding" and piece.finding and piece.finding.open
    )
    lasting = piece.kind in ("reply", "approval") or (left and review.handoffs)
    return not lasting and _was_approved(review, piece)


def _was_approved(review: Review, piece: Piece) -> bool:
    return any(v.approves and review.saw(v.id, piece.id) for v in review.counted_verdicts)


def _followed_an_approval(review: Review, piece: Piece) -> bool:
    """It was due at once, and stays so if a later finding takes the review up again."""
    if not any(verdict.approves for verdict in review.verdicts):
        return False
    until = reversed(review.events[: review.ancestry.position(piece.id) + 1])
    walks = (
        e.data.get("lanes")
        for e in until
        if e.kind in _WALKING and e.id not in review.undone and e not in review.unknown
    )
    return next((lanes[-1] for lanes in walks if lanes), None) == "approved"


def came_without(review: Review, version: Version, piece: Piece) -> bool:
    """Whether the piece was there for the worker to take while it made `version`."""
    if not review.saw(version.id, piece.id):
        return False
    about = next(
        (v for v in reversed(review.versions.values()) if review.saw(piece.id, v.id)), None
    )
    return about is None or any(
        review.saw(cycle.id, about.id) and review.saw(version.id, cycle.id)
        for cycle in review.cycles
    )


def pieces_of(review: Review) -> Iterator[Piece]:
    """All that reviewers have said and not taken back."""
    for finding in review.findings.values():
        if not finding.dropped_by:
            yield from _pieces_on(review, finding)
    for reply in review.replies:
        if not reply.by_worker:
            on = review.findings.get(reply.finding or "")
            name = f"{reply.actor}'s reply{f' on {on.label}' if on else ''}"
            yield Piece(reply.id, "reply", name, on)
    for cycle in review.cycles:
        yield Piece(cycle.id, "rejection", cycle_name(review, cycle))
    for verdict in review.counted_verdicts:
        if verdict.message:
            yield Piece(verdict.id, "approval", f"the message of {verdict.actor}'s approval")
    for event_id, text in imported_texts(review).items():
        if not any(text in c.message and review.saw(c.id, event_id) for c in review.cycles):
            yield Piece(event_id, "import", "an imported review")
    latest = review.latest_version
    for check in review.checks:
        if check.bounced and latest and check.version.id == latest.id:
            yield Piece(check.id, "bounce", f"the check that sent {latest.label} back")


def says_something(assessment: Assessment) -> bool:
    """It leaves the finding to the worker, or has a note that a person wrote."""
    written = assessment.note and not re.fullmatch(_OUR_NOTE, assessment.note)
    return bool(written or assessment.despite) or TRANSITIONS[assessment.transition].to_open


def _pieces_on(review: Review, finding: Finding) -> Iterator[Piece]:
    label = finding.label
    if finding.kind != REQUIREMENT:  # That is part of the brief, and only a decision is feedback.
        yield Piece(finding.id, "finding", label, finding)
    for amendment in finding.amendments:
        if review.trusts(review.events[review.ancestry.position(amendment.id)]):
            yield Piece(amendment.id, "amendment", f"the change to {label}", finding)
    for made in filter(says_something, finding.assessments):
        yield Piece(made.id, "note", f"the decision on {label}", finding)
    for repeat_id in told_again(finding):
        yield Piece(repeat_id, "repeat", f"a new report of {label}", finding)


def _counts_for(review: Review, handoff: Handoff, worker: str | None) -> bool:
    if worker is None or handoff.said is None or same_person(handoff.worker, worker):
        return True
    return any(
        same_person(version.worker, handoff.worker) and review.saw(version.id, handoff.id)
        for version in review.versions.values()
    )


def _held_unlisted(review: Review, handoff: Handoff, piece: Piece) -> bool:
    """Release 0.1 listed only what it left out, so it counts as having held all else."""
    if not review.saw(handoff.id, piece.id) or piece.kind in ("reply", "approval", "bounce"):
        return False
    if piece.kind == "rejection":
        return piece.id in handoff.cycles or let_pass(review, piece)
    return not (piece.finding and piece.finding.id in handoff.left_out)
