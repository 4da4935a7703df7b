"""What every result carries, and a failure."""

from collections.abc import Sequence

from rereview_core.canonical import Json
from rereview_core.errors import RereviewError
from rereview_core.handoff.warnings import FallThrough
from rereview_core.review.state import Review


def about(review: Review, data: Json) -> Json:
    return {"id": review.name, "lane": review.lane, **data}


def reply_json(data: Json, warnings: Sequence[FallThrough], notices: Sequence[str]) -> Json:
    return {**data, "warnings": [w.as_json() for w in warnings], "notices": list(notices)}


def error_json(error: RereviewError) -> Json:
    return {"error": {"code": error.code, "message": error.message}}
