"""A review's timeline from one worker's side: what it held at each event, and what was true."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from rereview_core.handoff.drift.checkout import checkout_facts
from rereview_core.handoff.drift.checkout_state import read_standing
from rereview_core.handoff.drift.log import CUT, NOTHING, log_drift, log_facts
from rereview_core.handoff.drift.model import Drift, Kind
from rereview_core.log.fold import Fold, as_of
from rereview_core.review.model import Handoff
from rereview_core.review.state import Review

# "unheld": the worker has had no handoff yet. "stale": there is something it must act on.
State = Literal["unheld", "same", "news", "stale"]


class Aspect(NamedTuple):
    subject: str
    holds: str
    true: str
    drift: Drift | None = None
    # A finding's title.
    title: str = ""


class Retrace:
    """Steps count events in the log's order. The one after the last is the present."""

    def __init__(self, review: Review, worker: str, in_checkout: Sequence[Drift] = ()) -> None:
        """`in_checkout` is the present drift of the checkout, which no event records."""
        self.review = review
        self.worker = worker
        self._in_checkout = list(in_checkout)
        self._held: dict[str, Review] = {}
        folding = self._fold()
        self.states: list[State] = []
        for event in review.events:
            folding.add(event)
            self.states.append(self._state(folding.review))
        self.states.append(self._state(review, in_checkout))

    @property
    def divergences(self) -> list[int]:
        """The steps at which the worker went from being up to date to being stale."""
        pairs = enumerate(zip(["same", *self.states], self.states, strict=False))
        return [step for step, (before, state) in pairs if state == "stale" != before]

    def review_at(self, step: int) -> Review:
        folding = self._fold()
        for event in self.review.events[: step + 1]:
            folding.add(event)
        return folding.review

    def rows(self, now: Review, *, present: bool) -> list[Aspect]:
        """`now` comes from `review_at`."""
        true, handoff = log_facts(now), now.last_handoff(self.worker)
        titles = {("findings", finding.label): finding.title for finding in now.findings.values()}
        if handoff is None:
            return [
                Aspect(key[1], "", text, None, titles.get(key, "")) for key, text in true.items()
            ]
        then = self._as_handed(handoff)
        holds, drift = log_facts(then), list(log_drift(then, now, self.worker))
        if handoff.brief is None or handoff.brief.content != then.brief.content:
            holds["brief", "brief"] = handoff.brief.label if handoff.brief else CUT
        # The checkout is known only at a handoff, and at present.
        standing = read_standing(handoff.stood)
        if standing and (present or now.events[-1].id == handoff.id):
            holds |= checkout_facts(standing)
            true |= checkout_facts(standing)
            drift += self._in_checkout if present else []
        differing: dict[tuple[Kind, str], Drift] = {(d.kind, d.subject): d for d in drift}
        if any(kind in ("files", "instructions") for kind, _ in differing):
            del true["files", "uncommitted"]
        return [
            Aspect(item.subject, item.then, item.now, item, item.title)
            if (item := differing.get(key))
            else Aspect(key[1], holds.get(key, NOTHING), true[key], None, titles.get(key, ""))
            for key in {**true, **differing}
        ]

    def _fold(self) -> Fold:
        return Fold(lambda signer: signer not in self.review.untrusted_signers, self.review.name)

    def _as_handed(self, handoff: Handoff) -> Review:
        if handoff.id not in self._held:
            self._held[handoff.id] = as_of(self.review, handoff.id)
        return self._held[handoff.id]

    def _state(self, now: Review, more: Sequence[Drift] = ()) -> State:
        handoff = now.last_handoff(self.worker)
        if handoff is None:
            return "unheld"
        state: State = "same"
        for item in chain(more, log_drift(self._as_handed(handoff), now, self.worker)):
            if item.must_act:
                return "stale"
            state = "news"
        return state
