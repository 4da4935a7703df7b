"""Signing the receipt of a verdict, in the verdict's own transaction."""

from rereview.actions.diffs.comparing import unreadable_files
from rereview.actions.log.ledger import Edit
from rereview.actions.log.withheld import require_files
from rereview.workspace.git.diffs import patch_bytes
from rereview_core.receipts.issuing import receipt_draft
from rereview_core.review.model import Version


def append_verdict_receipt(edit: Edit, version: Version) -> None:
    """Call it right after appending a verdict on `version`."""
    workspace, work = edit.workspace, version.work
    require_files(workspace, version)
    diff = patch_bytes(workspace.git, work.base, work.head)
    unread = unreadable_files(workspace, version)
    workspace.store.put_blob(diff)
    edit.append(receipt_draft(edit.review, diff, unread, workspace.key))
