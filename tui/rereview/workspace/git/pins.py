"""The refs that keep commits safe from `git gc`, taken as a whole."""

from collections.abc import Collection
from pathlib import Path

from rereview.workspace.git.command import PINS, Git


def our_refs(git: Git) -> dict[str, str]:
    """Each ref under refs/rereview/ with its commit, even if that commit is gone."""
    return git.tips("refs/rereview/")


def pinned_commits(refs: dict[str, str]) -> set[str]:
    return {commit for ref, commit in refs.items() if ref.startswith(PINS)}


def unreachable(git: Git, commits: Collection[str], pinned: Collection[str]) -> set[str]:
    """Those that are neither pinned nor the ancestor of one that is."""
    if not (loose := set(commits).difference(pinned)):
        return set()
    # Snapshots are all dated 1970, which would end a walk with `--not` too early.
    return loose.difference(git.text("rev-list", "--stdin", stdin=_lines(pinned)).split())


def delete_refs(git: Git, refs: Collection[str]) -> None:
    git.run("update-ref", "--stdin", stdin=_lines([f"delete {ref}" for ref in refs]))


def bundle_pins(git: Git, target: Path) -> None:
    if refs := [ref for ref in our_refs(git) if ref.startswith(PINS)]:
        git.run("bundle", "create", "--quiet", str(target), "--stdin", stdin=_lines(refs))


def _lines(words: Collection[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
