"""Throwaway worktrees, and clearing those that a killed process left."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rereview.workspace.git.command import output_of
from rereview.workspace.git.repository import Repository
from rereview.workspace.system.posix import bequeathed_lock, file_lock

_PREFIX = "rereview-scratch-"


@contextmanager
def scratch_worktree(repository: Repository, commit: str) -> Iterator[Path]:
    """A detached worktree of `commit`, removed afterwards whatever happens.

    It lies outside the repository, so that no tool finds the user's files by walking upward.
    """
    name = _PREFIX + os.urandom(6).hex()
    folder = Path(tempfile.gettempdir()).resolve() / name
    ticket = _tickets(repository) / name
    clear_leftovers(repository)
    with file_lock(ticket):
        try:
            # git fails when it lists worktrees while another one is half made.
            with bequeathed_lock(_registry_lock(repository)) as lock:
                ticket.write_bytes(os.fsencode(folder))
                folder.mkdir(0o700)
                _add(repository, folder, commit, lock)
            yield folder
        finally:
            _remove(repository, ticket)


def clear_leftovers(repository: Repository) -> int:
    """Remove the worktrees whose owner has died, and say how many there were."""
    cleared = 0
    for ticket in _tickets(repository).glob(f"{_PREFIX}*"):
        with file_lock(ticket, wait=False) as orphaned:
            if orphaned:
                _remove(repository, ticket)
                cleared += 1
    return cleared


def _add(repository: Repository, folder: Path, commit: str, lock: int) -> None:
    whole = ("-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false")
    asked = (*whole, "worktree", "add", "--quiet", "--detach", str(folder), commit)
    output_of(repository.git.start(*asked, holding=(lock,)))


def _tickets(repository: Repository) -> Path:
    return repository.store_folder / "scratch"


def _registry_lock(repository: Repository) -> Path:
    return _tickets(repository) / "lock"


def _remove(repository: Repository, ticket: Path) -> None:
    folder = Path(os.fsdecode(ticket.read_bytes())) if ticket.exists() else None
    # The lock also waits for a git that has outlived the ticket's owner.
    with file_lock(_registry_lock(repository)):
        # By name, since `worktree prune` would also drop the user's own on an unmounted disk.
        delete_tree(repository.common_dir / "worktrees" / ticket.name)
    if folder and folder.name == ticket.name:
        delete_tree(folder)
    ticket.unlink(missing_ok=True)


def delete_tree(folder: Path) -> None:
    if not folder.is_dir() or folder.is_symlink():
        return
    # Build tools leave read-only folders behind, and nothing can be deleted from those.
    folder.chmod(0o700)
    for parent, children, _ in os.walk(folder):
        for child in (Path(parent, name) for name in children):
            if not child.is_symlink():
                child.chmod(0o700)
    shutil.rmtree(folder)
