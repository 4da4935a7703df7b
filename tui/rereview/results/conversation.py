"""Waiting and replying, as JSON."""

from rereview.actions.conversation.handing_in import HandedIn
from rereview.actions.conversation.replying import Replied
from rereview.actions.conversation.waiting import Waited
from rereview.results.checks import checks_json
from rereview.results.handoff import delivery_json
from rereview.results.reply import about
from rereview.results.review import submitted_json
from rereview_core.canonical import Json


def handed_in_json(handed: HandedIn) -> Json:
    review, version, is_new, _ = handed.submitted
    checks = checks_json(handed.checked) if handed.checked else {}
    return {**checks, **submitted_json(review, version, is_new), "started": handed.started}


def waited_json(waited: Waited) -> Json:
    data = {"worker": waited.worker, "prompt": waited.text, "delivered": [], "left_out": []}
    given = delivery_json(waited.delivery) if waited.delivery else about(waited.review, data)
    return {"outcome": waited.outcome, **given}


def replied_json(replied: Replied) -> Json:
    review, reply, called = replied
    data = {
        "finding": review.findings[reply.finding].label if reply.finding else None,
        "actor": reply.actor,
        "act": reply.act,
        "text": reply.text,
        "by_worker": reply.by_worker,
        "called": called or None,
    }
    return about(review, data)
