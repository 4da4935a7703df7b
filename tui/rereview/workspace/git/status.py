"""Where a checkout stands: its commit, its branch, and the paths that differ."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import output_of
from rereview.workspace.git.repository import Repository
from rereview_core.errors import NotFound
from rereview_core.text import decode_source

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# How many fields come before the path, by the kind of row that `git status` prints.
_FIELDS = {"1": 8, "u": 10, "?": 1}
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=dirty"),
)
# This setting can make git take a changed file for an unchanged one.
THOROUGH = ("-c", "core.ignoreStat=false")


class Checkout(NamedTuple):
    # None before the first commit.
    head: str | None
    # None on a detached HEAD.
    branch: str | None
    # Each path that differs from HEAD, with git's letter for how the file differs from the
    # index: "." if it is staged as it is, "?" if untracked, "U" if in conflict.
    dirty: dict[str, str]


def require_git(repository: Repository) -> Path:
    if repository.git_dir is None:
        raise NotFound(
            "no-repository",
            f"{repository.root} is not under git, which this needs. Run `git init`.",
        )
    return repository.git_dir


def read_checkout(repository: Repository) -> Checkout:
    with reading_checkout(repository) as answer:
        return answer()


@contextmanager
def reading_checkout(repository: Repository) -> Iterator[Callable[[], Checkout]]:
    """Git looks at the files while the block does other work. What it yields waits for git."""
    require_git(repository)
    with repository.git.start(*THOROUGH, *_STATUS) as status:
        yield lambda: _parse_status(decode_source(output_of(status)))


def _parse_status(status: str) -> Checkout:
    facts, dirty = {}, {}
    for row in status.split("\0"):
        if row.startswith("# "):
            key, _, value = row[2:].partition(" ")
            facts[key] = value
        elif row[:1] in _FIELDS:
            *fields, path = row.split(" ", _FIELDS[row[0]])
            dirty[path] = {"?": "?", "u": "U"}.get(row[0]) or fields[1][1]
    head, branch = facts["branch.oid"], facts["branch.head"]
    return Checkout(
        None if head == "(initial)" else head, None if branch == "(detached)" else branch, dirty
    )


def operation_under_way(repository: Repository) -> str | None:
    git_dir = require_git(repository)
    return next((name for file, name in _OPERATIONS.items() if (git_dir / file).exists()), None)
