"""Which of another clone's events join a review's log.

Each is judged on exactly its ancestors, with the trust that its author had. So the answer
depends on neither the order of arrival nor the clone that asks.
"""

from collections.abc import Iterable
from typing import NamedTuple

from rereview_core.errors import RereviewError
from rereview_core.log.events import FORMAT, Event
from rereview_core.log.fold import Fold, start_fold
from rereview_core.log.kinds import check
from rereview_core.sync.transfer import Refusal, refuse

# One for each fork or view of trust that is in play at the same time.
_FOLDS_KEPT = 16

_Heads = frozenset[str]


class Admission(NamedTuple):
    # Parents first.
    admitted: list[Event]
    refused: list[Refusal]


def admit(stored: Iterable[Event], arrivals: Iterable[Event]) -> Admission:
    """`arrivals` are of the review that `stored` is the log of, and each has passed `unpack`."""
    pasts = _Pasts(stored)
    waiting = {event.id: event for event in arrivals if event.id not in pasts.events}
    children: dict[str, list[Event]] = {}
    lacking = {}
    for event in waiting.values():
        lacking[event.id] = {parent for parent in event.parents if parent not in pasts.events}
        for parent in lacking[event.id]:
            children.setdefault(parent, []).append(event)
    found = Admission([], [])
    # A stack, so that each fork is followed to its end on one fold.
    ready = [event for event in waiting.values() if not lacking[event.id]]
    while ready:
        event = waiting.pop(ready.pop().id)
        if not event.parents and event.format > FORMAT:
            reason = "starts a review in a newer format. Upgrade rereview"
            found.refused.append(refuse(event, "newer-format", reason))
            continue
        try:
            check(pasts.before(event).review, event)
        except RereviewError as error:
            reason = f"breaks a rule: {error.message.rstrip('.')}"
            found.refused.append(refuse(event, error.code, reason))
            continue
        pasts.events[event.id] = event
        found.admitted.append(event)
        for child in children.get(event.id, ()):
            lacking[child.id].remove(event.id)
            if not lacking[child.id]:
                ready.append(child)
    for event in waiting.values():
        reason = f"follows {min(lacking[event.id])[:12]}, which is missing or was refused"
        found.refused.append(refuse(event, "no-parent", reason))
    return found


class _Pasts:
    """Folds of an event's ancestors. Along a run without forks, each grows out of the last."""

    def __init__(self, stored: Iterable[Event]) -> None:
        self.events = {event.id: event for event in stored}
        self._folds: dict[tuple[frozenset[str], _Heads], Fold] = {}

    def before(self, event: Event) -> Fold:
        distrusted = frozenset(event.distrusted)
        heads, run = frozenset(event.parents), []
        while (distrusted, heads) not in self._folds and len(heads) == 1:
            run.append(self.events[min(heads)])
            heads = frozenset(run[-1].parents)
        folding = self._folds.pop((distrusted, heads), None) or start_fold(
            self._ancestors(heads), lambda signer: signer not in distrusted
        )
        for step in reversed(run):
            folding.add(step)
        self._folds[distrusted, frozenset(event.parents)] = folding
        if len(self._folds) > _FOLDS_KEPT:
            del self._folds[next(iter(self._folds))]
        return folding

    def _ancestors(self, heads: _Heads) -> list[Event]:
        seen, ids = set(heads), list(heads)
        for event_id in ids:
            new = set(self.events[event_id].parents) - seen
            seen |= new
            ids += new
        return [self.events[event_id] for event_id in ids]
