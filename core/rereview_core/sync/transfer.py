"""An event as it travels, and all that can be said against it without its review's log."""

import re
from typing import NamedTuple

from rereview_core.canonical import canonical_json, sha256_hex
from rereview_core.errors import RereviewError
from rereview_core.log.events import MAX_EVENT_BYTES, Event, is_authentic, read_event
from rereview_core.log.kinds import check_shape

_SIGNATURE_DIGITS = 128
MAX_PARCEL_BYTES = _SIGNATURE_DIGITS + 1 + MAX_EVENT_BYTES
MAX_NESTING = 100
# Stands for the review of an event that cannot be read, and so may have been any review's.
ANY_REVIEW = "*"


class Refusal(NamedTuple):
    """Why something from a remote counts for nothing."""

    item: str
    # The review whose gate this shuts: an id, ANY_REVIEW, or nothing.
    review: str
    code: str
    reason: str
    # Its kind and author, as it claims them.
    claim: str = ""

    @property
    def altered(self) -> bool:
        return self.code == "altered"

    def concerns(self, review_id: str) -> bool:
        return self.review in (review_id, ANY_REVIEW)

    def __str__(self) -> str:
        return f"{self.item[:12]}{f' ({self.claim})' if self.claim else ''} {self.reason}"


def refuse(event: Event, code: str, reason: str) -> Refusal:
    claims = (event.review, event.kind, event.actor)
    review, kind, actor = (claim[:64] if isinstance(claim, str) else "?" for claim in claims)
    concerned = review if re.fullmatch("[0-9a-f]{64}", review) else ""
    return Refusal(event.id, concerned, code, reason, f"{kind} by {actor}")


def pack(event: Event) -> bytes:
    return event.signature.hex().encode() + b"\n" + event.body


def unpack(event_id: str, parcel: bytes | None) -> Event | Refusal:
    """`parcel` is what a remote files under this id; None if it is past MAX_PARCEL_BYTES."""
    if parcel is None:
        reason = f"is larger than {MAX_EVENT_BYTES >> 20} MiB"
        return Refusal(event_id, ANY_REVIEW, "too-large", reason)
    digits, _, body = parcel.partition(b"\n")
    if sha256_hex(body) != event_id:
        return Refusal(event_id, ANY_REVIEW, "altered", "does not match its hash")
    signed = re.fullmatch(rb"[0-9a-f]{%d}" % _SIGNATURE_DIGITS, digits)
    try:
        event = read_event(body, bytes.fromhex(digits.decode()) if signed else b"")
    except RereviewError:
        return Refusal(event_id, "", "malformed", "is not an event")
    if not _is_plain_json(event):
        reason = f"nests deeper than {MAX_NESTING} levels, or holds a number that JSON has not"
        return refuse(event, "malformed", reason)
    if not is_authentic(event):
        return refuse(event, "altered", "has a signature that does not hold")
    try:
        check_shape(event)
    except RereviewError as error:
        return refuse(event, "malformed", f"is malformed: {error.message.rstrip('.')}")
    return event


def _is_plain_json(event: Event) -> bool:
    """How deep Python can go depends on who calls, and every clone must draw the same line."""
    fields: list[object] = [field for field in event if not isinstance(field, bytes)]
    level = fields
    for _ in range(MAX_NESTING):
        level = [
            inner
            for value in level
            if isinstance(value, dict | list | tuple)
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            try:
                canonical_json(fields)
            except ValueError:
                return False
            return True
    return False
