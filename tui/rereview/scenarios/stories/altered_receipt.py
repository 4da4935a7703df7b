"""Someone tries to make a rejection pass for an approval, in three ways."""

from collections.abc import Iterator
from pathlib import Path

from rereview.actions.receipts.of_folder import verify_receipt
from rereview.actions.receipts.of_review import export_receipts
from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview_core.log.signing import SigningKey
from rereview_core.receipts.envelope import Receipt, sign_receipt
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.layout import receipt_path
from rereview_core.receipts.public_keys import to_openssh

_PR = "https://example.com/acme/uploader/pull/7"
_KEY_FILE = "reviewer.pub"


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage, _PR)

    stage.approve()
    stage.look("receipts")
    yield "You approve v1. Like every verdict, that yields a signed receipt."

    stage.find(sample.EMPTY_RETRY)
    stage.reject()
    stage.look("receipts")
    yield "A second look finds a blocker, and you take the approval back: a second receipt."

    bundle = stage.folder / "bundle"
    (stage.folder / _KEY_FILE).write_text(to_openssh(stage.reviewer.key.public))
    with stage.typing("reviewer", "receipt", "export", stage.name, "../bundle"):
        rejection = export_receipts(stage.reviewer, stage.name, bundle)
    _verify(stage, bundle)
    yield "You export both. Anyone can check them offline, with your public key."

    last = bundle / receipt_path(_PR, 2)
    forged = rejection.binding | {"verdict": "approve", "findings": []}
    _replace(stage, last, rejection._replace(binding=forged), "edits pass 2 to say approve")
    _verify(stage, bundle)
    yield "Someone edits the rejection to say approve. The signature no longer fits."

    signed_again = sign_receipt(forged, SigningKey(b"another key".ljust(32)), rejection.anchor)
    _replace(stage, last, signed_again, "signs the edited receipt with another key")
    _verify(stage, bundle)
    yield "They sign it again. Now the signature fits, but the key is not yours."

    last.unlink()
    stage.show("worker", "deed", "deletes pass 2, so that the chain ends on the approval")
    _verify(stage, bundle)
    yield "They delete the rejection. That fails too: the bundle's index lists two receipts."


def _replace(stage: Stage, path: Path, receipt: Receipt, deed: str) -> None:
    path.write_bytes(receipt.as_bytes())
    stage.show("worker", "deed", deed)


def _verify(stage: Stage, bundle: Path) -> None:
    words = ("--pr", _PR, "--issue", "issue.md", "--diff", "pr.diff", "--signer", f"../{_KEY_FILE}")
    issue, diff = (bundle / "issue.md").read_text("utf-8"), (bundle / "pr.diff").read_bytes()
    key_file = str(stage.folder / _KEY_FILE)
    with stage.typing("reviewer", "receipt", "verify", "--chain", *words):
        report = verify_receipt(
            bundle, Presented(_PR, issue, diff), chain=True, signer_files=[key_file]
        )
    if failure := report.failure:
        reason = failure.reason.replace(key_file, _KEY_FILE)
        stage.show("reviewer", "alarm", f"{report.headline()}, {failure.name}: {reason}")
    else:
        stage.show("reviewer", "output", f"{report.headline()}: {report.passes[-1].summary()}")


SCENARIO = Scenario(
    110,
    "altered-receipt",
    "Someone forges an approval",
    script,
    "A verdict cannot be edited, signed again or dropped without the check saying so.",
)
