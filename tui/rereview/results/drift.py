"""Drift as JSON."""

from collections.abc import Sequence

from rereview.actions.handoff.prompting import Delivery
from rereview.results.handoff import delivery_json
from rereview_core.canonical import Json
from rereview_core.handoff.drift.model import Drift


def resume_json(delivery: Delivery, items: Sequence[Drift]) -> Json:
    return {**delivery_json(delivery), "drift": [item.as_json() for item in items]}


def drift_json(worker: str, items: Sequence[Drift]) -> Json:
    must_act = any(item.must_act for item in items)
    return {"worker": worker, "must_act": must_act, "drift": [item.as_json() for item in items]}
