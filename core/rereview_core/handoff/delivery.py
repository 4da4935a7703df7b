"""Finding, in a review's log, the feedback that has not reached its worker."""

import shlex
from collections.abc import Sequence

from rereview_core.handoff.owed import (
    Piece,
    came_without,
    cycle_name,
    due_to,
    present_worker,
    unheld_requirements,
)
from rereview_core.handoff.records import RecordFault
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import ENDED_LANES, WORKER_LANES
from rereview_core.pointers import latest_pointer
from rereview_core.review.model import Cycle, Finding, Handoff, Version
from rereview_core.review.state import Review
from rereview_core.text import counted, first_few

RECORD_ADVICE = (
    "The log has its text; the next handoff, or `rereview doctor --repair`, restores it."
)
_MAX_NAMED = 150
_FAULTS: dict[RecordFault, str] = {
    "record-missing": "is missing",
    "record-unreadable": "cannot be read as a record",
    "record-edited": "was edited after it was written",
}


def labels_of(findings: Sequence[Finding]) -> str:
    """Every label; in a very long list, runs of them as ranges."""
    labels = [finding.label for finding in findings]
    if len(labels) <= _MAX_NAMED:
        return ", ".join(labels)
    numbers = {int(label[1:]) for label in labels if label[1:].isdigit()}
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    runs = [f"F{a}" if a == b else f"F{a} to F{b}" for a, b in zip(starts, ends, strict=True)]
    return ", ".join([*runs, *(label for label in labels if not label[1:].isdigit())])


def handoff_command(review: Review, worker: str | None) -> str:
    return f"rereview handoff {review.name} --worker {shlex.quote(worker) if worker else 'NAME'}"


def wait_command(review: Review, worker: str) -> str:
    return f"rereview wait {review.name} --worker {shlex.quote(worker)}"


def resume_command(review: Review, worker: str) -> str:
    return f"rereview resume {review.name} --worker {shlex.quote(worker)}"


def standing_warnings(review: Review) -> list[FallThrough]:
    """What the log shows to be falling through now."""
    if review.lane in ENDED_LANES:
        return []
    worker = present_worker(review)
    advice = f"Run `{handoff_command(review, worker)}`."
    due, handoff = due_to(review, worker), review.last_handoff(worker)
    unheld = {piece.finding.id for piece in due if piece.finding}
    unsent = [f for f in _unsent(review) if f.id in unheld] if review.lane in WORKER_LANES else []
    cut = cut_from(review, handoff)
    # Each piece is told of once: under the budget that cut it, or with its finding, or by itself.
    due = [
        piece
        for piece in due
        if piece.finding not in unsent and not (cut and handoff and review.knew(handoff, piece.id))
    ]
    found = (
        _no_pointer(review, advice),
        _unsent_findings(review, unsent, advice),
        _not_delivered(review, due, advice),
        _worked_from_old_brief(review, advice) or _holds_old_state(review, due, advice),
        _unsent_words(review, due, advice),
        _still_truncated(review, handoff, advice),
    )
    return [warning for warning in found if warning]


def handoff_warnings(review: Review) -> list[FallThrough]:
    """What a worker about to be handed the review must know has fallen through."""
    advice = "This handoff carries it."
    found = (
        _no_pointer(review, "Ask the reviewer for what the text below may lack."),
        _unsent_findings(review, _unsent(review), "This handoff carries what is open."),
        _not_delivered(review, due_to(review, present_worker(review)), advice),
        _worked_from_old_brief(review, advice),
        _unknown_events(review),
    )
    return [warning for warning in found if warning]


def record_warning(review: Review, cycle: Cycle, fault: RecordFault, advice: str) -> FallThrough:
    return FallThrough(fault, review.name, f"the record {cycle.pointer} {_FAULTS[fault]}.", advice)


def pending_cycles(review: Review) -> list[Cycle]:
    """The rejections and send-backs that no approval has answered."""
    approvals = [verdict.id for verdict in review.counted_verdicts if verdict.approves]
    return [c for c in review.cycles if not any(review.saw(a, c.id) for a in approvals)]


def missed_cycle(review: Review, version: Version) -> Cycle | None:
    """The feedback that `version` came after, if nobody had been handed it by then."""
    before = [cycle for cycle in review.cycles if review.saw(version.id, cycle.id)]
    if not before:
        return None
    cycle = before[-1]
    settled = [v.id for v in review.counted_verdicts if v.approves and review.saw(v.id, cycle.id)]
    settled += [handoff.id for handoff in review.handoffs if cycle.id in handoff.cycles]
    return None if any(review.saw(version.id, event_id) for event_id in settled) else cycle


def _no_pointer(review: Review, advice: str) -> FallThrough | None:
    pending = pending_cycles(review)
    if not pending or latest_pointer([pending[-1].pointer]):
        return None
    has = f"only the marker '{pending[-1].pointer}'" if pending[-1].pointer else "no pointer"
    cause = f"{cycle_name(review, pending[-1])} has {has}, which leads to no feedback."
    return FallThrough("no-pointer", review.name, cause, advice)


def _unknown_events(review: Review) -> FallThrough | None:
    if not review.unknown:
        return None
    events = counted(len(review.unknown), "event")
    cause = f"the log has {events} that this release cannot read, and feedback may be in them."
    return FallThrough("unknown-events", review.name, cause, "Upgrade rereview.")


def _answers(review: Review) -> list[str]:
    return [*(c.id for c in review.cycles), *(v.id for v in review.counted_verdicts)]


def _unsent(review: Review) -> list[Finding]:
    """Open findings that no rejection has carried, and no approval let pass, since they opened."""
    answers = _answers(review)
    return [
        finding
        for finding in review.open_feedback
        if not any(review.saw(answer, finding.opened_in) for answer in answers)
    ]


def _unsent_findings(review: Review, findings: list[Finding], advice: str) -> FallThrough | None:
    if not findings:
        return None
    labels = labels_of(findings)
    cause = f"the work goes to the worker with {labels} open, which no rejection carried."
    return FallThrough("unsent-findings", review.name, cause, advice)


def _answered(review: Review, version: Version) -> bool:
    """Whether a verdict or a send-back has dealt with the version."""
    return any(review.saw(answer, version.id) for answer in _answers(review))


def _named(review: Review, pieces: Sequence[Piece]) -> str:
    """A rejection stands for all that it carried."""
    rejections = [piece for piece in pieces if piece.kind == "rejection"][-1:]
    rest = (p for p in pieces if not any(review.saw(last.id, p.id) for last in rejections))
    return first_few(list(dict.fromkeys(piece.name for piece in (*rejections, *rest))))


def _missed(review: Review, due: Sequence[Piece]) -> list[Piece]:
    version = review.latest_version
    if version is None or _answered(review, version):
        return []
    return [piece for piece in due if came_without(review, version, piece)]


def _not_delivered(review: Review, due: Sequence[Piece], advice: str) -> FallThrough | None:
    if not (missed := _missed(review, due)):
        return None
    version = review.version()
    came = f"{version.worker} submitted {version.label}" if version.worker else None
    cause = f"{came or f'{version.label} came in'} without being handed {_named(review, missed)}."
    return FallThrough("not-delivered", review.name, cause, advice)


def _unsent_words(review: Review, due: Sequence[Piece], advice: str) -> FallThrough | None:
    """While the work is not with the worker, no handoff is coming that would carry these."""
    told = {piece.id for piece in _missed(review, due)} | review.mirrored_ids
    waiting = [piece for piece in due if piece.id not in told]
    if review.lane in WORKER_LANES or not waiting:
        return None
    worker = present_worker(review) or "the worker"
    cause = f"{worker} has not been handed {_named(review, waiting)}."
    return FallThrough("unsent-feedback", review.name, cause, advice)


def _held(review: Review) -> Handoff | None:
    """The last handoff, for as long as its worker has not answered with a version."""
    handoff, version = review.last_handoff(), review.latest_version
    if handoff is None or (version and review.saw(version.id, handoff.id)):
        return None
    return handoff


def _holds_old_state(review: Review, due: Sequence[Piece], advice: str) -> FallThrough | None:
    handoff = _held(review)
    if handoff is None:
        return None
    missed = {piece.id for piece in _missed(review, due)}
    newer = [piece for piece in due if piece.id not in missed and review.lane in WORKER_LANES]
    asked = unheld_requirements(review, handoff)
    if newer:
        cause = f"{handoff.worker} holds a handoff from before {_named(review, newer)}."
    elif handoff.brief and handoff.brief.content != review.brief.content:
        cause = (
            f"{handoff.worker} holds brief {handoff.brief.label}, "
            f"and the brief is now {review.brief.label}."
        )
    elif asked:
        cause = (
            f"{handoff.worker} holds a handoff from before the brief required {labels_of(asked)}."
        )
    else:
        return None
    return FallThrough("stale-handoff", review.name, cause, advice)


def _worked_from_old_brief(review: Review, advice: str) -> FallThrough | None:
    handoff, version = review.last_handoff(), review.latest_version
    if not handoff or not handoff.brief or not version or _held(review):
        return None
    if _answered(review, version):
        return None
    asked = [f for f in unheld_requirements(review, handoff) if review.saw(version.id, f.id)]
    if handoff.brief.content != version.brief.content:
        held = f"brief {handoff.brief.label}, not {version.brief.label}"
    elif asked:
        held = f"a brief without {labels_of(asked)}"
    else:
        return None
    cause = f"{version.label} came in while {handoff.worker} held {held}."
    return FallThrough("stale-handoff", review.name, cause, advice)


def cut_from(review: Review, handoff: Handoff | None) -> list[str]:
    """What a size budget kept from a handoff, until an approval or a rejection follows it."""
    if handoff is None or any(review.saw(v.id, handoff.id) for v in review.counted_verdicts):
        return []
    known, older = review.findings, handoff.said is None
    return [
        known[part].label if part in known else part
        for part in handoff.left_out
        if part not in known or known[part].open or not older
    ]


def _still_truncated(review: Review, handoff: Handoff | None, advice: str) -> FallThrough | None:
    if not (handoff and (missing := cut_from(review, handoff))):
        return None
    cause = f"a size budget kept {first_few(missing, _MAX_NAMED)} from {handoff.worker}."
    return FallThrough("truncated", review.name, cause, advice)
