"""Reading a review from the store, and appending to it. Every action goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rereview.actions.trusted_signers import trust_for
from rereview.workspace.context import Workspace
from rereview.workspace.record_files import write_record
from rereview_core.drafts import Charter, opening
from rereview_core.errors import NotFound, Refused
from rereview_core.events import Draft, Event, altered, seal
from rereview_core.fold import Fold, start_fold, trust_all
from rereview_core.names import parse_review_name
from rereview_core.pointers import parse_pointer
from rereview_core.review import Review
from rereview_core.rules import check
from rereview_core.summary import summarise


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
        check(self.review, event)
        self.workspace.store.append(event)
        self._folding.add(event)
        self.appended.append(event)
        return event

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
def editing(workspace: Workspace, name: str) -> Iterator[Edit]:
    """Hold the store's write lock. If the block raises, nothing is stored."""
    with _writing(workspace, lambda: _read(workspace, name)) as edit:
        yield edit


def create(workspace: Workspace, charter: Charter) -> Review:
    def blank() -> Fold:
        if taken := workspace.store.find(charter.name):
            raise Refused(
                "name-taken",
                f"There is a review called {taken.name} already. Choose another name, or revise "
                f"that one with `rereview brief {taken.name} FILE`.",
            )
        return Fold(trust_all)

    with _writing(workspace, blank) as edit:
        edit.append(opening(charter))
    return edit.review


def fold_stored(workspace: Workspace, events: Sequence[Event], name: str) -> Fold:
    """Fold events under this store's name for them, and its trust in their signers."""
    return start_fold(events, trust_for(workspace, events), name)


def save_summary(workspace: Workspace, review: Review) -> None:
    workspace.store.put_summary(review.id, len(review.events), summarise(review))


@contextmanager
def _writing(workspace: Workspace, begin: Callable[[], Fold]) -> Iterator[Edit]:
    # Both can be slow or fail, so they come before the lock.
    _, signer = workspace.actor, workspace.key.public.hex()
    with workspace.store.transaction():
        workspace.store.add_local_signer(signer)
        edit = Edit(workspace, begin())
        yield edit
        if not edit.appended:
            return
        save_summary(workspace, edit.review)
        # Before the commit, so that no stored pointer is ever without its file.
        appended = {event.id for event in edit.appended}
        for cycle in edit.review.cycles:
            if cycle.id in appended and (pointer := parse_pointer(cycle.pointer or "")):
                write_record(workspace.repository, pointer, cycle.record)


def _read(workspace: Workspace, name: str) -> Fold:
    store = workspace.store
    listing = store.find(parse_review_name(name))
    if listing is None:
        raise _unknown(workspace, name)
    events = store.events(listing.id)
    if len(events) < listing.events:
        raise altered(listing.id, f"began a log of {listing.events} events, and some are gone")
    return fold_stored(workspace, events, listing.name)


def _unknown(workspace: Workspace, name: str) -> NotFound:
    from difflib import get_close_matches

    close = get_close_matches(name, workspace.store.names(), 1)
    mend = f"Did you mean {close[0]}?" if close else "`rereview list` names those there are."
    return NotFound("no-review", f"There is no review called {name}. {mend}")
