"""A stop of the stepper, in a sentence: what the worker believed, what was true, what followed."""

from collections.abc import Sequence

from rereview_core.handoff.drift.log import NOTHING
from rereview_core.handoff.drift.model import Drift
from rereview_core.handoff.drift.served import SERVED
from rereview_core.log.events import Event
from rereview_core.review.state import Review
from rereview_core.text import counted, listed

# The difference that matters most comes first. Kinds that are not named here come last.
_ORDER = ("worker", "round", "brief", "rules", "truncated", "findings", "version", "lane")


def acted_on(review: Review, worker: str, drift: Sequence[Drift], hand_in: Event) -> str:
    """`review` is the whole log, which knows how the hand-in fared."""
    version = review.versions.get(hand_in.id)
    later = (v for v in review.counted_verdicts if review.saw(v.id, hand_in.id))
    verdict = next(later, None)
    if verdict is None:
        fate = "nobody has judged it yet"
    else:
        fate = f"round {verdict.number} {'approved' if verdict.approves else 'rejected'} it"
    worker = hand_in.actor if hand_in.mirrored else worker
    what = version.label if version else "its work"
    return f"{_mismatch(worker, drift)}; it handed in {what} all the same, and {fate}."


def left_holding(worker: str, drift: Sequence[Drift]) -> str:
    return f"{_mismatch(worker, drift)}; nothing has told it since."


def passed_over(worker: str, drift: Sequence[Drift]) -> str:
    return f"{_mismatch(worker, drift)}; the review went on with no hand-in."


def _mismatch(worker: str, drift: Sequence[Drift]) -> str:
    first = min(drift, key=lambda d: _ORDER.index(d.kind) if d.kind in _ORDER else len(_ORDER))
    if first.subject == SERVED:
        return f"As the files stand, {worker} was served {first.then} in place of {first.now}"
    findings = [item.subject for item in drift if item.kind == "findings"]
    believed, true = _beliefs(first, findings)
    if first.kind == "round" and findings:
        true += f", with {_some(findings)} to deal with"
    return f"{worker} believed {believed}, but {true}"


def _beliefs(item: Drift, findings: Sequence[str]) -> tuple[str, str]:
    match item.kind:
        case "worker":
            return "the work was its own", f"it had gone to {item.now}"
        case "round" if item.then == NOTHING:
            return "there was no feedback", f"{_name(item.now)} had sent the work back"
        case "round":
            return f"{_name(item.then)} was the last word", f"{_name(item.now)} had followed"
        case "truncated":
            return "its prompt was whole", f"it came {item.then}"
        case "findings":
            return "it knew all that was asked", f"{_some(findings)} had more for it"
    return f"the {item.subject} was {item.then}", f"it was {item.now}"


def _name(ending: str) -> str:
    return ending.partition(":")[0]


def _some(labels: Sequence[str]) -> str:
    return listed(labels) if len(labels) <= 4 else counted(len(labels), "finding")
