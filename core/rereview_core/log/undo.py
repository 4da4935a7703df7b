"""Which event its author may take back: only one that nobody can have relied on."""

from rereview_core.errors import Refused
from rereview_core.log.events import Event
from rereview_core.names import same_person
from rereview_core.review.state import Review

_UNDOABLE = ("finding", "amendment", "assessment")
_CARRIERS = {
    "verdict": "a verdict has carried it",
    "move": "the review has been moved since",
    "handoff": "a handoff has carried it",
    "version": "a new version has come in since",
}


def last_undoable(review: Review, actor: str, signer: str) -> Event:
    """Raises Refused, saying why, if there is none."""
    live = [event for event in review.events if event.id not in review.undone]
    own = (e for e in reversed(live) if e.signer == signer and same_person(e.actor, actor))
    last = next((event for event in own if event.kind in _UNDOABLE), None)
    if last is None:
        message = f"{actor} has no finding, amendment or assessment in {review.name} to take back."
        raise Refused("nothing-to-undo", message)
    finding = review.findings[last.data.get("finding", last.id)]
    if last.id in review.checklist:
        message = (
            f"{finding.label} cannot be taken back: it is an item of the brief's checklist. "
            "Revise the brief, or waive it."
        )
        raise Refused("nothing-to-undo", message, (finding.label,))
    for later in live:
        if later is last or not review.saw(later.id, last.id):
            continue
        if why := _CARRIERS.get(later.kind) or _builds_on(later, last, finding.id):
            what = (
                f"finding {finding.label}"
                if last.id == finding.id
                else f"{last.kind} of {finding.label}"
            )
            message = f"Your {what} cannot be taken back: {why}. Assess or amend it instead."
            raise Refused("nothing-to-undo", message, (finding.label,))
    return last


def _builds_on(later: Event, last: Event, finding: str) -> str:
    if later.kind == "requirements" and finding in later.data["dropped"]:
        return "the brief has dropped it since"
    named = finding in (later.data.get("finding"), later.data.get("by"))
    # A reply or a repeat needs the finding to exist, and no more.
    relies = (*_UNDOABLE, "reply", "repeat") if last.id == finding else _UNDOABLE
    return f"{later.actor} has added a {later.kind} since" if named and later.kind in relies else ""
