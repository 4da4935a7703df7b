"""From a set of events to a review's state, whatever order they arrived in."""

from collections.abc import Callable, Iterable

from rereview_core.log.ancestry import in_order
from rereview_core.log.effects import Effects
from rereview_core.log.events import Event
from rereview_core.log.kinds import changes_state, kind_of
from rereview_core.review.state import Review


def trust_all(_signer: str) -> bool:
    return True


class Fold:
    """Builds `review` from events that are added parents first."""

    def __init__(self, trusts: Callable[[str], bool] = trust_all, name: str | None = None) -> None:
        self.review = Review()
        self._trusts = trusts
        self._name = name
        self._effects = Effects(self.review, name)
        self._undos: list[Event] = []

    def add(self, *events: Event) -> None:
        review = self.review
        for event in events:
            review.events.append(event)
            review.ancestry.add(event)
            # Unsigned events never come from another clone, and count only in a log that began so.
            if not (event.mirrored and review.mirrored) and not self._trusts(event.signer):
                review.untrusted_signers.add(event.signer)
        undos = [event for event in events if event.kind == "undo" and kind_of(event)]
        self._undos = [
            *(undo for undo in self._undos if self._holds(undo, events)),
            *(undo for undo in undos if self._holds(undo, review.events)),
        ]
        undone = {undo.data["event"] for undo in self._undos}
        if undone != review.undone:
            review.undone, events = undone, tuple(review.events)
            review.clear()
            self._effects = Effects(review, self._name)
        for event in events:
            self._apply(event)

    def _holds(self, undo: Event, others: Iterable[Event]) -> bool:
        """Not if another clone, which did not know of the undo, has built on the event."""
        saw, target = self.review.saw, undo.data["event"]
        return not any(
            saw(other.id, target) and not saw(other.id, undo.id) and not saw(undo.id, other.id)
            for other in others
            if changes_state(other)
        )

    def _apply(self, event: Event) -> None:
        if (kind := kind_of(event)) is None:
            self.review.unknown.append(event)
        elif event.id in self.review.undone:
            self._effects.pass_over(event)
        elif kind.effect:
            kind.effect(self._effects, event, event.data)
            if lanes := event.data.get("lanes"):
                self._effects.enter(event, lanes[-1])


def start_fold(
    events: Iterable[Event], trusts: Callable[[str], bool] = trust_all, name: str | None = None
) -> Fold:
    folding = Fold(trusts, name)
    folding.add(*in_order(events))
    return folding


def fold(events: Iterable[Event], trusts: Callable[[str], bool] = trust_all) -> Review:
    return start_fold(events, trusts).review


def as_of(review: Review, event_id: str) -> Review:
    """The review as it stood just after one of its events."""
    past = (event for event in review.events if review.saw(event_id, event.id))
    return start_fold(past, lambda s: s not in review.untrusted_signers, review.name).review
