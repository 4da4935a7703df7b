"""Evidence that an assessor can take as it is, and which of it supports which transition."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.review.evidence import Evidence
from rereview_core.review.transitions import Transition

Source = Literal["worker", "hunk", "unchanged", "check", "autofix", "brief", "message"]


class Offer(NamedTuple):
    evidence: Evidence
    # The worker cited it, it is a hunk at the finding's own lines, those lines are unchanged, a
    # check ran it, an autofix made it, or the brief or a commit's message was rewritten.
    source: Source
    # As a patch shows it, or else the lines themselves.
    preview: str = ""
    # False if it is there to be picked, and is not taken unasked.
    fitting: bool = True

    def supports(self, transition: Transition) -> bool:
        against = self.source == "unchanged" or self.evidence.failed
        if transition.name == "partly-fixed":
            return self.source != "unchanged"
        if transition.to_open:
            return against or self.source == "hunk"
        return not against and transition.needs in ("checkable", "any")


def supporting(offers: Sequence[Offer], transition: Transition) -> list[Offer]:
    """What a decision records unless the assessor says otherwise."""
    return [offer for offer in offers if offer.fitting and offer.supports(transition)]
