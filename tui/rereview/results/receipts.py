"""Receipts, their checks and the pinned signers as JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rereview.actions.receipts.trust import TrustChange
from rereview_core.canonical import Json
from rereview_core.receipts.allowed_signers import Signer
from rereview_core.receipts.bindings import path_of
from rereview_core.receipts.comment import verify_command
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.public_keys import fingerprint, to_openssh, to_pem
from rereview_core.receipts.report import Report


def emitted_json(receipt: Receipt, workdir: Path) -> Json:
    path = str(workdir / path_of(receipt.binding))
    return receipt.as_json() | {"path": path, "signer": fingerprint(receipt.signer)}


def exported_json(receipt: Receipt, folder: str) -> Json:
    return {
        "pr_url": receipt.binding["pr_url"],
        "anchor": receipt.anchor,
        "passes": receipt.binding["pass_index"],
        "folder": folder,
        "verify": verify_command(receipt),
    }


def report_json(report: Report, earlier: Sequence[Report] | None = None) -> Json:
    """Only a review that is checked in place has `earlier` chains."""
    data = report.as_json()
    if failure := report.failure:
        data["error"] = {"code": failure.code, "message": f"{failure.name}: {failure.reason}"}
    if earlier is not None:
        data["earlier_chains"] = [one.as_json() for one in earlier]
    return data


def trust_json(key: bytes, files: Mapping[Path, Sequence[Signer]]) -> Json:
    return {
        "fingerprint": fingerprint(key),
        "openssh": to_openssh(key),
        "pem": to_pem(key),
        "signers": [_signer_json(s, path) for path, signers in files.items() for s in signers],
    }


def trust_change_json(verb: str, change: TrustChange) -> Json:
    return {verb: [_signer_json(signer, change.path) for signer in change.signers]}


def _signer_json(signer: Signer, path: Path) -> Json:
    return {
        "name": signer.name,
        "fingerprint": None if signer.barred else fingerprint(signer.key),
        "barred": signer.barred or None,
        "file": str(path),
    }
