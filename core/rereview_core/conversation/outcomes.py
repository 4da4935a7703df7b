"""When a worker's wait ends, and when its reviewer is called."""

from typing import Literal

from rereview_core.conversation.threads import bounced, unanswered
from rereview_core.handoff.delivery import cut_from, pending_cycles
from rereview_core.handoff.owed import due_to
from rereview_core.lanes import REVIEWER_LANES, SETTLED_LANES, WORKER_LANES
from rereview_core.names import same_person
from rereview_core.review.gate import standing_approval
from rereview_core.review.state import Review

Outcome = Literal["approved", "changes_requested", "message", "canceled", "timeout"]


def outcome_for(review: Review, worker: str) -> Outcome | None:
    """None while there is nothing for the worker to hear."""
    if review.lane in SETTLED_LANES:
        if review.lane != "canceled" and standing_approval(review).open:
            return "approved"
        if review.lane != "approved":
            return "canceled"
    due, handoff = due_to(review, worker), review.last_handoff(worker)
    cut = cut_from(review, handoff)
    sent_back = bounced(review) or (review.lane in WORKER_LANES and pending_cycles(review))
    if any(piece.kind in ("rejection", "bounce") for piece in due) or (cut and sent_back):
        return "changes_requested"
    return "message" if due or cut or _has_changed(review, worker) else None


def _has_changed(review: Review, worker: str) -> bool:
    """The brief, its requirements or the lane, since the worker last heard, or else handed in."""
    changes = [(review.brief.id, review.brief.actor)]
    changes += [(f.id, f.raised_by) for f in review.requirements if f.only_asked_for]
    if review.lane in ("approved", "blocked"):
        changes += [(move.id, move.actor) for move in review.moves[-1:]]
    others = [key for key, actor in changes if not same_person(actor, worker)]
    if handoff := review.last_handoff(worker):
        return not all(review.knew(handoff, key) for key in others)
    version = review.latest_version
    return version is not None and not all(review.saw(version.id, key) for key in others)


def reason_to_call(review: Review) -> tuple[str, str] | None:
    """The last event that waits for a reviewer, and what its worker did, as in `submitted v2`."""
    reasons = []
    if review.lane in REVIEWER_LANES and (version := review.latest_version) and not bounced(review):
        reasons.append((version.id, f"submitted {version.label}"))
    if review.lane == "approved" and review.verdicts and not standing_approval(review).open:
        reasons.append((review.brief.id, "needs a new verdict"))
    for reply in unanswered(review):
        on = review.findings[reply.finding].label if reply.finding else ""
        asked = f"asks about {on}" if on else "asks a question"
        reasons.append(
            (reply.id, asked if reply.act == "asks" else f"disputes {on or 'the review'}")
        )
    return max(reasons, key=lambda reason: review.ancestry.position(reason[0]), default=None)


def speaks_as_worker(review: Review, actor: str, act: str) -> bool:
    """A name that took or made the work is a worker's, and one that judged it is a reviewer's."""
    if review.is_worker(actor):
        return True
    judges = [verdict.actor for verdict in review.verdicts] + [c.actor for c in review.cycles]
    judges += [finding.raised_by for finding in review.open_feedback]
    return act == "disputes" and actor.casefold() not in map(str.casefold, judges)
