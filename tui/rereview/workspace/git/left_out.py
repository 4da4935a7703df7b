"""Finding what a working tree holds beyond the tree that committing everything would make."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from rereview.workspace.git.checkout import PRIVATE, Snapshot, private_index
from rereview.workspace.git.nested import nested_repository
from rereview.workspace.git.repository import Repository, worktrees
from rereview.workspace.git.status import read_checkout
from rereview_core.canonical import sha256_hex
from rereview_core.diffs.changes import SUBMODULE
from rereview_core.review.left_out import Entry, with_fingerprint
from rereview_core.text import encode_source

# From `ls-files -v --stage`: S is skip-worktree, and a small letter is assume-unchanged.
_UNUSUAL = re.compile(r"\0((?:[a-zS] \d+|. 160000) [^\0]+)")


def left_out_of(repository: Repository, snapshot: Snapshot) -> list[Entry]:
    """Files that no tree can hold, edits that index flags hide, and edits inside submodules."""
    root, found = repository.root, []
    for path, why in snapshot.left_out:
        if not path.endswith("/"):
            found.append((path, with_fingerprint(why, _digest(root / path))))
        elif root / path in dict(worktrees(repository.git)):
            found.append((path, why))  # Other work of this repository, which goes on by itself.
        else:
            state = _changes_inside(repository, root / path, with_head=True)
            found.append((path, with_fingerprint(why, state or "")))
    return [*found, *_unseen_by_status(repository)]


def _unseen_by_status(repository: Repository) -> Iterator[Entry]:
    listing = repository.git.text(*PRIVATE, "ls-files", "-v", "--stage", "-z")
    rows = {row.partition("\t")[2]: row for row in _UNUSUAL.findall(f"\0{listing}")}
    flagged = {path: row for path, row in rows.items() if row[0] == "S" or row[0].islower()}
    for path in _edited(repository, flagged):
        flag = "skip-worktree" if flagged[path][0] in "Ss" else "assume-unchanged"
        deed = "changed" if os.path.lexists(repository.root / path) else "deleted"
        why = f"{deed}, but git's {flag} flag hides that"
        yield path, with_fingerprint(why, _digest(repository.root / path))
    for path, row in rows.items():
        if row.split()[1] == SUBMODULE and (
            state := _changes_inside(repository, repository.root / path)
        ):
            yield path, with_fingerprint("a submodule with uncommitted changes", state)


def _edited(repository: Repository, flagged: dict[str, str]) -> list[str]:
    """Git compares them once they are in an index of their own, with no flags."""
    git = repository.git
    sparse = flagged and git.answer("config", "--type=bool", "core.sparseCheckout") == "true"
    rows = [
        f"{row[2:]}\0"
        for path, row in flagged.items()
        if not (sparse and row[0] in "Ss") or os.path.lexists(repository.root / path)
    ]
    if not rows:
        return []
    whole = (*PRIVATE, "-c", "core.sparseCheckout=false")
    with private_index(repository) as env:
        listing = encode_source("".join(rows))
        git.run(*whole, "update-index", "-z", "--index-info", stdin=listing, env=env)
        git.run(*whole, "update-index", "-q", "--unmerged", "--refresh", env=env)
        asked = ("diff-files", "--name-only", "-z", "--ignore-submodules=dirty")
        return git.text(*whole, *asked, env=env).split("\0")[:-1]


def _changes_inside(outer: Repository, folder: Path, *, with_head: bool = False) -> str | None:
    """A digest of how another repository's files differ from its HEAD. None if they do not."""
    if folder.is_symlink() or not folder.is_dir():
        return None
    with nested_repository(outer, folder) as inner:
        if inner is None:  # A submodule that is not checked out, where git overlooks any file.
            return _digest(folder) if any(folder.iterdir()) else None
        checkout = read_checkout(inner)
        state = [(path, _digest(folder / path)) for path in sorted(checkout.dirty)]
        state += _unseen_by_status(inner)
    if with_head:
        state.append(("", checkout.head or ""))
    return sha256_hex(ascii(state).encode()) if state else None


def _digest(path: Path) -> str:
    """Of a file's bytes, a link's target, or all that is in a folder."""
    try:
        if path.is_symlink():
            return sha256_hex(b"link " + os.fsencode(os.readlink(path)))
        if path.is_dir():
            inside = [(p.name, _digest(p)) for p in sorted(path.iterdir()) if p.name != ".git"]
            return sha256_hex(ascii(inside).encode())
        if not path.is_file():
            return sha256_hex(b"no file")
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except PermissionError:
        facts = path.lstat()
        return sha256_hex(f"unreadable {facts.st_size} {facts.st_mtime_ns}".encode())
