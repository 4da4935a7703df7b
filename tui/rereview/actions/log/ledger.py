"""Reading a review from the store, and appending to it. Every action goes through here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rereview.actions.log.sources import source_of
from rereview.actions.log.trusted_signers import trust_for
from rereview.workspace.context import Workspace
from rereview.workspace.handoff.record_files import write_record
from rereview_core.errors import NotFound, Refused
from rereview_core.log.drafts import NewReview, opening
from rereview_core.log.events import Draft, Event, altered, seal
from rereview_core.log.fold import Fold, start_fold
from rereview_core.log.kinds import check_new
from rereview_core.names import parse_review_name, split_package_name
from rereview_core.pointers import parse_pointer
from rereview_core.review.state import Review
from rereview_core.review.summary import summarise


class Edit:
    """One transaction on one review. `review` always includes what was appended so far."""

    def __init__(self, workspace: Workspace, folding: Fold) -> None:
        self.workspace = workspace
        self.review = folding.review
        self.time = workspace.now()
        self.appended: list[Event] = []
        self._folding = folding

    def append(self, draft: Draft) -> Event:
        """Sign a draft, put it to the core's rules, and store it."""
        event = self._sealed(draft)
        check_new(self.review, event)
        if not self.appended and self.review.mirrored:
            self._store_mirrored()
        self.workspace.store.append(event)
        self._folding.add(event)
        self.appended.append(event)
        return event

    def _store_mirrored(self) -> None:
        """What our event follows must outlast the files that it was read from."""
        store = self.workspace.store
        stored = {event.id for event in store.events(self.review.id)}
        for event in self.review.events:
            if event.id not in stored:
                store.append(event)
        if commits := _named_commits(self.review, stored):
            self.workspace.git.pin(*commits)

    def _sealed(self, draft: Draft) -> Event:
        review = self.review
        return seal(
            draft,
            self.workspace.key,
            review=review.id,
            parents=review.ancestry.heads,
            actor=self.workspace.actor,
            time=self.time,
            distrusted=review.untrusted_signers,
        )


def load(workspace: Workspace, name: str) -> Review:
    """The review's present state. Raises NotFound, or Mismatch if its log was altered."""
    return _read(workspace, name).review


@contextmanager
def editing(workspace: Workspace, name: str, seen: Review | None = None) -> Iterator[Edit]:
    """Hold the store's write lock. If the block raises, nothing is stored.

    `seen` is an earlier reading, whose versions or findings the block is going to use.
    """
    with _writing(workspace, lambda: _read(workspace, name)) as edit:
        # Until they are stored, mirrored events get new ids when the other tool's files change.
        if seen and not seen.ancestry.heads <= {event.id for event in edit.review.events}:
            changed = f"{source_of(workspace, seen).title}'s files for {name} have just changed."
            raise Refused("overtaken", f"{changed} Look again.")
        yield edit


def create(workspace: Workspace, new_review: NewReview) -> Review:
    with creating(workspace, new_review) as edit:
        return edit.review


@contextmanager
def creating(workspace: Workspace, new_review: NewReview) -> Iterator[Edit]:
    def blank() -> Fold:
        if taken := workspace.store.find(new_review.name) or _mirrored(workspace, new_review.name):
            raise Refused(
                "name-taken",
                f"There is a review called {taken.name} already. Choose another name, or revise "
                f"that one with `rereview brief {taken.name} FILE`.",
            )
        return Fold()

    with _writing(workspace, blank) as edit:
        edit.append(opening(new_review))
        yield edit


def fold_stored(workspace: Workspace, events: Sequence[Event], name: str) -> Fold:
    """Fold events under this store's name for them, and its trust in their signers."""
    return start_fold(events, trust_for(workspace, events), name)


def stored_fold(workspace: Workspace, name: str) -> Fold:
    """Only what the store has under this name, which may be nothing."""
    listing = workspace.store.find(name)
    if listing is None:
        return Fold()
    events = workspace.store.events(listing.id)
    if len(events) < listing.events:
        raise altered(listing.id, f"began a log of {listing.events} events, and some are gone")
    return fold_stored(workspace, events, listing.name)


def review_names(workspace: Workspace) -> list[str]:
    """Ours and another tool's, without reading any log."""
    return sorted({*workspace.store.names(), *source_of(workspace).names()})


def save_summary(workspace: Workspace, review: Review) -> None:
    workspace.store.put_summary(review.id, len(review.events), summarise(review))


@contextmanager
def write_lock(workspace: Workspace) -> Iterator[None]:
    """A transaction of someone who has a name and a key. Raises if nothing could be recorded."""
    workspace.clear_leftovers()
    # Both can be slow or fail, so they come before the lock.
    _, signer = workspace.actor, workspace.key.public.hex()
    with workspace.store.transaction():
        workspace.store.add_local_signer(signer)
        yield


@contextmanager
def _writing(workspace: Workspace, begin: Callable[[], Fold]) -> Iterator[Edit]:
    with write_lock(workspace):
        edit = Edit(workspace, begin())
        lane = edit.review.lane
        yield edit
        if not edit.appended:
            return
        if edit.review.mirrored:
            edit.review.lane = lane  # Only the other tool's log moves it.
        save_summary(workspace, edit.review)
        # Before the commit, so that no stored pointer is ever without its file.
        appended = {event.id for event in edit.appended}
        for cycle in edit.review.cycles:
            if cycle.id in appended and (pointer := parse_pointer(cycle.pointer or "")):
                write_record(workspace.repository, pointer, cycle.record)


def _read(workspace: Workspace, name: str) -> Fold:
    folding = stored_fold(workspace, parse_review_name(name))
    review = folding.review
    if review.mirrored or not review.events:
        source_of(workspace, review).read_into(folding, name)
    if not review.events:
        raise _unknown(workspace, name)
    return folding


def _mirrored(workspace: Workspace, name: str) -> Review | None:
    with suppress(NotFound):
        return load(workspace, name) if split_package_name(name) else None
    return None


def _unknown(workspace: Workspace, name: str) -> NotFound:
    from difflib import get_close_matches

    close = get_close_matches(name, review_names(workspace), 1)
    advice = f"Did you mean {close[0]}?" if close else "`rereview list` names those there are."
    return NotFound("no-review", f"There is no review called {name}. {advice}")


def _named_commits(review: Review, but: set[str]) -> list[str]:
    works = [version.work for version in review.versions.values() if version.id not in but]
    return [commit for work in works for commit in (work.base, work.head)]
