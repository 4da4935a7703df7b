"""Signing a receipt into a folder's `.sdd/`, whether or not it is a repository."""

import time
from pathlib import Path

from rereview.workspace.notices import Notices
from rereview.workspace.receipts.appending import append_receipt, folder_signer
from rereview_core.receipts.bindings import ReviewBinding, require_signable
from rereview_core.receipts.envelope import Receipt
from rereview_core.receipts.layout import REVIEW_SPINE


def emit_receipt(workdir: Path, binding: ReviewBinding, notices: Notices) -> Receipt:
    require_signable(binding)
    signer = folder_signer(workdir, notices.post)
    return append_receipt(workdir, REVIEW_SPINE, binding.at, int(time.time()), signer)
