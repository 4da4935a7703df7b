"""Verdicts and moves. Whether one is a rejection is up to `is_review_rejection_edge` alone."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import Refused
from rereview_core.handoff.records import render_record
from rereview_core.imports.kept import with_unsent_texts
from rereview_core.lanes import rejects, route
from rereview_core.log.events import Draft
from rereview_core.names import split_name
from rereview_core.pointers import Pointer
from rereview_core.review.model import APPROVED, CHANGES_REQUESTED, Version
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review


class Feedback(NamedTuple):
    """A message, or a file that is read only if the move turns out to be a rejection."""

    message: str = ""
    read_file: Callable[[], str] | None = None


class Passage(NamedTuple):
    """A change of lane that is about to be recorded."""

    lanes: tuple[str, ...]
    actor: str
    time: int
    message: str = ""


def ends_in_rejection(review: Review) -> bool:
    """Whether the last verdict or move sent the work back."""
    passages = (event for event in reversed(review.events) if event.kind in ("verdict", "move"))
    last = next(passages, None)
    return last is not None and any(cycle.id == last.id for cycle in review.cycles)


def verdict_lanes(review: Review, goal: str) -> tuple[str, ...]:
    return (*(route(review.lane, "in_review") or (review.lane,)), goal)


def move_lanes(review: Review, goal: str) -> tuple[str, ...]:
    """One hop, except that a send-back walks whatever legal hops it needs."""
    direct = (review.lane, goal)
    walked = route(*direct) if rejects(direct) else None
    return walked if walked and len(walked) > 1 else direct


def read_feedback(lanes: Sequence[str], feedback: Feedback) -> str:
    """The feedback's text. On any other move than a rejection, feedback is refused."""
    if not rejects(lanes):
        if feedback.message or feedback.read_file:
            raise Refused(
                "feedback-not-carried",
                f"A move from {lanes[-2]} to {lanes[-1]} is no rejection, so the feedback would "
                "reach nobody. Use `reject` or move to planned; to say why you move, use --reason.",
            )
        return ""
    text = feedback.read_file() if feedback.read_file else feedback.message
    if feedback.read_file and not text.strip():
        raise Refused("no-rationale", "The feedback file is empty. Say in it what must change.")
    return text


def becomes_findings(review: Review, feedback: Feedback, text: str) -> bool:
    """So that the next round has to answer it."""
    return bool(text.strip()) and (feedback.read_file is not None or not review.open_feedback)


def verdict(
    review: Review, version: Version, passage: Passage, self_review: str = "", despite: str = ""
) -> Draft:
    data = {
        **_passage(review, passage),
        "verdict": CHANGES_REQUESTED if rejects(passage.lanes) else APPROVED,
        "version": version.id,
        "brief": review.brief.id,
        "assessments": sorted(a.id for a in Round(review, version).assessments),
        "self_review": self_review.strip(),
    }
    said = {} if rejects(passage.lanes) else {"message": passage.message, "despite": despite}
    return Draft(
        "verdict", data | {key: text.strip() for key, text in said.items() if text.strip()}
    )


def move(review: Review, passage: Passage, *, forced: bool = False, reason: str = "") -> Draft:
    return Draft("move", {**_passage(review, passage), "forced": forced, "reason": reason})


def _passage(review: Review, passage: Passage) -> Json:
    data: Json = {"lanes": list(passage.lanes)}
    if not rejects(passage.lanes):
        return {**data, "cycle": None, "review_ref": None, "review_result": None}
    number = review.last_numbers.get("c", 0) + 1
    pointer = Pointer(*split_name(review.name), str(number))
    findings = review.open_findings
    message = with_unsent_texts(review, passage.message)
    cycle = {
        "number": number,
        "message": message,
        "findings": [finding.id for finding in findings],
        "record": render_record(pointer, passage.actor, passage.time, message, findings),
    }
    result = {"reviewer": passage.actor, "verdict": CHANGES_REQUESTED, "reference": str(pointer)}
    return {**data, "cycle": cycle, "review_ref": str(pointer), "review_result": result}
