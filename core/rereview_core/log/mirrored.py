"""Events that nobody signed, because they only repeat what Spec Kitty's files say."""

import re
from collections.abc import Iterable

from rereview_core.canonical import canonical_json
from rereview_core.log.events import FORMAT, Draft, Event, is_authentic, read_event
from rereview_core.review.state import Review

# No key is spelled like this, so such an event never passes for a signed one from another clone.
MIRROR = "spec-kitty"

_PACKAGE_NAME = re.compile(r"([^/]+)/(WP[0-9]+)", re.IGNORECASE)


def is_mirrored(event: Event) -> bool:
    return event.signer == MIRROR


def is_work_package(review: Review) -> bool:
    """Whether Spec Kitty's log, and not ours, says which lane the review is in."""
    return bool(review.events) and is_mirrored(review.events[0])


def is_package_log(events: Iterable[Event]) -> bool:
    """As `is_work_package`, for events in any order that have not been folded."""
    return any(is_mirrored(event) and not event.parents for event in events)


def mirrored_ids(review: Review) -> set[str]:
    return {event.id for event in review.events if is_mirrored(event)}


def forged_event(review: Review) -> Event | None:
    """The first event that should have a signature that holds, and has none."""
    excused = mirrored_ids(review) if is_work_package(review) else set()
    return next((e for e in review.events if e.id not in excused and not is_authentic(e)), None)


def split_package_name(name: str) -> tuple[str, str] | None:
    """The mission and the package's id, if `name` has the form of a work package's."""
    match = _PACKAGE_NAME.fullmatch(name)
    return (match[1], match[2].upper()) if match else None


def mirrored_event(draft: Draft, review: Review, actor: str, time: int) -> Event:
    """Its id owes nothing to who reads or when, so it is the same on every reading."""
    parents = tuple(sorted(review.ancestry.heads))
    told = {"format": FORMAT, "kind": draft.kind, "review": review.id, "parents": parents}
    by = {"actor": actor, "time": time, "signer": MIRROR}
    body = canonical_json({**told, **by, "data": draft.data, "blobs": [], "distrusted": []})
    return read_event(body, b"")
