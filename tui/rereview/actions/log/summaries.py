"""Keeping the board's rows true when a signer is pinned or removed."""

from collections.abc import Collection, Iterable

from rereview.actions.log.ledger import save_summary
from rereview.actions.log.trusted_signers import trusted_signers
from rereview.workspace.context import Workspace
from rereview.workspace.sync.state import SeenSigner, known_signers, put_signers
from rereview_core.log.events import Event
from rereview_core.log.fold import start_fold
from rereview_core.log.kinds import needs_trust


def refresh_summaries(workspace: Workspace, trusted: Collection[str] | None = None) -> None:
    """A lane depends on whose approval counts. Costs one query where nobody else has signed."""
    store = workspace.store
    if not (signers := known_signers(store)):
        return
    trusted = trusted_signers(workspace) if trusted is None else trusted
    if not (changed := [s for s in signers if s.trusted != (s.key in trusted)]):
        return
    with store.transaction():
        for review_id in {found for s in changed for found in store.reviews_mentioning(s.key)}:
            folding = start_fold(
                store.events(review_id), trusted.__contains__, store.name_of(review_id)
            )
            save_summary(workspace, folding.review)
        put_signers(store, [signer._replace(trusted=not signer.trusted) for signer in changed])


def note_signers(workspace: Workspace, events: Iterable[Event], trusted: Collection[str]) -> None:
    local = workspace.store.local_signers()
    signers = (
        SeenSigner(
            event.signer, event.actor if needs_trust(event) else None, event.signer in trusted
        )
        for event in events
        if event.signer not in local
    )
    put_signers(workspace.store, dict.fromkeys(signers))
