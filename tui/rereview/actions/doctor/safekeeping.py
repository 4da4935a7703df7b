"""Making a backup, and removing a blob for good."""

import re
import shutil
from pathlib import Path

from rereview.workspace.context import Workspace
from rereview.workspace.git.pins import bundle_pins
from rereview.workspace.store.upkeep import blobs_starting, copy_store, erase_blob
from rereview.workspace.trust.signers import own_signers_path
from rereview_core.errors import BadInput, NotFound, Refused, Unavailable

BUNDLE = "pins.bundle"


def back_up(workspace: Workspace, folder: Path) -> list[Path]:
    """Write the store, its pinned commits and the user's own settings into a new folder."""
    store, folder = workspace.store, folder.absolute()
    if not store.position():
        raise NotFound("no-review", "There are no reviews yet, and so nothing to back up.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused("not-empty", f"{folder} is not an empty folder. Name a new one.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # In this order, since a commit is pinned before the event that names it is stored.
    copy_store(store, folder / store.path.name)
    if workspace.repository.git_dir:
        bundle_pins(workspace.git, folder / BUNDLE)
    for path in (own_signers_path(store.folder), store.folder / "config.toml"):
        if path.exists():
            shutil.copy(path, folder)
    return sorted(folder.iterdir())


def remove_blob(workspace: Workspace, given: str) -> str:
    """`given` is its hash, or the start of it. Returns the whole hash."""
    store, prefix = workspace.store, given.strip().lower()
    if not re.fullmatch("[0-9a-f]{8,64}", prefix):
        raise BadInput("bad-hash", f"'{given}' is no hash. Give at least its first 8 hex digits.")
    found = blobs_starting(store, prefix)
    if not found and len(prefix) == 64 and store.reviews_mentioning(prefix):
        found = [prefix]
    if len(found) != 1:
        raise NotFound(
            "no-blob",
            f"{'Several blobs start' if found else 'No blob starts'} with {prefix}. "
            "`rereview log ID --json` gives the whole hashes.",
        )
    if not erase_blob(store, found[0]):
        raise Unavailable(
            "store-busy",
            "The blob is removed, but another program reads the store, so its bytes are still on "
            f"disk. End that program and run `rereview doctor --remove-blob {found[0]}`.",
        )
    return found[0]
