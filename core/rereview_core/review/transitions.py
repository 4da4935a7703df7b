"""What may be said of a finding, and the least evidence that each word needs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.errors import BadInput, Refused
from rereview_core.review.evidence import Evidence
from rereview_core.text import listed

Need = Literal["checkable", "any", "reason", "replacement"]


class Transition(NamedTuple):
    name: str
    from_open: bool
    to_open: bool
    needs: Need
    meaning: str


TRANSITIONS = {
    transition.name: transition
    for transition in (
        Transition("fixed", True, False, "checkable", "the defect is gone"),
        Transition("partly-fixed", True, True, "any", "better, not done"),
        Transition("still-open", True, True, "any", "it is still there"),
        Transition("withdrawn", True, False, "reason", "it was not a defect"),
        Transition("waived", True, False, "reason", "accepted as it is"),
        Transition("superseded", True, False, "replacement", "by another finding"),
        Transition("holds", False, False, "any", "what closed it still stands"),
        Transition("reopened", False, True, "any", "the defect is back"),
    )
}
DECLINING = ("withdrawn", "waived")

NEEDS: dict[Need, str] = {
    "checkable": "evidence that can be checked: cited lines, a command that passes, or a commit",
    "any": "evidence: a note, cited lines, a command or a commit",
    "reason": "a note that says why",
    "replacement": "the open finding that replaces it",
}
_FLAGS: dict[Need, str] = {
    "checkable": "--cite, --run or --commit",
    "any": "--note, --cite, --run or --commit",
    "reason": "--note",
    "replacement": "--by",
}


def parse_transition(word: str) -> Transition:
    transition = TRANSITIONS.get(word.strip().lower().replace("_", "-").replace(" ", "-"))
    if transition is None:
        raise BadInput(
            "bad-transition", f"'{word}' is not a transition. Use {listed(TRANSITIONS, 'or')}."
        )
    return transition


def transitions_from(is_open: bool) -> list[Transition]:
    return [transition for transition in TRANSITIONS.values() if transition.from_open == is_open]


def check_applies(transition: Transition, label: str, is_open: bool) -> None:
    if transition.from_open != is_open:
        choices = listed((choice.name for choice in transitions_from(is_open)), "or")
        raise Refused(
            "wrong-transition",
            f"{label} is {'open' if is_open else 'closed'}, so '{transition.name}' does not apply. "
            f"Use {choices}.",
            (label,),
        )


def check_evidence(
    transition: Transition, label: str, evidence: Sequence[Evidence], note: str, replaced: bool
) -> None:
    if replaced and transition.needs != "replacement":
        raise BadInput("usage", "Only 'superseded' takes a replacement. Leave out --by.")
    failed = next((item for item in evidence if item.failed), None)
    if failed and (transition.needs == "checkable" or transition.name == "holds"):
        raise Refused(
            "evidence-failed",
            f"{label} cannot be '{transition.name}': {failed.describe()}. "
            "Choose a transition that leaves it open, or give other evidence.",
            (label,),
        )
    met = {
        "checkable": any(item.checkable for item in evidence),
        "any": bool(evidence or note.strip()),
        "reason": bool(note.strip()),
        "replacement": replaced,
    }
    if not met[transition.needs]:
        raise Refused(
            "needs-evidence",
            f"To call {label} '{transition.name}' give {NEEDS[transition.needs]} "
            f"({_FLAGS[transition.needs]}).",
            (label,),
        )
