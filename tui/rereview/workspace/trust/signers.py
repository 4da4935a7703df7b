"""Where pinned signers are kept: a file that the team commits, and one that is only the user's."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import find_repository, moved_store
from rereview.workspace.system.files import read_bytes, read_document, source_name
from rereview_core.receipts.allowed_signers import Signer, parse_signers, signers_in_key_file
from rereview_core.text import listed, marked_encoding

SHARED_SIGNERS = ".rereview/allowed_signers"


def own_signers_path(store_folder: Path) -> Path:
    return store_folder / "allowed_signers"


def signers_at(git: Git, commit: str | None, store_folder: Path) -> list[Signer]:
    """Those pinned in a commit and by the user. Empty only if nobody is pinned."""
    return [*committed_signers(git, commit), *own_signers(store_folder)]


def committed_signers(git: Git, commit: str | None) -> list[Signer]:
    if not (commit and (committed := git.read_file(commit, SHARED_SIGNERS))):
        return []
    return _decoded_signers(committed, f"{SHARED_SIGNERS} in {commit[:12]}")


def own_signers(store_folder: Path) -> list[Signer]:
    return read_signers(own_signers_path(store_folder))


def read_signers(path: Path) -> list[Signer]:
    return _decoded_signers(read_bytes(path), str(path)) if path.exists() else []


def _decoded_signers(data: bytes, source: str) -> list[Signer]:
    """Keys are ASCII, so a name or a comment in another encoding need stop nobody."""
    text = data.decode(marked_encoding(data), "replace").lstrip("\ufeff")
    return signers_in(text.replace("\r\n", "\n").replace("\r", "\n"), source)


def signers_in(text: str, source: str) -> list[Signer]:
    return parse_signers(text, source, _now())


def named_signers(key_files: Sequence[str]) -> list[Signer]:
    """Those in files that the user named: public keys, or `allowed_signers` files."""
    return [
        signer
        for name in key_files
        for signer in signers_in_key_file(read_document(name), source_name(name), _now())
    ]


class SignerFiles(NamedTuple):
    shared: Path
    # None outside a repository, where there is no store.
    own: Path | None


def signer_files(folder: Path) -> SignerFiles:
    """The two files that apply in a folder, as they stand on disk."""
    folder = folder.resolve()
    top = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)
    if top is None:
        return SignerFiles(folder / SHARED_SIGNERS, None)
    return SignerFiles(top / SHARED_SIGNERS, own_signers_path(_store_folder(top)))


def _store_folder(top: Path) -> Path:
    # In a plain checkout, verifying needs no git: it may be absent, or distrust the folder's owner.
    if (top / ".git").is_dir() and not os.environ.get("REREVIEW_STORE"):
        return top / ".git/rereview"
    return moved_store() or find_repository(top, top).store_folder


def folder_signers(here: Path, workdir: Path) -> tuple[list[Signer], str]:
    """The signers pinned for a check with no review and so no base, and where they are pinned.

    Those `here`, where the user stands, come first: a bundle's own file must not add to them.
    """
    for folder in dict.fromkeys((here.resolve(), workdir.resolve())):
        pinned = {str(path): read_signers(path) for path in signer_files(folder) if path}
        if signers := [signer for found in pinned.values() for signer in found]:
            return signers, listed((path for path in pinned if pinned[path]), "or")
    return [], ""


def signers_outside(here: Path, bundle: Path) -> tuple[list[Signer], str]:
    """As `folder_signers`, for a bundle: no file in it counts, even if the user stands there."""
    here, bundle = here.resolve(), bundle.resolve()
    here = bundle.parent if here.is_relative_to(bundle) else here
    return folder_signers(here, here)


def _now() -> str:
    return time.strftime("%Y%m%d%H%M%S", time.gmtime())
