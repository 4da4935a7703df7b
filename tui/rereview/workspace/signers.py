"""Where pinned signers are kept: a file that the team commits, and one that is only the user's."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from rereview.workspace.files import read_document
from rereview_core.receipts.allowed_signers import Signer, parse_signers
from rereview_core.text import decode_document

if TYPE_CHECKING:
    from rereview.workspace.git import Git

SHARED_SIGNERS = ".rereview/allowed_signers"


def own_signers_path(store_folder: Path) -> Path:
    return store_folder / "allowed_signers"


def pinned_keys(git: Git, base_commit: str | None, store_folder: Path) -> frozenset[bytes]:
    """The raw keys pinned for a review. Empty only if nobody is pinned."""
    return frozenset(signer.key for signer in pinned_signers(git, base_commit, store_folder))


def pinned_signers(git: Git, base_commit: str | None, store_folder: Path) -> list[Signer]:
    """The team's signers as the base has them, so that no change can admit its own signer."""
    signers = read_signers(own_signers_path(store_folder))
    if base_commit and (committed := git.read_file(base_commit, SHARED_SIGNERS)):
        source = f"{SHARED_SIGNERS} in {base_commit[:12]}"
        signers += signers_in(decode_document(committed, source), source)
    return signers


def read_signers(path: Path) -> list[Signer]:
    return signers_in(read_document(path), str(path)) if path.exists() else []


def signers_in(text: str, source: str) -> list[Signer]:
    return parse_signers(text, source, time.strftime("%Y%m%d%H%M%S", time.gmtime()))
