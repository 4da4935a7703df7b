"""Signing a receipt into a folder's `.sdd/`, whether or not it is a repository."""

import time
from pathlib import Path

from rereview.workspace.sdd.appending import append_receipt, folder_signer
from rereview_core.receipts.bindings import AutofixBinding, ReviewBinding, require_signable
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.layout import AUTOFIX_SPINE, REVIEW_SPINE
from rereview_core.signing import SigningKey


def emit_receipt(workdir: Path, binding: ReviewBinding) -> Receipt:
    require_signable(binding)
    signer = folder_signer(workdir)
    return append_receipt(workdir, REVIEW_SPINE, binding.at, int(time.time()), signer)


def emit_autofix_receipt(
    workdir: Path, binding: AutofixBinding, signer: SigningKey | None = None
) -> Receipt:
    """Replaces the finding's earlier receipt, whose row stays in the spine."""
    signer = signer or folder_signer(workdir)
    return append_receipt(workdir, AUTOFIX_SPINE, binding.at, int(time.time()), signer)
