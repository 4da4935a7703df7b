"""Signed events: the only truth that is stored."""

from collections.abc import Iterable
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json, sha256_hex
from rereview_core.errors import BadInput, Mismatch
from rereview_core.json_codec import parse_json
from rereview_core.log.signing import SigningKey, signature_holds

FORMAT = 1
MAX_EVENT_BYTES = 16 << 20
# Signs for an event that only repeats another tool's files. No key is spelled like this, so such
# an event never passes for a signed one from another clone.
MIRROR = "spec-kitty"
_DOMAIN = b"rereview:event\n"


class Draft(NamedTuple):
    """What someone does, before it is placed in a log and signed."""

    kind: str
    data: Json
    # Hashes of the long texts that `data` refers to. They are stored apart and can be withheld.
    blobs: tuple[str, ...] = ()


class Event(NamedTuple):
    id: str
    kind: str
    review: str
    parents: tuple[str, ...]
    actor: str
    time: int
    data: Json
    signer: str = ""
    blobs: tuple[str, ...] = ()
    # Signers whose events the author saw but did not count, so others can judge it as they did.
    distrusted: tuple[str, ...] = ()
    format: int = FORMAT
    body: bytes = b""
    signature: bytes = b""

    @property
    def mirrored(self) -> bool:
        return self.signer == MIRROR


def seal(
    draft: Draft,
    key: SigningKey,
    *,
    review: str,
    parents: Iterable[str],
    actor: str,
    time: int,
    distrusted: Iterable[str] = (),
) -> Event:
    """Sign a draft. `review` is empty for the event that opens one, whose id becomes its id."""
    body = canonical_json(
        {
            "format": FORMAT,
            "kind": draft.kind,
            "review": review,
            "parents": sorted(parents),
            "actor": actor,
            "time": time,
            "signer": key.public.hex(),
            "data": draft.data,
            "blobs": sorted(set(draft.blobs)),
            "distrusted": sorted(distrusted),
        }
    )
    if len(body) > MAX_EVENT_BYTES:
        raise BadInput(
            "too-large",
            f"This {draft.kind} is larger than {MAX_EVENT_BYTES >> 20} MiB. Shorten its text.",
        )
    return read_event(body, key.sign(_DOMAIN + body))


def is_mirrored_log(events: Iterable[Event]) -> bool:
    """As `Review.mirrored`, for events in any order that have not been folded."""
    return any(event.mirrored and not event.parents for event in events)


def read_event(body: bytes, signature: bytes) -> Event:
    """Parse stored bytes. This proves nothing: see `is_authentic` and `kinds.check`."""
    event_id = sha256_hex(body)
    try:
        fields = parse_json(body)
        return Event(
            event_id,
            fields["kind"],
            fields["review"] or event_id,
            tuple(fields["parents"]),
            fields["actor"],
            fields["time"],
            fields["data"],
            fields["signer"],
            tuple(fields["blobs"]),
            tuple(fields["distrusted"]),
            fields["format"],
            body,
            signature,
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise altered(event_id, "is not a well-formed event") from None


def is_authentic(event: Event) -> bool:
    """Whether the key that the event names did sign these very bytes."""
    try:
        public = bytes.fromhex(event.signer)
    except (ValueError, TypeError):
        return False
    return signature_holds(public, _DOMAIN + event.body, event.signature)


def altered(event_id: str, how: str) -> Mismatch:
    return Mismatch(
        "event-altered",
        f"Event {event_id[:12]} {how}: the log was altered or damaged. "
        "Run `rereview doctor`, and restore the store from a backup or another clone.",
    )
