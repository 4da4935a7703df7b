"""Whose events count in this clone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rereview.workspace.context import Workspace
from rereview.workspace.git.command import remote_twin
from rereview_core.log.events import Event

if TYPE_CHECKING:
    from rereview.workspace.git.command import Git

# Sync keeps origin's default branch here for a clone that has no trunk, as in CI.
FETCHED_TRUNK = "refs/rereview/trunk"


def trust_for(workspace: Workspace, events: Sequence[Event]) -> Callable[[str], bool]:
    """Those who wrote to this store themselves, and the pinned signers."""
    trusted = workspace.store.local_signers()
    if any(event.signer not in trusted and not event.mirrored for event in events):
        trusted |= pinned_signers(workspace)
    return trusted.__contains__


def trusted_signers(workspace: Workspace) -> set[str]:
    return workspace.store.local_signers() | pinned_signers(workspace)


def pinned_signers(workspace: Workspace) -> set[str]:
    """From this clone's trunk and the user's own list. A review's base is only a claim."""
    from rereview.workspace.trust.signers import pinned_keys

    git = workspace.git
    trunk = trunk_commit(git) if workspace.repository.git_dir else None
    return {key.hex() for key in pinned_keys(git, trunk, workspace.repository.store_folder)}


def trunk_commit(git: Git) -> str | None:
    """A local trunk that lags behind origin's must not keep a removed signer trusted."""
    from rereview.workspace.git.bases import find_trunk

    trunk = find_trunk(git) or FETCHED_TRUNK
    twin = remote_twin(trunk)
    tips = git.tips(trunk, twin)
    ours, theirs = tips.get(trunk), tips.get(twin)
    return (
        theirs if ours and theirs and ours != theirs and not git.is_ancestor(theirs, ours) else ours
    )
