"""Reading a review from the store, and appending to it. Every action goes through here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rereview.actions.log.trusted_signers import trust_for
from rereview.workspace.context import Workspace
from rereview.workspace.handoff.record_files import write_record
from rereview_core.errors import NotFound, Refused
from rereview_core.log.drafts import NewReview, opening
from rereview_core.log.events import Draft, Event, altered, seal
from rereview_core.log.fold import Fold, start_fold, trust_all
from rereview_core.log.mirrored import (
    MIRROR,
    is_mirrored,
    is_package_log,
    is_work_package,
    split_package_name,
)
from rereview_core.log.rules import check
from rereview_core.names import parse_review_name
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
        check(self.review, event)
        if not self.appended and is_work_package(self.review):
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
        # Until they are stored, a work package's events get new ids when its files change.
        if seen and not seen.ancestry.heads <= {event.id for event in edit.review.events}:
            changed = f"Spec Kitty's files for {name} have just changed. Look again."
            raise Refused("overtaken", changed)
        yield edit


def create(workspace: Workspace, new_review: NewReview) -> Review:
    def blank() -> Fold:
        if taken := workspace.store.find(new_review.name) or _package(workspace, new_review.name):
            raise Refused(
                "name-taken",
                f"There is a review called {taken.name} already. Choose another name, or revise "
                f"that one with `rereview brief {taken.name} FILE`.",
            )
        return Fold(trust_all)

    with _writing(workspace, blank) as edit:
        edit.append(opening(new_review))
    return edit.review


def fold_stored(workspace: Workspace, events: Sequence[Event], name: str) -> Fold:
    """Fold events under this store's name for them, and its trust in their signers."""
    if not is_package_log(events):
        return start_fold(events, trust_for(workspace, events), name)
    trusts = trust_for(workspace, [event for event in events if not is_mirrored(event)])
    return start_fold(events, lambda signer: signer == MIRROR or trusts(signer), name)


def stored_fold(workspace: Workspace, name: str) -> Fold:
    """Only what the store has under this name, which may be nothing."""
    listing = workspace.store.find(name)
    if listing is None:
        return Fold(trust_all)
    events = workspace.store.events(listing.id)
    if len(events) < listing.events:
        raise altered(listing.id, f"began a log of {listing.events} events, and some are gone")
    return fold_stored(workspace, events, listing.name)


def review_names(workspace: Workspace) -> list[str]:
    """Ours and Spec Kitty's, without reading any log."""
    names = workspace.store.names()
    if workspace.repository.kitty_root is None:
        return names
    from rereview.actions.spec_kitty.packages import package_names

    return sorted({*names, *package_names(workspace)})


def save_summary(workspace: Workspace, review: Review) -> None:
    workspace.store.put_summary(review.id, len(review.events), summarise(review))


@contextmanager
def _writing(workspace: Workspace, begin: Callable[[], Fold]) -> Iterator[Edit]:
    workspace.clear_leftovers()
    # Both can be slow or fail, so they come before the lock.
    _, signer = workspace.actor, workspace.key.public.hex()
    with workspace.store.transaction():
        workspace.store.add_local_signer(signer)
        edit = Edit(workspace, begin())
        lane = edit.review.lane
        yield edit
        if not edit.appended:
            return
        if is_work_package(edit.review):
            edit.review.lane = lane  # Only Spec Kitty's log moves it.
        save_summary(workspace, edit.review)
        # Before the commit, so that no stored pointer is ever without its file.
        appended = {event.id for event in edit.appended}
        for cycle in edit.review.cycles:
            if cycle.id in appended and (pointer := parse_pointer(cycle.pointer or "")):
                write_record(workspace.repository, pointer, cycle.record)


def _read(workspace: Workspace, name: str) -> Fold:
    folding = stored_fold(workspace, parse_review_name(name))
    review = folding.review
    if review.events and not is_work_package(review):
        return folding
    if review.events or _may_be_package(workspace, name):
        from rereview.actions.spec_kitty.packages import read_into

        read_into(workspace, folding, name)
    if not review.events:
        raise _unknown(workspace, name)
    return folding


def _may_be_package(workspace: Workspace, name: str) -> bool:
    return split_package_name(name) is not None and workspace.repository.kitty_root is not None


def _package(workspace: Workspace, name: str) -> Review | None:
    with suppress(NotFound):
        return load(workspace, name) if _may_be_package(workspace, name) else None
    return None


def _unknown(workspace: Workspace, name: str) -> NotFound:
    from difflib import get_close_matches

    close = get_close_matches(name, review_names(workspace), 1)
    mend = f"Did you mean {close[0]}?" if close else "`rereview list` names those there are."
    return NotFound("no-review", f"There is no review called {name}. {mend}")


def _named_commits(review: Review, but: set[str]) -> list[str]:
    works = [version.work for version in review.versions.values() if version.id not in but]
    return [commit for work in works for commit in (work.base, work.head)]
