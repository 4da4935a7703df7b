"""The outcome of a verification: what was proved, what failed, and what could not be told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rereview_core.canonical import Json
from rereview_core.receipts.bindings import short_hash
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.public_keys import fingerprint
from rereview_core.text import counted, first_few

Outcome = Literal["proved", "failed", "unproved"]
MARKS: dict[Outcome, str] = {"proved": "✓", "failed": "✗", "unproved": "?"}
_LABELS_NAMED = 10


class ReceiptCheck(NamedTuple):
    """A failed check has a stable `code`."""

    name: str
    outcome: Outcome
    reason: str
    code: str = ""


def proved(name: str, reason: str) -> ReceiptCheck:
    return ReceiptCheck(name, "proved", reason)


def unproved(name: str, reason: str) -> ReceiptCheck:
    return ReceiptCheck(name, "unproved", reason)


def failed(name: str, code: str, reason: str) -> ReceiptCheck:
    return ReceiptCheck(name, "failed", reason, code)


class Requirement(NamedTuple):
    label: str
    text: str
    # "met", "waived", "unmet" or "undecided".
    state: str


class Decisions(NamedTuple):
    """What a pass's round record says that its verdict alone does not."""

    requirements: tuple[Requirement, ...] = ()
    # Each finding that was closed on weak evidence, with the reasons.
    weak: tuple[tuple[str, str], ...] = ()
    # How many files nobody can have read.
    unread: int = 0

    def tally(self) -> str:
        """`2 of 3 requirements met, 1 waived`."""
        states = Counter(requirement.state for requirement in self.requirements)
        met = f"{states.pop('met', 0)} of {counted(len(self.requirements), 'requirement')} met"
        rest = (f"{count} {state}" for state, count in sorted(states.items()))
        return ", ".join((met, *rest)) if self.requirements else ""

    def doubt(self) -> str:
        labels = [label for label, _ in self.weak]
        return f"weak evidence for {first_few(labels, _LABELS_NAMED)}" if labels else ""

    def open_findings(self, binding: Json) -> int:
        """A receipt binds the open requirements among its findings."""
        labels = {requirement.label for requirement in self.requirements}
        return sum(
            not (isinstance(one, dict) and str(one.get("rule")) in labels)
            for one in binding["findings"]
        )


class Checked(NamedTuple):
    """One receipt and its checks. `number` is 0 outside a chain; `receipt` None if unreadable."""

    number: int
    receipt: Receipt | None
    checks: tuple[ReceiptCheck, ...]
    decisions: Decisions = Decisions()

    def plus(self, *more: ReceiptCheck) -> Checked:
        return self._replace(checks=(*self.checks, *more))

    @property
    def holds(self) -> bool:
        return all(check.outcome != "failed" for check in self.checks)

    @property
    def verdict(self) -> str:
        """As the receipt states it, whether or not it holds."""
        binding = self.receipt.binding if self.receipt else {}
        if "gate_passed" in binding:
            return "gate passed" if binding["gate_passed"] is True else "gate failed"
        return str(binding.get("verdict", "unknown"))

    @property
    def title(self) -> str:
        return f"pass {self.number}" if self.number else "receipt"

    def summary(self) -> str:
        if self.receipt is None:
            return "missing or unreadable"
        binding = self.receipt.binding
        has_findings = isinstance(binding.get("findings"), list)
        parts = (
            self.verdict if self.holds else f"claims {self.verdict}",
            counted(self.decisions.open_findings(binding), "finding") if has_findings else "",
            self.decisions.doubt(),
            self.decisions.tally(),
            str(binding.get("gate_summary", "")),
            f"fix {fix}"[:16] if (fix := binding.get("fix_commit_hash")) else "",
            f"anchor {short_hash(self.receipt.anchor)}",
        )
        return " · ".join(filter(None, parts))

    def as_json(self) -> Json:
        return {
            "pass": self.number,
            "verified": self.holds,
            "verdict": self.verdict,
            "signer": fingerprint(self.receipt.signer) if self.receipt else None,
            "anchor": self.receipt.anchor if self.receipt else None,
            "binding": self.receipt.binding if self.receipt else None,
            "checks": [check._asdict() for check in self.checks],
            "requirements": [one._asdict() for one in self.decisions.requirements],
            "weak_evidence": [{"finding": f, "why": why} for f, why in self.decisions.weak],
        }


class Report(NamedTuple):
    """`checks` concern the whole; `notes` are facts that a reader of the verdict should know."""

    subject: str
    passes: tuple[Checked, ...]
    checks: tuple[ReceiptCheck, ...]
    notes: tuple[str, ...] = ()

    def every_check(self) -> Iterator[tuple[int, ReceiptCheck]]:
        """Each check with the number of its pass, or 0."""
        yield from ((one.number, check) for one in self.passes for check in one.checks)
        yield from ((0, check) for check in self.checks)

    @property
    def failure(self) -> ReceiptCheck | None:
        return next((check for _, check in self.every_check() if check.outcome == "failed"), None)

    @property
    def verified(self) -> bool:
        return self.failure is None

    def headline(self) -> str:
        return "✓ Verified" if self.verified else "✗ Mismatch"

    def as_json(self) -> Json:
        return {
            "verified": self.verified,
            "subject": self.subject,
            "verdict": self.passes[-1].verdict if self.verified else None,
            "passes": [one.as_json() for one in self.passes],
            "checks": [check._asdict() for check in self.checks],
            "notes": list(self.notes),
        }
