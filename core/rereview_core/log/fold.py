"""From a set of events to a review's state, whatever order they arrived in."""

from collections.abc import Callable, Iterable

from rereview_core.log.ancestry import in_order
from rereview_core.log.effects import Effects
from rereview_core.log.events import Event
from rereview_core.log.kinds import kind_of
from rereview_core.review.state import Review


def trust_all(_signer: str) -> bool:
    return True


class Fold:
    """Builds `review` from events that are added parents first."""

    def __init__(self, trusts: Callable[[str], bool] = trust_all, name: str | None = None) -> None:
        self.review = Review()
        self._trusts = trusts
        self._effects = Effects(self.review, name)

    def add(self, event: Event) -> None:
        review = self.review
        review.events.append(event)
        review.ancestry.add(event)
        # Unsigned events never come from another clone, and count only in a log that began so.
        if not (event.mirrored and review.mirrored) and not self._trusts(event.signer):
            review.untrusted_signers.add(event.signer)
        if (kind := kind_of(event)) is None:
            review.unknown.append(event)
        elif kind.effect:
            kind.effect(self._effects, event, event.data)
            if lanes := event.data.get("lanes"):
                self._effects.enter(event, lanes[-1])


def start_fold(
    events: Iterable[Event], trusts: Callable[[str], bool] = trust_all, name: str | None = None
) -> Fold:
    folding = Fold(trusts, name)
    for event in in_order(events):
        folding.add(event)
    return folding


def fold(events: Iterable[Event], trusts: Callable[[str], bool] = trust_all) -> Review:
    return start_fold(events, trusts).review


def as_of(review: Review, event_id: str) -> Review:
    """The review as it stood just after one of its events."""
    past = (event for event in review.events if review.saw(event_id, event.id))
    return start_fold(past, lambda s: s not in review.untrusted_signers, review.name).review
