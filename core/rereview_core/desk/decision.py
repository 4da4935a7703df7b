"""A decision in the making: a transition, and which of the offered evidence goes with it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.checks.report import ChangedTest
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Finding
from rereview_core.review.offers import Offer
from rereview_core.review.transitions import Transition, transitions_from


class Item(NamedTuple):
    """One row of evidence: an offer, or a command or lines that are captured on recording."""

    # The finding's label. With none, it goes to every finding that is being decided.
    label: str
    offer: Offer | None = None
    command: str = ""
    # Lines that the assessor points to.
    cite: Anchor | None = None
    # It removes or alters lines of a test, which the panel points out.
    edits_test: bool = False

    @property
    def anchor(self) -> Anchor | None:
        evidence = self.offer and self.offer.evidence
        return evidence.anchor if evidence and evidence.path else self.cite

    @property
    def weak(self) -> bool:
        """It may show less than it seems to, so only the assessor ticks it."""
        return self.edits_test or bool(self.offer and self.offer.evidence.doubt)

    @property
    def group(self) -> str:
        """Which key takes it: "hunk", "repro" or "autofix"."""
        source = self.offer.source if self.offer else "repro" if self.command else "cite"
        return {"worker": "hunk", "check": "repro"}.get(source, source)


class Choice(NamedTuple):
    transition: Transition | None = None
    # What the assessor has ticked or unticked. All else goes by the transition.
    picked: Mapping[Item, bool] = {}

    def takes(self, item: Item) -> bool:
        offer, transition = item.offer, self.transition
        fits = offer and transition and offer.fitting and offer.supports(transition)
        return self.picked.get(item, bool(fits) and not item.weak)

    def toggling(self, item: Item) -> "Choice":
        return self._replace(picked={**self.picked, item: not self.takes(item)})

    def asking_for(self, items: Sequence[Item]) -> "Choice":
        """Take these, also if they were taken anyway. Asked for a second time, leave them out."""
        wanted = not all(self.picked.get(item) for item in items)
        return self._replace(picked={**self.picked, **dict.fromkeys(items, wanted)})


def items_for(
    finding: Finding, offers: Sequence[Offer], tests: Sequence[ChangedTest]
) -> list[Item]:
    def edits_test(offer: Offer) -> bool:
        path, first, last = offer.evidence.anchor
        removes = any(text.startswith("-") for text in offer.preview.split("\n"))
        near = (
            removes or not test.line or first - 1 <= test.line <= last + 1
            for test in tests
            if test.path == path
        )
        return offer.source in ("hunk", "worker") and any(near)

    items = [Item(finding.label, offer, edits_test=edits_test(offer)) for offer in offers]
    ran = {offer.evidence.command for offer in offers if offer.evidence.passed}
    unrun = finding.repro and finding.repro not in ran
    return [*items, Item(finding.label, command=finding.repro)] if unrun else items


def transitions_by_digit(findings: Sequence[Finding]) -> dict[int, Transition]:
    """Those that apply to all, by digit. Each keeps the digit that it has for the first."""
    first, *rest = [_in_order(finding) for finding in findings] or [[]]
    numbered = enumerate(first, 1)
    return {digit: one for digit, one in numbered if all(one in other for other in rest)}


def common_transitions(findings: Sequence[Finding]) -> list[Transition]:
    return list(transitions_by_digit(findings).values())


def _in_order(finding: Finding) -> list[Transition]:
    """1 is always the usual way to close it, and the other digits mean the same for a question."""
    listed = transitions_from(finding.open, finding.kind)
    if listed[-1].needs == "answer":
        listed[0], listed[-1] = listed[-1], listed[0]
    return listed
