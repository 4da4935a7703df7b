"""Handoffs, drift and the audit as JSON."""

from collections.abc import Sequence

from rereview.actions.handoff.prompting import Delivery
from rereview_core.canonical import Json
from rereview_core.handoff.audit import Rejection
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.prompt import Prompt
from rereview_core.handoff.records import iso_time
from rereview_core.review.state import Review


def prompt_json(review: Review, prompt: Prompt) -> Json:
    known = review.findings
    return {
        "id": review.name,
        "lane": review.lane,
        "worker": prompt.worker,
        "prompt": prompt.text,
        "delivered": [finding.label for finding in prompt.findings],
        "left_out": [known[part].label if part in known else part for part in prompt.left_out],
    }


def delivery_json(delivery: Delivery) -> Json:
    return prompt_json(delivery.review, delivery.prompt) | {"lane": delivery.lane}


def resume_json(delivery: Delivery, items: Sequence[Drift]) -> Json:
    return {**delivery_json(delivery), "drift": [item.as_json() for item in items]}


def drift_json(worker: str, items: Sequence[Drift]) -> Json:
    must_act = any(item.must_act for item in items)
    return {"worker": worker, "must_act": must_act, "drift": [item.as_json() for item in items]}


def audit_json(rejections: Sequence[Rejection]) -> Json:
    return {"rejections": [*map(_rejection_json, rejections)]}


def _rejection_json(rejection: Rejection) -> Json:
    failed = bool(rejection.warnings)
    return {
        "review": rejection.review,
        "event": rejection.event,
        "feedback": rejection.feedback,
        "time": iso_time(rejection.time),
        "reviewer": rejection.reviewer,
        "from_lane": rejection.lanes[0],
        "to_lane": rejection.lanes[1],
        "pointer": rejection.pointer,
        "served_instead": rejection.served_instead,
        "log": rejection.log,
        "live": rejection.live,
        "message": rejection.warnings[0].message if failed else None,
        "text": rejection.text if failed and rejection.text else None,
        "text_from": rejection.source or None,
    }
