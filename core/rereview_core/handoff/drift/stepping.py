"""A review's timeline from one worker's side: what it held at each event, and what was true."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.handoff.drift.checkout import checkout_facts
from rereview_core.handoff.drift.checkout_state import read_standing
from rereview_core.handoff.drift.log import CUT, NOTHING, log_drift, log_facts
from rereview_core.handoff.drift.model import Drift, Kind
from rereview_core.handoff.drift.served import SERVED, Served, last_served, served_drift
from rereview_core.handoff.drift.stops import acted_on, left_holding, passed_over
from rereview_core.lanes import REVIEWER_LANES
from rereview_core.log.events import Event
from rereview_core.log.fold import Fold, as_of
from rereview_core.names import same_person
from rereview_core.review.model import Handoff
from rereview_core.review.state import Review

# "unheld": the worker has had no handoff yet. "unknown": another tool prompts it, and keeps no
# record of that. "stale": there is something it must act on. "due": the same, but it
# was told before it did any more.
State = Literal["unheld", "unknown", "same", "news", "waiting", "due", "stale"]


class Aspect(NamedTuple):
    subject: str
    holds: str
    true: str
    drift: Drift | None = None
    # A finding's title.
    title: str = ""


class Retrace:
    """Steps count events in the log's order. The one after the last is the present."""

    def __init__(
        self,
        review: Review,
        worker: str,
        in_checkout: Sequence[Drift] = (),
        served: Sequence[Served] = (),
    ) -> None:
        """`in_checkout` is the present drift of the checkout, which no event records."""
        self.review = review
        self.worker = worker
        self.states: list[State] = []
        # By step: where the worker acted on stale state, or was left holding it.
        self.stops: dict[int, str] = {}
        self._in_checkout, self._served = list(in_checkout), served
        self._held: dict[str, Review] = {}
        folding = self._fold()
        urgent: list[Drift] = []
        stale_since = None
        for step, event in enumerate(review.events):
            folding.add(event)
            if acted := bool(urgent and self._is_hand_in(event)):
                self.stops[step] = acted_on(review, worker, urgent, event)
            unserved = [item for item in urgent if item.subject == SERVED]
            urgent = self._step(folding.review, acted=acted)
            ended = unserved and unserved[0] not in urgent and event.kind != "handoff"
            if ended and not acted and stale_since is not None:
                self.stops[stale_since], stale_since = passed_over(worker, unserved), None
            stale = self.states[-1] == "stale" and not acted
            if stale_since is not None and not stale and event.kind == "handoff":
                self.states[stale_since:step] = ["due"] * (step - stale_since)
            stale_since = (step if stale_since is None else stale_since) if stale else None
        urgent = self._step(review, in_checkout)
        if self.states[-1] == "stale" and not self._is_waiting(review):
            step = len(review.events) if stale_since is None else stale_since
            self.stops[step] = left_holding(worker, urgent)

    @property
    def all_clear(self) -> str:
        """What can be said when there is no stop."""
        if "unknown" in self.states:
            return (
                f"No stale step was found, but what {self.worker} was given is not known: the tool "
                "that prompts it keeps no record of that."
            )
        if self.review.last_handoff(self.worker) is None:
            return f"What {self.worker} knew is not known: it never had a handoff."
        return f"{self.worker} never acted on stale state, and holds none now."

    def review_at(self, step: int) -> Review:
        folding = self._fold()
        folding.add(*self.review.events[: step + 1])
        return folding.review

    def rows(self, now: Review, *, present: bool) -> list[Aspect]:
        """`now` comes from `review_at`."""
        true, handoff = log_facts(now), now.last_handoff(self.worker)
        titles = {("findings", finding.label): finding.title for finding in now.findings.values()}
        served = self._served_rows(now)
        if handoff is None:
            holding = "not recorded" if now.mirrored else ""
            rows = (
                Aspect(k[1], holding, text, None, titles.get(k, "")) for k, text in true.items()
            )
            return [*served, *rows]
        then = self._as_of(handoff.id)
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
        return served + [
            Aspect(item.subject, item.then, item.now, item, item.title)
            if (item := differing.get(key))
            else Aspect(key[1], holds.get(key, NOTHING), true[key], None, titles.get(key, ""))
            for key in {**true, **differing}
        ]

    def _fold(self) -> Fold:
        return Fold(lambda signer: signer not in self.review.untrusted_signers, self.review.name)

    def _as_of(self, event_id: str) -> Review:
        if event_id not in self._held:
            self._held[event_id] = as_of(self.review, event_id)
        return self._held[event_id]

    def _served_rows(self, now: Review) -> list[Aspect]:
        if (last := last_served(now, self._served)) is None:
            return []
        if item := next(served_drift(now, self._served), None):
            return [Aspect(item.subject, item.then, item.now, item)]
        words = last.as_words(now)
        return [Aspect(SERVED, f"{words}, if it asked", words)] if last.whole else []

    def _step(self, now: Review, more: Sequence[Drift] = (), *, acted: bool = False) -> list[Drift]:
        """Note the state at the next step. Gives what the worker would have to act on."""
        handoff = now.last_handoff(self.worker)
        drift = [*more, *served_drift(now, self._served)]
        if handoff:
            drift += log_drift(self._as_of(handoff.id), now, self.worker)
        elif not now.mirrored and self._has_worked(now):
            # It began without a handoff, so it knows the review as it was when it handed in.
            drift += log_drift(self._as_handed_in(now), now, self.worker)
        urgent = [item for item in drift if item.must_act]
        state: State = "news" if drift else "same"
        if acted or (urgent and not self._is_waiting(now)):
            state = "stale"
        elif now.mirrored and not (handoff and self._is_latest_word(now, handoff)):
            state = "unknown"
        elif handoff is None:
            state = "unheld"
        elif self._is_waiting(now):
            state = "waiting"
        self.states.append(state)
        # What a reviewer says before the verdict is not due to a worker that waits for it.
        return [] if self._is_waiting(now) else urgent

    def _is_latest_word(self, now: Review, handoff: Handoff) -> bool:
        return all(now.saw(handoff.id, cycle.id) for cycle in now.cycles)

    def _is_waiting(self, now: Review) -> bool:
        handoff, version = now.last_handoff(), now.latest_version
        displaced = handoff and not same_person(handoff.worker, self.worker)
        own = now.mirrored or (version and same_person(version.worker or self.worker, self.worker))
        return now.lane in REVIEWER_LANES and bool(own) and not displaced

    def _is_hand_in(self, event: Event) -> bool:
        if event.mirrored:
            return event.kind in ("version", "move") and event.data["lanes"][-1] == "for_review"
        version = self.review.versions.get(event.id)
        return version is not None and same_person(version.worker or self.worker, self.worker)

    def _has_worked(self, now: Review) -> bool:
        return any(self._is_hand_in(event) for event in now.events_of("version"))

    def _as_handed_in(self, now: Review) -> Review:
        return self._as_of(next(filter(self._is_hand_in, now.events_of("version"))).id)
