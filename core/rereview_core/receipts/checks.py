"""The checks that every receipt must pass, whatever it is about."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.receipts.allowed_signers import Signer
from rereview_core.receipts.bindings import FORMAT, path_of, step_of
from rereview_core.receipts.envelope import Receipt, read_receipt
from rereview_core.receipts.layout import STAND_IN_URL
from rereview_core.receipts.public_keys import fingerprint
from rereview_core.receipts.report import Checked, ReceiptCheck, failed, proved, unproved
from rereview_core.receipts.spine import SpineRow
from rereview_core.receipts.spine_audit import SpineAudit


class Pins(NamedTuple):
    """The signers that the verifier accepts, and where it has them from."""

    signers: Sequence[Signer] = ()
    source: str = ""


class ReceiptFiles(NamedTuple):
    """What lies in a folder: receipts and round records by path, and the spine's audit."""

    files: Mapping[str, bytes]
    spine: SpineAudit

    def anchored(self) -> dict[str, list[SpineRow]]:
        """The rows for each path, oldest first, less one whose emit crashed before its receipt."""
        by_path: dict[str, list[SpineRow]] = {}
        for row in self.spine.rows:
            if not self.spine.is_unacknowledged(row) or names(
                self.files.get(row.artifact_path), row
            ):
                by_path.setdefault(row.artifact_path, []).append(row)
        return by_path


def names(receipt: bytes | None, row: SpineRow) -> bool:
    """Whether a receipt's file gives this row as its anchor."""
    return receipt is not None and row.entry_hash.encode() in receipt


def check_receipt(
    number: int, path: str, data: bytes | None, rows: Sequence[SpineRow], pins: Pins
) -> Checked:
    """`rows` are the spine's rows for `path`. Raises BadInput for an honest but newer format."""
    if data is None:
        reason = "the receipt was removed" + (
            f", yet row {rows[-1].number} anchors it" if rows else ""
        )
        return Checked(number, None, (failed("receipt", "receipt-missing", reason),))
    try:
        receipt = read_receipt(data)
    except ValueError as error:
        return Checked(number, None, (failed("receipt", "malformed", f"damaged: {error}"),))
    signature = _signature(receipt)
    if signature.outcome == "proved" and receipt.binding.get("v") != FORMAT:
        raise BadInput("newer-format", f"{path} is in a newer format. Update rereview.")
    checks = (signature, _signer(receipt, pins), _subject(receipt, path), _anchor(receipt, rows))
    return Checked(number, receipt, checks)


def _signature(receipt: Receipt) -> ReceiptCheck:
    if receipt.signature_holds():
        return proved("signature", "nothing was changed after signing")
    return failed("signature", "bad-signature", "the receipt was changed after it was signed")


def _signer(receipt: Receipt, pins: Pins) -> ReceiptCheck:
    shown = fingerprint(receipt.signer)
    if not pins.signers:
        return unproved("signer", f"not known: {shown[:19]}… is not pinned (see `rereview trust`)")
    for signer in pins.signers:
        if signer.key == receipt.signer:
            return proved("signer", f"{signer.name or shown} is pinned in {pins.source}")
    return failed("signer", "untrusted-signer", f"{shown} is not pinned in {pins.source}")


def _subject(receipt: Receipt, path: str) -> ReceiptCheck:
    binding = receipt.binding
    if path_of(binding) == path:
        return proved("subject", f"signed for this {_kind_of_subject(binding)}")
    about = binding.get("finding_hash") or binding.get("pr_url")
    which = f"pass {binding['pass_index']} of " if "pass_index" in binding else ""
    return failed("subject", "wrong-subject", f"this is a copy of the receipt for {which}{about}")


def _kind_of_subject(binding: Json) -> str:
    if "finding_hash" in binding:
        return "finding"
    return "review" if str(binding.get("pr_url")).startswith(STAND_IN_URL) else "pull request"


def _anchor(receipt: Receipt, rows: Sequence[SpineRow]) -> ReceiptCheck:
    row = next((row for row in rows if row.entry_hash == receipt.anchor), None)
    if row is None:
        return failed("anchor", "not-anchored", "the spine has no row for this receipt")
    stated = (receipt.content_hash, step_of(receipt.binding), receipt.binding.get("timestamp"))
    if (row.content_hash, row.step_id, row.timestamp) != stated:
        return failed("anchor", "not-anchored", f"row {row.number} anchors other content")
    return staleness(row, rows) or proved(
        "anchor", "in the spine, and no newer receipt replaces it"
    )


def staleness(row: SpineRow, rivals: Sequence[SpineRow]) -> ReceiptCheck | None:
    """A failure if one of `rivals`, which include `row`, anchors a newer receipt."""
    # The anchor is not signed, so anyone can anchor an old receipt anew: its first row counts.
    first = next(other for other in rivals if other.content_hash == row.content_hash)
    for other in reversed(rivals):
        replayed = other.number > first.number and other.timestamp > row.timestamp
        if (other.number > row.number or replayed) and other.content_hash != row.content_hash:
            return failed("anchor", "stale", f"row {other.number} anchors a newer receipt")
    return None
