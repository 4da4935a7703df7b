"""Autofix attempts: what the fix command is told, and what the log keeps of each."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from rereview_core.canonical import canonical_json
from rereview_core.checks.statuses import TEST_CHANGED
from rereview_core.conversation.threads import thread_of
from rereview_core.handoff.records import finding_heading, quoted
from rereview_core.log.attachments import AppliedBody, AttemptBody
from rereview_core.log.events import Draft, Event
from rereview_core.receipts.bindings import BoundFinding
from rereview_core.receipts.envelope import Receipt, read_receipt
from rereview_core.receipts.issuing import bound_finding
from rereview_core.review.anchors import Placed
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.text import fenced, visible, visible_line

KIND = "autofix"
_MAX_SUMMARY_CHARS = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")


class Autofix(NamedTuple):
    """A fix that was committed and put to its gate."""

    receipt: Receipt
    # What the fix was made on.
    parent: str
    gate_output: bytes

    @property
    def commit(self) -> str:
        return str(self.receipt.binding["fix_commit_hash"])

    @property
    def gate_passed(self) -> bool:
        return self.receipt.binding["gate_passed"] is True

    @property
    def gate_summary(self) -> str:
        return str(self.receipt.binding["gate_summary"])


class Attempt(NamedTuple):
    """An autofix as a review's log has it: its gate's output is a blob, and is not read here."""

    event: Event
    number: int
    version: Version
    autofix: Autofix

    @property
    def finding(self) -> BoundFinding:
        """As the receipt binds it, whatever was amended since."""
        return BoundFinding(*(self.event.data["bound"][key] for key in BoundFinding._fields))

    @property
    def doubt(self) -> str:
        """Why its gate passes only with the tests that the fix changed, if that is so."""
        return str(self.event.data.get("test_changed", ""))

    def as_evidence(self) -> Evidence:
        autofix = self.autofix
        evidence = Evidence(
            "autofix",
            autofix.commit,
            since=autofix.parent,
            summary=autofix.gate_summary,
            passed=autofix.gate_passed,
            receipt=self.event.id,
        )
        if not self.doubt:
            return evidence
        return evidence._replace(status=TEST_CHANGED, command=self.event.data["gate"], exit_code=0)


def attempts_at(review: Review, finding: Finding) -> list[Attempt]:
    """Oldest first. One whose receipt is not its event's signer's own is left out."""
    found: list[Attempt] = []
    for event, data in review.bodies_of(KIND, AttemptBody):
        if data["finding"] != finding.id:
            continue
        try:
            receipt = read_receipt(canonical_json(data["receipt"]))
        except ValueError:
            continue
        version = review.versions.get(data["version"])
        if version and receipt.signer.hex() == event.signer and receipt.signature_holds():
            autofix = Autofix(receipt, version.work.head, b"")
            found.append(Attempt(event, len(found) + 1, version, autofix))
    return found


def was_applied(review: Review, attempt: Attempt) -> bool:
    return any(b["applied"] == attempt.event.id for _, b in review.bodies_of(KIND, AppliedBody))


def attempt_draft(
    finding: Finding,
    version: Version,
    commands: tuple[str, str],
    autofix: Autofix,
    output: str,
    doubt: str = "",
) -> Draft:
    """`commands` are the fix and the gate; `output` is the blob with what the gate printed."""
    gate = "passed" if autofix.gate_passed else "failed"
    gate += ", but only with the changed tests" if doubt else ""
    data = {
        "summary": f"autofix {autofix.commit[:10]} for {finding.label}: its gate {gate}",
        "finding": finding.id,
        "bound": bound_finding(finding)._asdict(),
        "version": version.id,
        "fix": commands[0],
        "gate": commands[1],
        "output": output,
        "receipt": autofix.receipt.as_json(),
        "commits": [autofix.commit],
        **({"test_changed": doubt} if doubt else {}),
    }
    return Draft(KIND, data, (output,))


def applied_draft(finding: Finding, attempt: Attempt) -> Draft:
    anyway = "" if attempt.autofix.gate_passed else ", although its gate failed"
    summary = f"applied autofix {attempt.autofix.commit[:10]} for {finding.label}{anyway}"
    return Draft(KIND, {"summary": summary, "applied": attempt.event.id})


def all_of(commands: Sequence[str]) -> str:
    """One shell line that passes only if each of these does."""
    if len(commands) == 1:
        return commands[0]
    return " && ".join(f"sh -c {shlex.quote(command)}" for command in commands)


def plain_output(output: str) -> str:
    """Without the colours that some tools print even into a pipe."""
    return _COLOUR.sub("", output).replace("\r\n", "\n")


def gate_summary(ending: str, output: str) -> str:
    """How the gate ended, and its last line, where test runners put their tally."""
    last = plain_output(output).rstrip().rpartition("\n")[2].strip(" \t\r=")
    return visible_line(f"{ending}: {last}" if last else ending)[:_MAX_SUMMARY_CHARS]


def review_fix_prompt(review: Review, finding: Finding, placed: Placed | None, gate: str) -> str:
    parts = [finding_heading(finding), quoted(finding.body)]
    parts += [f"Reproduce with:\n{fenced(finding.repro, 'sh')}"] if finding.repro else []
    if placed:
        parts.append(f"In the files before you: {visible_line(placed.location.describe())}")
        parts += [fenced(placed.code)] if placed.code.strip() else []
    thread = thread_of(review, finding)
    parts += [f"{visible_line(said.actor)} ({said.act}):\n{quoted(said.text)}" for said in thread]
    return _prompt([*parts, f"## Brief, for context\n\n{fenced(review.brief.text.strip())}"], gate)


def bare_fix_prompt(finding: BoundFinding, gate: str) -> str:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    return _prompt([f"## {finding.rule}: {finding.summary}", place and f"At {place}."], gate)


def _prompt(parts: list[str], gate: str) -> str:
    opening = (
        "# Fix one finding\n\nEdit the files in your working directory, and change nothing that "
        "the finding does not need. What you leave there is committed for you."
    )
    closing = f"## The gate\n\nThis must pass afterwards:\n{fenced(gate, 'sh')}"
    return visible("\n\n".join(filter(None, [opening, *parts, closing]))) + "\n"
