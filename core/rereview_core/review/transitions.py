"""What may be said of a finding, and the least evidence that each word needs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.errors import BadInput, Refused
from rereview_core.review.evidence import Evidence
from rereview_core.text import listed

Need = Literal["checkable", "any", "reason", "answer", "replacement"]

DEFECT, QUESTION, REQUIREMENT = FINDING_KINDS = ("defect", "question", "requirement")


class Transition(NamedTuple):
    name: str
    from_open: bool
    to_open: bool
    needs: Need
    meaning: str
    # The kinds of finding that it is offered for.
    kinds: tuple[str, ...] = FINDING_KINDS
    # The word of format 1 that has the same effect. It is stored too, for older releases to go by.
    stored_as: str = ""


_RAISED = (DEFECT, QUESTION)
TRANSITIONS = {
    transition.name: transition
    for transition in (
        Transition("fixed", True, False, "checkable", "the defect is gone", _RAISED),
        Transition("partly-fixed", True, True, "any", "better, not done", _RAISED),
        Transition("still-open", True, True, "any", "it is still there", _RAISED),
        Transition("withdrawn", True, False, "reason", "it was not a defect", _RAISED),
        Transition("met", True, False, "checkable", "the work does it", (REQUIREMENT,), "fixed"),
        Transition("unmet", True, True, "any", "it does not yet", (REQUIREMENT,), "still-open"),
        Transition("waived", True, False, "reason", "accepted as it is"),
        Transition("superseded", True, False, "replacement", "by another finding", _RAISED),
        Transition(
            "answered", True, False, "answer", "it has its answer", (QUESTION,), "withdrawn"
        ),
        Transition("holds", False, False, "any", "what closed it still stands"),
        Transition("reopened", False, True, "any", "the defect is back"),
    )
}
DECLINING = ("withdrawn", "waived")
# These say that the work is right, which a check can contradict.
VOUCHING = ("fixed", "met", "holds")

NEEDS: dict[Need, str] = {
    "checkable": "evidence that can be checked: cited lines, a command that passes, or a commit",
    "any": "evidence: a note, cited lines, a command or a commit",
    "reason": "a note that says why",
    "answer": "the answer, from the worker's reply or in a note",
    "replacement": "the open finding that replaces it",
}
_FLAGS: dict[Need, str] = {
    "checkable": "--cite, --run or --commit",
    "any": "--note, --cite, --run or --commit",
    "reason": "--note",
    "answer": "--note",
    "replacement": "--by",
}


def parse_transition(word: str) -> Transition:
    transition = TRANSITIONS.get(word.strip().lower().replace("_", "-").replace(" ", "-"))
    if transition is None:
        raise BadInput(
            "bad-transition", f"'{word}' is not a transition. Use {listed(TRANSITIONS, 'or')}."
        )
    return transition


def transition_for(word: str, is_open: bool, kind: str) -> Transition:
    """As `parse_transition`. Of a requirement that was met before, `met` means that it holds."""
    transition = parse_transition(word)
    again = {"met": "holds", "unmet": "reopened"} if kind == REQUIREMENT and not is_open else {}
    return TRANSITIONS[again.get(transition.name, transition.name)]


def transitions_from(is_open: bool, kind: str = DEFECT) -> list[Transition]:
    return [t for t in TRANSITIONS.values() if t.from_open == is_open and kind in t.kinds]


def check_applies(transition: Transition, label: str, is_open: bool, kind: str = "") -> None:
    """Without `kind`, only whether the finding is open counts, as for a stored event."""
    if transition.from_open == is_open and (not kind or kind in transition.kinds):
        return
    choices = listed((choice.name for choice in transitions_from(is_open, kind or DEFECT)), "or")
    state = f"a {kind}" if transition.from_open == is_open else "open" if is_open else "closed"
    raise Refused(
        "wrong-transition",
        f"{label} is {state}, so '{transition.name}' does not apply. Use {choices}.",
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
        "answer": bool(note.strip()),
        "replacement": replaced,
    }
    if not met[transition.needs]:
        raise Refused(
            "needs-evidence",
            f"To call {label} '{transition.name}' give {NEEDS[transition.needs]} "
            f"({_FLAGS[transition.needs]}).",
            (label,),
        )
