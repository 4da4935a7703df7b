"""Reading the whole log as if nothing in the store could be believed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rereview.workspace.store.database import Store
from rereview.workspace.store.upkeep import EventRow, blob_states, event_rows, lost_events
from rereview.workspace.sync.incoming import never_came
from rereview_core.canonical import sha256_hex
from rereview_core.errors import Mismatch
from rereview_core.log.events import Event, is_authentic, is_mirrored_log, read_event
from rereview_core.sync.admission import admit
from rereview_core.text import counted

RESTORE = "Restore the store from a backup, or move it away and run `rereview sync`."


class Problem(NamedTuple):
    code: str
    message: str
    # What a person can do. Empty if `--repair` does it.
    mend: str = ""
    # Something signed was altered.
    altered: bool = False


class ExaminedLog(NamedTuple):
    # The events of each review that can be folded, by review id.
    sound: dict[str, list[Event]]
    # The ids of the other reviews.
    unsound: set[str]
    # The first events of both sorts, which the names go by.
    openings: list[Event]
    events: int
    lost: int
    problems: list[Problem]


def examine_log(store: Store) -> ExaminedLog:
    rows, lost = event_rows(store), lost_events(store)
    logs: dict[str, list[Event]] = {}
    problems, unsound = [], set()
    for row in rows:
        event, fault = _read(row)
        if event:
            logs.setdefault(event.review, []).append(event)
        if fault:
            problems.append(_altered(row.id, fault))
            unsound |= {row.review, event.review if event else row.review}
    for review_id, events in logs.items():
        if review_id not in unsound and (found := list(_log_problems(events))):
            problems += found
            unsound.add(review_id)
    if lost > 0:
        message = f"The log has lost {counted(lost, 'event')}."
        problems.append(Problem("events-lost", message, RESTORE, True))
    sound = {key: events for key, events in logs.items() if key not in unsound}
    firsts = (event for events in logs.values() for event in events if event.id == event.review)
    openings = [event for event in firsts if isinstance(event.data.get("name"), str)]
    return ExaminedLog(sound, unsound, openings, len(rows), lost, problems)


def _altered(event_id: str, fault: str) -> Problem:
    return Problem("event-altered", f"Event {event_id[:12]} {fault}.", RESTORE, True)


def _read(row: EventRow) -> tuple[Event | None, str]:
    if sha256_hex(row.body) != row.id:
        return None, "does not match its hash"
    try:
        event = read_event(row.body, row.signature)
    except Mismatch:
        return None, "is not a well-formed event"
    if not event.mirrored and not is_authentic(event):
        return None, "has a signature that does not hold"
    return event, "" if event.review == row.review else "is filed under another review"


def _log_problems(events: Sequence[Event]) -> Iterator[Problem]:
    ids = {event.id for event in events}
    orphans = [(event, parent) for event in events for parent in event.parents if parent not in ids]
    for event, parent in orphans:
        message = f"Event {event.id[:12]} follows {parent[:12]}, which is missing."
        yield Problem("event-missing", message, RESTORE, True)
    # A work package's log repeats Spec Kitty's, which has rules of its own.
    if orphans or is_mirrored_log(events):
        return
    if unsigned := [event for event in events if event.mirrored]:
        yield from (_altered(event.id, "has no signature") for event in unsigned)
    else:
        for refusal in admit((), events).refused[:1]:
            yield Problem("rule-broken", f"Event {refusal}.", RESTORE)


def examine_blobs(store: Store, log: ExaminedLog) -> tuple[int, list[Problem]]:
    """How many blobs there are, and what is wrong with them."""
    states, problems = dict(blob_states(store)), []
    or_else = (
        "Restore the store from a backup, or give it up with `rereview doctor --remove-blob {}`."
    )
    for name in (name for name, intact in states.items() if not intact):
        message = f"Blob {name[:12]} does not match its hash."
        problems.append(Problem("blob-altered", message, or_else.format(name), True))
    named = {blob for events in log.sound.values() for event in events for blob in event.blobs}
    for name in sorted(named - states.keys() - store.removed_blobs()):
        if not never_came(store, name):
            problems.append(
                Problem("blob-missing", f"Blob {name[:12]} is gone.", or_else.format(name))
            )
    return len(states), problems
