"""The shape of each kind of event, so that the fold never meets a malformed one.

A shape is a type, a predicate, a list of one shape, a dict of shapes, or a tuple of choices.
Keys that a shape does not name are kept and ignored: a later release may add them.
"""

import re
from collections.abc import Callable, Collection
from typing import Any

from rereview_core.errors import BadInput
from rereview_core.lanes import LANES
from rereview_core.log.events import FORMAT, Event
from rereview_core.names import is_object_id
from rereview_core.review.anchors import repository_path
from rereview_core.review.evidence import KINDS, Evidence
from rereview_core.review.model import APPROVED, CHANGES_REQUESTED
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import TRANSITIONS

_LAST_TIME = 253_402_300_799  # The end of the year 9999.


def _matching(pattern: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


def _one_of(words: Collection[str]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and value in words


def _is_anchor(value: Any) -> bool:
    if not (isinstance(value, list) and [type(part) for part in value] == [str, int, int]):
        return False
    path, first, last = value
    try:
        return bool(repository_path(path) == path and 0 <= first <= last < 10**9)
    except BadInput:
        return False


def _is_evidence(value: Any) -> bool:
    if not isinstance(value, dict) or not fits(value.get("kind"), _one_of(KINDS)):
        return False
    shapes: dict[str, Any] = {k: type(v) for k, v in Evidence._field_defaults.items()}
    shapes |= {"exit_code": int, "commit": _COMMIT, "since": _COMMIT, "output": _ID}
    return _fits_some(value, shapes)


def _is_changes(value: Any) -> bool:
    shapes = {"title": str, "body": str, "repro": str, "severity": _SEVERITY, "anchor": _is_anchor}
    return isinstance(value, dict) and value.keys() <= shapes.keys() and _fits_some(value, shapes)


def _fits_some(value: dict[str, Any], shapes: dict[str, Any]) -> bool:
    return all(fits(item, shapes[key]) for key, item in value.items() if key in shapes)


_ID = _matching("[0-9a-f]{64}")
_COMMIT = is_object_id
_REF = (None, _matching(r"[^-\x00][^\x00]*"))
_TEXT = _matching("[^\ud800-\udfff]*")  # It is written to a file as UTF-8.
_SEVERITY = _one_of(SEVERITIES)
_LANES = [_one_of(LANES)]
_BRIEF = {"label": _matching(r"r[1-9]\d{0,8}"), "text": str, "plan": str, "rules": str}
_PASSAGE = {
    "lanes": lambda value: fits(value, _LANES) and len(value) > 1,
    "cycle": (None, {"number": int, "message": str, "findings": [_ID], "record": _TEXT}),
    "review_ref": (None, str),
    "review_result": (None, dict),
}
SHAPES: dict[str, dict[str, Any]] = {
    "opened": {
        **_BRIEF,
        "name": str,
        "title": str,
        "pr_url": str,
        "base": _COMMIT,
        "base_ref": _REF,
        "branch": _REF,
    },
    "brief": _BRIEF,
    "version": {
        "label": _matching(r"v[1-9]\d{0,8}"),
        "work": {
            "base": _COMMIT,
            "head": _COMMIT,
            "tree": _COMMIT,
            "empty": bool,
            "source": str,
            "branch": _REF,
            "base_ref": _REF,
            "left_out": [lambda pair: fits(pair, [str]) and len(pair) == 2],
        },
        "claims": lambda value: isinstance(value, dict) and fits(list(value.values()), [str]),
        "brief": _ID,
        "worker": (None, str),
        "journal_head": str,
        "journal": str,
        "lanes": _LANES,
    },
    "finding": {
        "label": _matching(r"F[1-9]\d{0,8}"),
        "title": str,
        "body": str,
        "severity": _SEVERITY,
        "repro": str,
        "origin": dict,
        "anchor": (None, _is_anchor),
        "code": str,
        "version": (None, _ID),
        "lanes": _LANES,
    },
    "amendment": {
        "finding": _ID,
        "changes": _is_changes,
        "version": (None, _ID),
        "code": str,
        "insists": bool,
        "reason": str,
        "self_review": str,
        "lanes": _LANES,
    },
    "repeat": {"finding": _ID, "version": (None, _ID), "title": str, "body": str, "origin": dict},
    "assessment": {
        "finding": _ID,
        "version": _ID,
        "transition": _one_of(TRANSITIONS),
        "assessor": str,
        "evidence": [_is_evidence],
        "note": str,
        "self_review": str,
        "lanes": _LANES,
        "by": (None, _ID),
        "by_severity": (None, _SEVERITY),
    },
    "verdict": {
        **_PASSAGE,
        "verdict": _one_of((APPROVED, CHANGES_REQUESTED)),
        "version": _ID,
        "brief": _ID,
        "assessments": [_ID],
        "self_review": str,
    },
    "move": {**_PASSAGE, "forced": bool, "reason": str},
    "handoff": {
        "worker": str,
        "prompt": _ID,
        "brief": (None, _ID),
        "version": (None, _ID),
        "cycles": [_ID],
        "findings": [_ID],
        "left_out": [str],
        "warnings": [str],
        "stood": dict,
        "lanes": _LANES,
    },
}


def fits(value: Any, shape: Any) -> bool:
    if shape is None:
        return value is None
    if isinstance(shape, type):
        return type(value) is shape
    if isinstance(shape, tuple):
        return any(fits(value, choice) for choice in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and not misfits(value, shape)
    return bool(shape(value))


def misfits(data: dict[str, Any], shape: dict[str, Any]) -> list[str]:
    return [key for key in shape if key not in data or not fits(data[key], shape[key])]


def check_shape(event: Event) -> None:
    """Raises BadInput, naming the fields that are missing or of the wrong form."""
    lists = {key: list(getattr(event, key)) for key in ("parents", "blobs", "distrusted")}
    envelope = {
        "format": int,
        "kind": str,
        "review": _ID,
        "actor": str,
        "signer": _ID,
        "data": dict,
        "time": lambda value: type(value) is int and 0 <= value <= _LAST_TIME,
        "parents": lambda value: fits(value, [_ID]) and len(set(value)) == len(value),
        "blobs": [_ID],
        "distrusted": [_ID],
    }
    wrong = misfits({**event._asdict(), **lists}, envelope)
    if not wrong and event.format == FORMAT and (shape := SHAPES.get(event.kind)):
        wrong = misfits(event.data, shape)
        wrong += ["lanes"] if "lanes" in event.data and "lanes" not in shape else []
    if wrong:
        raise BadInput("malformed-event", f"Event {event.id[:12]} has a bad {', '.join(wrong)}.")
