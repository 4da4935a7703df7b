"""Files that a killed process leaves behind."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rereview.workspace.git.repository import Repository
from rereview.workspace.system.files import DRAFTS
from rereview.workspace.system.posix import file_lock

# Git holds a ref's lock for milliseconds. Our own drafts last longer on a large tree.
_LOCK_SECONDS = 4
_DRAFT_SECONDS = 600


def stale_ref_locks(repository: Repository) -> list[Path]:
    return _older(_LOCK_SECONDS, (repository.common_dir / "refs/rereview").rglob("*.lock"))


def stale_drafts(repository: Repository, folders: Iterable[Path]) -> list[Path]:
    """Private index files, and the halves of atomic writes in and below `folders`."""
    found = [path for folder in folders for path in folder.rglob(DRAFTS)]
    for git_dir in (repository.common_dir, *repository.common_dir.glob("worktrees/*")):
        found += [*git_dir.glob("rereview-index-*"), *git_dir.glob(".rereview-index-*.tmp")]
    return _older(_DRAFT_SECONDS, dict.fromkeys(found))


def orphaned_worktrees(repository: Repository) -> list[Path]:
    """The tickets of the throwaway worktrees that `scratch.clear_leftovers` would remove."""
    orphans = []
    for ticket in sorted(repository.store_folder.glob("scratch/rereview-scratch-*")):
        with file_lock(ticket, wait=False) as orphaned:
            orphans += [ticket] * orphaned
    return orphans


def remove_all(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)


def _older(seconds: float, paths: Iterable[Path]) -> list[Path]:
    old = []
    for path in paths:
        with suppress(FileNotFoundError):  # Its owner was alive, and has finished.
            if _age(path) > seconds:
                old.append(path)
    return sorted(old)


def _age(path: Path) -> float:
    # A private index is given the real one's time, however old. Only its ctime is its own.
    status = path.lstat()
    made = status.st_ctime if path.name.startswith("rereview-index-") else status.st_mtime
    return time.time() - made
