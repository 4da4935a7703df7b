"""An attempt at an autofix, as JSON."""

from rereview_core.autofix.attempts import Attempt
from rereview_core.canonical import Json
from rereview_core.receipts.bindings import path_of


def attempt_json(label: str, attempt: Attempt, gate_output: str | None = None) -> Json:
    receipt = attempt.autofix.receipt
    return {
        "finding": label,
        "attempt": attempt.number,
        "version": attempt.version.label,
        **receipt.binding,
        "test_changed": attempt.doubt or None,
        "anchor": receipt.anchor,
        "receipt": path_of(receipt.binding),
        **({} if gate_output is None else {"gate_output": gate_output}),
    }
