"""The audit as JSON."""

from collections.abc import Sequence

from rereview_core.canonical import Json
from rereview_core.handoff.audit import Rejection
from rereview_core.handoff.records import iso_time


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
