"""What of ours Spec Kitty has yet to be told, and the moves that tell it."""

from typing import NamedTuple

from rereview_core.handoff.records import render_feedback
from rereview_core.lanes import REVIEWER_LANES
from rereview_core.log.attachments import WrittenBackBody
from rereview_core.log.events import Draft, Event
from rereview_core.review.state import Review
from rereview_core.review.timeline import grounds_of
from rereview_core.spec_kitty.mirror import own_passages
from rereview_core.spec_kitty.packages import PASSED_LANES
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.stamps import stamp_of, stamped
from rereview_core.text import visible, visible_line


class Hop(NamedTuple):
    """One run of `move-task`."""

    to_lane: str
    agent: str
    note: str
    reviewer: str = ""
    feedback: str = ""
    approval: str = ""
    force: bool = False


def pending(review: Review) -> list[Event]:
    """The last rejection, unless it has arrived, and then the last other passage, if it stands."""
    passages = own_passages(review)
    found = unsent_rejections(review)[-1:]
    if passages and not passages[-1].data["cycle"] and _stands(review, passages[-1]):
        found.append(passages[-1])
    return found


def describe(review: Review, passage: Event) -> str:
    number = next((v.number for v in review.verdicts if v.id == passage.id), None)
    if number:
        return f"the {'rejection' if passage.data['cycle'] else 'approval'} of round {number}"
    return "the send-back" if passage.data["cycle"] else f"the move to {_goal(passage)}"


def hops(review: Review, passage: Event, holder: str) -> list[Hop]:
    """From the lane that Spec Kitty has now. `holder` has the claim, if it is in review."""
    lane, goal, actor = review.lane, _goal(passage), passage.actor
    rejects, is_verdict = bool(passage.data["cycle"]), passage.kind == "verdict"
    if rejects and lane not in REVIEWER_LANES:
        goal = "planned"  # On any other way to in_progress, it throws the feedback away.
    reason = passage.data.get("reason") or describe(review, passage)
    note = visible_line(f"From {actor}: {reason} ({stamp_of(passage.id)})")
    claims = lane == "for_review" and (rejects or is_verdict)
    last = Hop(
        goal,
        holder if lane == "in_review" else actor,
        note,
        reviewer=actor if rejects or is_verdict else "",
        feedback=feedback_text(review, passage) if rejects else "",
        approval=stamp_of(passage.id) if goal in PASSED_LANES else "",
        force=bool(passage.data.get("forced")) or lane == goal,
    )
    return [Hop("in_review", actor, note), last] if claims else [last]


def feedback_text(review: Review, passage: Event) -> str:
    """Every open finding of every round, since the worker is shown this file alone."""
    findings = review.open_findings
    messages = dict.fromkeys(e.data["cycle"]["message"].strip() for e in unsent_rejections(review))
    parts = [
        f"# {visible_line(passage.actor)} requests changes: {describe(review, passage)}",
        render_feedback("\n\n".join(filter(None, messages)), findings).strip(),
    ]
    history = [
        f"- {f.label} was {a.transition} on {a.version.label}: {grounds_of(review, a)}"
        for f in findings
        for a in f.assessments[-1:]
    ]
    if history:
        parts += ["## Summary of earlier rounds", visible("\n".join(history))]
    return stamped("\n\n".join(parts), passage.id)


def confirmation(review: Review, passage: Event, row: StatusRow) -> Draft:
    summary = f"confirmed that Spec Kitty has {describe(review, passage)}"
    return Draft("writeback", {"summary": summary, "confirms": passage.id, "row": row.id})


def _goal(passage: Event) -> str:
    return str(passage.data["lanes"][-1])


def _confirmed(review: Review) -> set[str]:
    return {body["confirms"] for _, body in review.bodies_of("writeback", WrittenBackBody)}


def unsent_rejections(review: Review) -> list[Event]:
    """Those that no later rejection has carried, and no approval of ours has answered."""
    confirmed, unsent = _confirmed(review), []
    for passage in own_passages(review):
        if passage.data["cycle"] and passage.id not in confirmed:
            unsent.append(passage)
        elif passage.data["cycle"] or passage.kind == "verdict":
            unsent.clear()
    return unsent


def _stands(review: Review, passage: Event) -> bool:
    """False once the lane is reached, or the work has moved on in some other way."""
    if review.lane == _goal(passage) or passage.id in _confirmed(review):
        return False
    since = review.events[review.events.index(passage) + 1 :]
    if passage.kind == "verdict" and any(e.kind in ("version", "brief") for e in since):
        return False
    if passage.kind == "verdict" and any(finding.blocking for finding in review.open_findings):
        return False
    return all(e.data.get("lane", "in_review") == "in_review" for e in since if e.mirrored)
