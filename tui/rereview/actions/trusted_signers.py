"""Whose events count in this clone."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rereview.workspace.context import Workspace
from rereview_core.events import Event


def trust_for(workspace: Workspace, events: Sequence[Event]) -> Callable[[str], bool]:
    """Those who wrote to this store themselves, and the pinned signers."""
    trusted = workspace.store.local_signers()
    if any(event.signer not in trusted for event in events):
        trusted |= _pinned(workspace)
    return trusted.__contains__


def _pinned(workspace: Workspace) -> set[str]:
    from rereview.workspace.bases import find_trunk
    from rereview.workspace.signers import pinned_keys

    # From this clone's trunk. The base that an event names is only its author's claim.
    git = workspace.git
    trunk = find_trunk(git) if workspace.repository.git_dir else None
    keys = pinned_keys(git, trunk and git.commit(trunk), workspace.repository.store_folder)
    return {key.hex() for key in keys}
