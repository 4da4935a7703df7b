"""Taking in what a remote's log has gained, in one transaction."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from rereview.actions.log.ledger import save_summary
from rereview.actions.log.summaries import note_signers
from rereview.actions.log.trusted_signers import trusted_signers
from rereview.workspace.context import Workspace
from rereview.workspace.handoff.record_files import read_record, record_file, write_record
from rereview.workspace.sync.incoming import note_incoming
from rereview.workspace.sync.remote_log import MAX_BLOB_BYTES, Filed, News, Objects
from rereview.workspace.sync.state import RemoteState
from rereview_core.canonical import sha256_hex
from rereview_core.handoff.records import record_fault
from rereview_core.log.events import Event, is_mirrored_log
from rereview_core.log.fold import start_fold
from rereview_core.pointers import parse_pointer
from rereview_core.review.state import Review
from rereview_core.sync.admission import admit
from rereview_core.sync.attached import commits_named
from rereview_core.sync.name_clashes import settle_names
from rereview_core.sync.transfer import MAX_PARCEL_BYTES, Refusal, refuse, unpack

_BLOB = "a blob"


class ReviewChange(NamedTuple):
    """A review that events arrived for, or that had to take another name."""

    before: Review | None
    after: Review

    @property
    def gained(self) -> int:
        return len(self.after.events) - (len(self.before.events) if self.before else 0)


class Received(NamedTuple):
    changes: list[ReviewChange]
    # Blobs and commits that came, with their events or after them.
    attachments: int
    refused: list[Refusal]
    # If the remote's history was rewritten: how many events it had and has no more.
    dropped: int | None


def receive(
    workspace: Workspace,
    state: RemoteState,
    objects: Objects,
    news: News,
    trusted_among: Callable[[Iterable[Event]], Collection[str]],
) -> Received:
    store = workspace.store
    # What was refused is tried again: its parent may have come, or this release may know more.
    again = state.refused() if news.continues else []
    old_events = [Filed(why.item, source) for source, why in again if why.claim != _BLOB]
    old_blobs = [Filed(why.item, source) for source, why in again if why.claim == _BLOB]
    unpacked = {
        filed: unpack(filed.name, objects.read(filed.object, MAX_PARCEL_BYTES))
        for filed in (*old_events, *news.events)
    }
    sound = {filed: event for filed, event in unpacked.items() if isinstance(event, Event)}
    commits = [commit for commit in dict.fromkeys(news.commits) if objects.is_commit(commit)]
    trusted = trusted_among(sound.values())
    with store.transaction():
        had = None if news.continues else state.start_over()
        admitted, refusals = _admit(workspace, sound.values())
        blobs, bad_blobs = _keep_blobs(workspace, objects, (*old_blobs, *news.blobs))
        state.hold([*(event.id for event in sound.values()), *blobs, *commits])
        sources = {event.id: filed.object for filed, event in sound.items()}
        refused = [(f.object, why) for f, why in unpacked.items() if isinstance(why, Refusal)]
        # A bad copy does no harm once a sound one stands beside it.
        refused = [(at, why) for at, why in refused + bad_blobs if not state.holds(why.item)]
        refused += [(sources[why.item], why) for why in refusals]
        state.set_refused(refused)
        state.update(tip=news.tip)
        named = {commit for event in admitted for commit in commits_named(event)}
        named_blobs = {blob for event in admitted for blob in event.blobs}
        note_incoming(store, named | named_blobs, [*blobs, *commits])
        if present := {*commits, *filter(objects.is_commit, named.difference(commits))}:
            workspace.git.pin(*present)
        note_signers(workspace, admitted, trusted)
        changes = _settle(workspace, admitted, trusted.__contains__)
        lost = (item for item in had or () if not state.holds(item) and store.has_event(item))
        dropped = None if had is None else sum(1 for _ in lost)
    return Received(changes, len(blobs) + len(commits), [why for _, why in refused], dropped)


def summarise_again(workspace: Workspace) -> None:
    """Write the board's rows anew, for every review that can have come by sync."""
    store, trusted = workspace.store, trusted_signers(workspace)
    with store.transaction():
        for review_id, listing in store.listings().items():
            if not is_mirrored_log(events := store.events(review_id)):
                folding = start_fold(events, trusted.__contains__, listing.name)
                save_summary(workspace, folding.review)


def _admit(workspace: Workspace, events: Iterable[Event]) -> tuple[list[Event], list[Refusal]]:
    by_review: dict[str, list[Event]] = {}
    for event in events:
        if not workspace.store.has_event(event.id):
            by_review.setdefault(event.review, []).append(event)
    admitted, refused = [], []
    for review_id, arrivals in by_review.items():
        stored = workspace.store.events(review_id)
        if is_mirrored_log(stored):
            reason = "is about a work package, and those are not shared this way"
            refused += [refuse(event, "work-package", reason) for event in arrivals]
            continue
        admission = admit(stored, arrivals)
        admitted += admission.admitted
        refused += admission.refused
    for event in admitted:
        workspace.store.append(event)
    return admitted, refused


def _keep_blobs(
    workspace: Workspace, objects: Objects, blobs: Iterable[Filed]
) -> tuple[list[str], list[tuple[str, Refusal]]]:
    kept, refused, removed = [], [], workspace.store.removed_blobs()
    for name, source in blobs:
        data = objects.read(source, MAX_BLOB_BYTES)
        if data is None:
            reason = f"is larger than {MAX_BLOB_BYTES >> 20} MiB"
            refused.append((source, Refusal(name, "", "too-large", reason, _BLOB)))
        elif sha256_hex(data) != name:
            refused.append((source, Refusal(name, "", "altered", "does not match its hash", _BLOB)))
        else:
            kept.append(name if name in removed else workspace.store.put_blob(data))
    return kept, refused


def _settle(
    workspace: Workspace, admitted: Sequence[Event], trusts: Callable[[str], bool]
) -> list[ReviewChange]:
    """Bring names, summaries and record files up to date with the events just stored."""
    store, fresh = workspace.store, {event.id for event in admitted}
    names = {event.review: "" for event in admitted}
    if any(event.id == event.review for event in admitted):
        listings = store.listings()
        for review_id, name in settle_names(store.openings()).items():
            if review_id not in listings or listings[review_id].name != name:
                names[review_id] = name
    changes = []
    for review_id, name in names.items():
        events, old_name = store.events(review_id), store.name_of(review_id)
        earlier = [event for event in events if event.id not in fresh]
        before = start_fold(earlier, trusts, old_name).review if earlier else None
        changes.append(ReviewChange(before, start_fold(events, trusts, name or old_name).review))
        store.drop_summary(review_id)  # All first, since one may take over another's name.
    for change in changes:
        save_summary(workspace, change.after)
    _write_records(workspace, changes)
    return changes


def _write_records(workspace: Workspace, changes: Sequence[ReviewChange]) -> None:
    """A pointer can pass to a twin cycle or review. The text that it led to is then no edit."""
    repository = workspace.repository
    was = _records(change.before for change in changes if change.before)
    now = _records(change.after for change in changes)
    for ref in was.keys() | now.keys():
        if was.get(ref) == now.get(ref) or not (pointer := parse_pointer(ref)):
            continue
        if ref in was and not record_fault(was[ref], read_record(repository, pointer)):
            record_file(repository, pointer).unlink()
        if ref in now:
            write_record(repository, pointer, now[ref])


def _records(reviews: Iterable[Review]) -> dict[str, str]:
    return {c.pointer: c.record for review in reviews for c in review.cycles if c.pointer}
