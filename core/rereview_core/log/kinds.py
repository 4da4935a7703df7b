"""Every kind of event, declared once, and the check that each event passes before it is stored.

The app, the command line and other clones all come through here, and so are refused in the
same words.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from rereview_core.errors import BadInput
from rereview_core.log import attachments, bodies, refusals, rules
from rereview_core.log.effects import Effects
from rereview_core.log.events import FORMAT, Event
from rereview_core.log.shapes import fits, misfits, shape_of
from rereview_core.review.state import Review

_Body = TypeVar("_Body")


class Kind(NamedTuple, Generic[_Body]):
    body: type[_Body]
    # Raises unless the event may follow what its author had seen.
    rule: Callable[[Review, Event, _Body], None] | None = None
    effect: Callable[[Effects, Event, _Body], None] | None = None
    # As `rule`, but only for an event that is signed here and now.
    refusal: Callable[[Review, Event, _Body], None] | None = None
    # It counts for less in a clone that does not trust its signer.
    needs_trust: bool = False
    # The commits that must travel with it.
    commits: Callable[[_Body], Iterable[object]] | None = None

    @property
    def passable(self) -> bool:
        """It changes no state, so a reader judges the review the same without it."""
        return self.effect is None


def _attachment(body: Any) -> Kind[Any]:
    return Kind(body)


def _cited_commits(body: bodies.AssessmentBody) -> list[object]:
    return [piece.get(key) for piece in body["evidence"] for key in ("commit", "since")]


KINDS: dict[str, Kind[Any]] = {
    "opened": Kind(bodies.OpenedBody, rules.opened, Effects.opened, commits=lambda b: [b["base"]]),
    "brief": Kind(bodies.BriefBody, rules.revised, Effects.revised),
    "version": Kind(
        bodies.VersionBody,
        rules.submitted,
        Effects.submitted,
        commits=lambda body: [body["work"]["base"], body["work"]["head"]],
    ),
    "finding": Kind(bodies.FindingBody, rules.raised, Effects.raised),
    "amendment": Kind(
        bodies.AmendmentBody, rules.amended, Effects.amended, refusals.amended, needs_trust=True
    ),
    "repeat": Kind(bodies.RepeatBody, None, Effects.repeated),
    "assessment": Kind(
        bodies.AssessmentBody,
        rules.assessed,
        Effects.assessed,
        refusals.assessed,
        needs_trust=True,
        commits=_cited_commits,
    ),
    "verdict": Kind(
        bodies.VerdictBody, rules.judged, Effects.judged, refusals.judged, needs_trust=True
    ),
    "move": Kind(bodies.MoveBody, rules.moved, Effects.moved),
    "handoff": Kind(bodies.HandoffBody, rules.handed_off, Effects.handed_off),
    "reply": Kind(bodies.ReplyBody, rules.replied, Effects.replied),
    "check": Kind(bodies.CheckBody, rules.checked, Effects.checked, needs_trust=True),
    "requirements": Kind(bodies.RequirementsBody, rules.required, Effects.required),
    "undo": Kind(bodies.UndoBody, rules.took_back, Effects.took_back),
    "receipt": _attachment(attachments.ReceiptBody),
    "import": _attachment(attachments.ImportBody),
    "autofix": _attachment(attachments.AttemptBody | attachments.AppliedBody),
    "loop": _attachment(
        attachments.TranscriptBody | attachments.JournalBody | attachments.LoopEndBody
    ),
    "github": _attachment(attachments.GitHubBody),
    "writeback": _attachment(attachments.WrittenBackBody | attachments.TakenBackBody),
}
# Stands for a later release's kind that says of itself that it changes no state.
_PASSABLE = _attachment(attachments.Attachment)


def kind_of(event: Event) -> Kind[Any] | None:
    """None if this release can neither read the event nor pass over it."""
    if event.format != FORMAT:
        return None
    return KINDS.get(event.kind) or (_PASSABLE if event.data.get("passable") is True else None)


def changes_state(event: Event) -> bool:
    """False for an event that this release cannot read, too."""
    return (kind := kind_of(event)) is not None and not kind.passable


def needs_trust(event: Event) -> bool:
    return (kind := kind_of(event)) is not None and kind.needs_trust


def check_shape(event: Event) -> None:
    """Raises BadInput, naming the fields that are missing or of the wrong form."""
    lists = {key: list(getattr(event, key)) for key in ("parents", "blobs", "distrusted")}
    wrong = misfits({**event._asdict(), **lists}, shape_of(bodies.Envelope))
    if not wrong and changes_state(event):
        shape = shape_of(KINDS[event.kind].body)
        wrong = misfits(event.data, shape)
        wrong += ["lanes"] if "lanes" in event.data and "lanes" not in shape else []
    if wrong:
        raise _malformed(event, ", ".join(wrong))


def check(review: Review, event: Event) -> None:
    """Raise unless `event` may be added to `review`, the fold of exactly its ancestors.

    This is what the format admits. It never tightens, so that old logs stay sound.
    """
    check_shape(event)
    rules.belongs(review, event)
    if changes_state(event):
        rules.follows(review, event)
        if rule := KINDS[event.kind].rule:
            rule(review, event, event.data)


def check_new(review: Review, event: Event) -> None:
    """As `check`, and what is refused only to an event that is made here and now."""
    check(review, event)
    kind = KINDS[event.kind]
    if not fits(event.data, shape_of(kind.body)):
        raise _malformed(event, "body")
    if kind.refusal:
        kind.refusal(review, event, event.data)


def _malformed(event: Event, what: str) -> BadInput:
    return BadInput("malformed-event", f"Event {event.id[:12]} has a bad {what}.")
