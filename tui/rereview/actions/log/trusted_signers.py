"""Whose events count in this clone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rereview.workspace.context import Workspace
from rereview.workspace.git.command import remote_twin
from rereview_core.log.events import Event

if TYPE_CHECKING:
    from rereview.workspace.git.command import Git
    from rereview_core.receipts.allowed_signers import Signer

# Sync's own copy of origin's trunk, so that it can see new signers and yet move no branch.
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
    from rereview_core.receipts.allowed_signers import faults_in

    signers = _signers(workspace)
    for fault in faults_in(signers):
        workspace.notices.post(fault)
    return {signer.key.hex() for signer in signers if not signer.barred}


def why_barred(workspace: Workspace, openssh_key: str) -> str:
    """Such as "expired on 20200101", if a line lists the key and does not admit it."""
    lines = (signer for signer in _signers(workspace) if openssh_key.encode() in signer.key)
    return next((signer.barred for signer in lines), "")


def signer_faults(workspace: Workspace) -> list[str]:
    """What is wrong with the lines that cannot be read."""
    return [signer.fault for signer in _signers(workspace) if signer.fault]


def _signers(workspace: Workspace) -> list[Signer]:
    from rereview.workspace.trust.signers import signers_at

    git = workspace.git
    trunk = trunk_commit(git) if workspace.repository.git_dir else None
    return signers_at(git, trunk, workspace.repository.store_folder)


def trunk_commit(git: Git) -> str | None:
    """A local trunk that lags behind origin's must not keep a removed signer trusted."""
    from rereview.workspace.git.bases import find_trunk

    trunk = find_trunk(git) or FETCHED_TRUNK
    twin = remote_twin(trunk)
    tips = git.tips(trunk, twin, FETCHED_TRUNK)
    ours, theirs, fetched = tips.get(trunk), tips.get(twin), tips.get(FETCHED_TRUNK)
    if fetched and fetched != theirs and (not theirs or git.is_ancestor(theirs, fetched)):
        theirs = fetched
    return (
        theirs if ours and theirs and ours != theirs and not git.is_ancestor(theirs, ours) else ours
    )
