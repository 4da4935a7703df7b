"""Showing this install's key, and pinning the keys that may sign."""

from pathlib import Path
from typing import NamedTuple

from rereview.workspace.system.files import (
    read_document,
    require_inside,
    source_name,
    write_atomically,
)
from rereview.workspace.trust.keys import key_path, load_or_create_key, state_home
from rereview.workspace.trust.signers import read_signers, signer_files, signers_in
from rereview_core.errors import NotFound, Refused
from rereview_core.receipts.allowed_signers import Signer, signer_line
from rereview_core.receipts.public_keys import SSH_TYPE, fingerprint, keys_in


class TrustChange(NamedTuple):
    path: Path
    signers: list[Signer]


def own_key() -> bytes:
    """This install's public key. The pair is made on first use."""
    return load_or_create_key(key_path(state_home())).public


def pinned(folder: Path) -> dict[Path, list[Signer]]:
    return {path: read_signers(path) for path in signer_files(folder) if path}


def pin(folder: Path, name: str, key_source: str | None, *, local: bool = False) -> TrustChange:
    """Pin the keys in a file or a pasted OpenSSH line, or else this install's, once each."""
    path, text = _open(folder, local)
    known = {signer.key for signer in signers_in(text, str(path))}
    added = [Signer(name, key) for key in dict.fromkeys(_keys(key_source)) if key not in known]
    if added:
        lines = [text.rstrip("\n")] if text.strip() else []
        lines += [signer_line(name, signer.key) for signer in added]
        write_atomically(path, "\n".join([*lines, ""]).encode())
    return TrustChange(path, added)


def unpin(folder: Path, who: str, *, local: bool = False) -> TrustChange:
    """Remove the lines with this name or fingerprint. Comments and other lines stay."""
    path, text = _open(folder, local)
    signers = signers_in(text, str(path))
    removed = [s for s in signers if who.lower() == s.name.lower() or who == fingerprint(s.key)]
    if not removed:
        raise NotFound("no-signer", f"{path} has no signer '{who}'. `rereview trust` lists them.")
    numbers = {signer.line for signer in removed}
    kept = [line for number, line in enumerate(text.split("\n"), 1) if number not in numbers]
    write_atomically(path, "\n".join(kept).encode())
    return TrustChange(path, removed)


def _keys(source: str | None) -> list[bytes]:
    if source is None:
        return [own_key()]
    if source.startswith(f"{SSH_TYPE} "):
        return keys_in(source, "That text")
    return keys_in(read_document(source), source_name(source))


def _open(folder: Path, local: bool) -> tuple[Path, str]:
    files = signer_files(folder)
    path = files.own if local else require_inside(files.shared.parent.parent, files.shared)
    if path is None:
        raise Refused("no-repository", "Only a repository has local signers. Leave out --local.")
    return path, read_document(path) if path.exists() else ""
