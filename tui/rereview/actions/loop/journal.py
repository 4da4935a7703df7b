"""Binding a fixer's own account of its steps to the version that it made."""

from rereview.actions.log.ledger import editing
from rereview.actions.review.submitting import NewVersion
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.receipts.bound_journal import journal_draft
from rereview_core.receipts.journal import journal_head
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import encode_source

_SOURCE = "The fixer's transcript"


def with_journal(home: Workspace, review: Review, fixed: Version, journal: str) -> NewVersion:
    """What to submit after a fix of `fixed`.

    If the fixer has submitted these very files, the journal is added to that version instead.
    """
    if not journal:
        return NewVersion()
    own = review.version()
    if own.id == fixed.id or take_snapshot(home.repository).tree != own.work.tree:
        return NewVersion(journal=(journal, _SOURCE))
    head = journal_head(journal, _SOURCE)
    with editing(home, review.name, review) as edit:
        edit.append(journal_draft(own, head, home.store.put_blob(encode_source(journal))))
    return NewVersion()
