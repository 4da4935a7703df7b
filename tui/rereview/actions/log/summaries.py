"""Keeping the board's rows true after an upgrade, and when a signer is pinned or removed."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress

from rereview.actions.log.ledger import save_summary, stored_fold
from rereview.actions.log.trusted_signers import trusted_signers
from rereview.workspace.context import Workspace
from rereview.workspace.sync.signers import SeenSigner, known_signers, put_signers
from rereview_core.errors import Mismatch, Unavailable
from rereview_core.lanes import ENDED_LANES
from rereview_core.log.events import Event
from rereview_core.log.fold import start_fold
from rereview_core.log.kinds import needs_trust
from rereview_core.review.summary import Summary, summarise

# Raise it when `summarise` would make another row of the same log. Release 0.1 kept no number.
_EDITION = {"edition": 2}
# All that an earlier edition may have had otherwise.
_REVISED = {"worker": None, "undecided": 0, "warnings": ()}


def is_of_earlier_edition(workspace: Workspace, stored: Summary, true: Summary) -> bool:
    """Whether a row differs only as an earlier release would have written it."""
    left = stored.lane in ENDED_LANES or not _is_upgraded(workspace)
    return left and stored._asdict() | _REVISED == true._asdict() | _REVISED


def refresh_summaries(workspace: Workspace, trusted: Collection[str] | None = None) -> None:
    """A lane depends on whose approval counts. Costs little where nobody else has signed."""
    store = workspace.store
    _upgrade(workspace)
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


def _is_upgraded(workspace: Workspace) -> bool:
    return workspace.local_data("summaries").get("edition") == _EDITION


def _upgrade(workspace: Workspace) -> None:
    """Make the rows of live reviews again, once. A store that can't be written keeps its own."""
    store = workspace.store
    if _is_upgraded(workspace) or not os.access(store.path, os.W_OK):
        return
    with suppress(Unavailable):  # Locked, full or damaged. It is tried again the next time.
        for stored in (row for row in store.summaries() if row.lane not in ENDED_LANES):
            with suppress(Mismatch):  # An altered log must not replace the row that shows it.
                _upgrade_row(workspace, stored)
        workspace.local_data("summaries").put("edition", _EDITION)


def _upgrade_row(workspace: Workspace, stored: Summary) -> None:
    review = stored_fold(workspace, stored.name).review
    if review.events and not review.mirrored and summarise(review) != stored:
        with workspace.store.transaction():  # Read again, in case an event came meanwhile.
            save_summary(workspace, stored_fold(workspace, stored.name).review)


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
