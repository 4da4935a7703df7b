"""Taking a working tree or a patch as it stands, without touching the user's index or files."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import Repository
from rereview.workspace.git.status import (
    THOROUGH,
    Checkout,
    read_checkout,
    require_git,
)
from rereview.workspace.system.files import MIB, write_atomically
from rereview.workspace.system.posix import file_lock
from rereview_core.text import decode_document, decode_source, encode_source

MAX_UNTRACKED_BYTES = 10 * MIB
MAX_PATCH_BYTES = 256 * MIB
PRIVATE = ("-c", "core.splitIndex=false", *THOROUGH)
_APPLY_NEWS = r"(?m)^(?:error: (?!while searching)|fatal: |Hunk #\d+ succeeded).*"


class Snapshot(NamedTuple):
    checkout: Checkout
    tree: str
    # Each file that the tree leaves out, with the reason.
    left_out: tuple[tuple[str, str], ...]


def take_snapshot(repository: Repository, checkout: Checkout | None = None) -> Snapshot:
    """The tree that committing everything would make."""
    git = repository.git
    checkout = checkout or read_checkout(repository)
    untracked = (path for path, state in checkout.dirty.items() if state == "?")
    left_out = {path: why for path in untracked if (why := _unfit(repository.root, path))}
    if checkout.head and checkout.dirty.keys() <= left_out.keys():
        return Snapshot(checkout, git.tree(checkout.head), tuple(left_out.items()))
    gone = [path for path, state in checkout.dirty.items() if state == "D"]
    edited = [p for p, state in checkout.dirty.items() if state not in ".D" and p not in left_out]
    with private_index(repository, require_git(repository) / "index") as env:
        _update(git, ("--force-remove",), gone, env)
        _update(git, ("--add", "--remove", "--replace"), edited, env)
        tree = git.text(*PRIVATE, "write-tree", env=env)
    return Snapshot(checkout, tree, tuple(left_out.items()))


def apply_patch(
    repository: Repository, commit: str, patch: bytes, *, reverse: bool = False, strip: int = 1
) -> tuple[str | None, str]:
    """The tree of `commit` with the patch applied, or None; and what git said about it."""
    git = repository.git
    options = ["--cached", "--verbose", "--whitespace=nowarn", f"-p{strip}"]
    options += ["--reverse"] if reverse else []
    with private_index(repository) as env:
        git.run(*PRIVATE, "-c", "core.sparseCheckout=false", "read-tree", commit, env=env)
        exact = ("-c", "apply.ignoreWhitespace=no")
        result = git.attempt(*PRIVATE, *exact, "apply", *options, stdin=patch, env=env)
        said = " ".join(re.findall(_APPLY_NEWS, decode_source(result.stderr)))
        return None if result.returncode else git.text(*PRIVATE, "write-tree", env=env), said


def as_git_wrote_it(patch: bytes, source: str) -> bytes:
    """Undo what an editor or PowerShell does to a saved patch."""
    if b"\0" in patch[:64]:
        patch = decode_document(patch, source).encode()
    patch = patch.removeprefix(b"\xef\xbb\xbf")
    # git ends these lines with a bare LF even in a diff of CRLF files.
    if re.search(rb"^(?:diff --git |\+\+\+ )[^\n]*\r\n", patch, re.MULTILINE):
        patch = patch.replace(b"\r\n", b"\n")
    return patch if patch.endswith(b"\n") else patch + b"\n"


def tree_being_committed(repository: Repository) -> str | None:
    """In a commit hook, what git is about to commit. Only there does git name an index."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return None
    index = (repository.root / named).resolve()
    of_another_checkout = index.parent != repository.git_dir and (index.parent / "HEAD").exists()
    if of_another_checkout or not index.is_file():
        return None
    with private_index(repository, index) as env:
        return repository.git.text(*PRIVATE, "write-tree", env=env)


def empty_commit(git: Git) -> str:
    """The base of a repository that has no commit yet."""
    return git.commit_tree(git.text("mktree", stdin=b""), (), "Nothing yet")


def _unfit(root: Path, path: str) -> str:
    if path.endswith("/"):
        return "a git repository of its own"
    try:
        size = os.lstat(root / path).st_size
    except FileNotFoundError:
        return ""
    return f"too large ({size / MIB:.0f} MiB, untracked)" if size > MAX_UNTRACKED_BYTES else ""


def _update(git: Git, options: Sequence[str], paths: Sequence[str], env: dict[str, str]) -> None:
    if paths:
        listing = encode_source("\0".join(paths) + "\0")
        git.run(*PRIVATE, "update-index", *options, "-z", "--stdin", stdin=listing, env=env)


@contextmanager
def private_index(repository: Repository, copy_of: Path | None = None) -> Iterator[dict[str, str]]:
    git_dir = require_git(repository)
    path, in_use = git_dir / f"rereview-index-{os.urandom(6).hex()}", git_dir / "rereview-indexes"
    with file_lock(in_use, wait=False) as alone:
        for left_by_a_kill in git_dir.glob("*rereview-index-*") if alone else ():
            left_by_a_kill.unlink(missing_ok=True)
    with file_lock(in_use, shared=True):
        try:
            if copy_of and copy_of.exists():
                stamp = copy_of.stat().st_mtime_ns
                write_atomically(path, copy_of.read_bytes(), durable=False)
                # Git tells by this time which entries it must not take on trust.
                os.utime(path, ns=(stamp, stamp))
            yield {"GIT_INDEX_FILE": str(path)}
        finally:
            path.unlink(missing_ok=True)
