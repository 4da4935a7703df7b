"""Telling whether a change has landed on a branch, by a merge, a rebase or a squash."""

from collections.abc import Iterator, Sequence

from rereview.workspace.git.command import Git
from rereview.workspace.git.diffs import replay

_MAX_PATHS = 100
_MAX_REPLAYS = 8
_NAMES = ("-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")


def changed_paths(git: Git, old: str, new: str) -> list[str]:
    return git.text("diff-tree", *_NAMES, old, new).split("\0")[:-1]


def has_landed(git: Git, base: str, head: str, tip: str) -> bool:
    """Whether `tip`, or a commit before it, holds all of the change from `base` to `head`."""
    paths = changed_paths(git, base, head)[:_MAX_PATHS]
    if not paths:
        return False
    if git.is_ancestor(head, tip):
        return True
    # Later commits may have edited the same lines, so look where it would first have been whole.
    untouched, candidates = set(paths), []
    for commit, touched in _history(git, base, tip, paths):
        untouched -= touched
        if not untouched:
            candidates.append(commit)
    tried = dict.fromkeys([*candidates[-1:], *candidates[:_MAX_REPLAYS]])
    return any(_adds_nothing(git, base, head, commit) for commit in tried)


def landed_part(git: Git, fork: str, head: str, tip: str) -> str | None:
    """The last commit of `fork..head` up to which the work has landed on `tip` under other ids."""
    if fork in (head, tip):
        return None
    there = set(changed_paths(git, fork, tip))
    candidates = []
    for commit, touched in _history(git, fork, head):
        if not touched <= there:
            break
        candidates.append(commit)
    newest = candidates[::-1][:_MAX_REPLAYS]
    return next((commit for commit in newest if has_landed(git, fork, commit, tip)), None)


def _history(
    git: Git, old: str, new: str, paths: Sequence[str] = ()
) -> Iterator[tuple[str, set[str]]]:
    """The branch's own line of commits, the oldest first, with the paths that each changed."""
    asked = ("-c", "log.follow=false", "log", "--first-parent", "--diff-merges=first-parent")
    plain = ("--reverse", "--no-show-signature", "--no-relative", "--format=%x00%x00%H")
    log = git.text(*asked, *plain, *_NAMES, f"{old}..{new}", "--", *paths)
    for entry in log.split("\0\0")[1:]:
        commit, _, names = entry.strip("\0").partition("\0")
        if commit:
            yield commit, set(filter(None, names.removeprefix("\n").split("\0")))


def _adds_nothing(git: Git, base: str, head: str, commit: str) -> bool:
    replayed = replay(git, base, head, commit)
    return not replayed.conflicts and git.tree(replayed.commit) == git.tree(commit)
