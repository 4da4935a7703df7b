"""Comparing trees, and making one from another and a few files. Neither needs an index."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from rereview.workspace.git.command import Git
from rereview_core.diffs.changes import FileChange, parse_changes
from rereview_core.text import encode_source

# A file's mode and object id, or None to leave the file out.
Entry = tuple[str, str] | None
_FOLDER = "040000"
_TYPES = {_FOLDER: "tree", "160000": "commit"}
# No file has this name. `diff-tree` would read all of the user's index, and use none of it.
_NO_INDEX = {"GIT_INDEX_FILE": ""}


def changed_files(git: Git, old_tree: str, new_tree: str) -> dict[str, FileChange]:
    """By path, with no renames."""
    changes = _changes(git, old_tree, new_tree)
    return {one.path: one for one in changes if _FOLDER not in (one.old_mode, one.new_mode)}


def folders_after(git: Git, old_tree: str, new_tree: str, before: Iterable[str]) -> list[str]:
    """The new tree's folders and submodules, parents first, given those of the old."""
    changes = _changes(git, old_tree, new_tree)
    were = {one.path for one in changes if one.old_mode in _TYPES}
    return sorted(set(before) - were | {one.path for one in changes if one.new_mode in _TYPES})


def _changes(git: Git, old_tree: str, new_tree: str) -> list[FileChange]:
    """Of files and of folders. A check asks for one pair several times, and both ways round."""
    if old_tree == new_tree:
        return []
    changes = _compared(git.folder, *sorted((old_tree, new_tree)))
    return changes if old_tree < new_tree else [*map(_reversed, changes)]


# A check with changed tests compares five pairs, and comes back to the first at its end.
@lru_cache(maxsize=8)
def _compared(folder: Path, old_tree: str, new_tree: str) -> list[FileChange]:
    asked = ("diff-tree", "-r", "-t", "--raw", "-z", "--no-renames", "--ignore-submodules=none")
    return parse_changes(Git(folder).run(*asked, old_tree, new_tree, "--", env=_NO_INDEX))


def _reversed(file: FileChange) -> FileChange:
    kind = "added" if file.kind == "deleted" else "deleted" if file.kind == "added" else file.kind
    sides = (file.new_blob, file.old_blob, file.new_mode, file.old_mode)
    return FileChange(file.path, file.path, *sides, kind)


def graft(git: Git, tree: str, files: Mapping[str, Entry]) -> str:
    return _grafted(git, tree, files) or git.text("mktree", stdin=b"")


def _grafted(git: Git, tree: str | None, files: Mapping[str, Entry]) -> str | None:
    entries: dict[str, tuple[str, str]] = {}
    for row in git.text("ls-tree", "-z", "--full-tree", tree).split("\0")[:-1] if tree else ():
        facts, _, name = row.partition("\t")
        mode, _, object_id = facts.split()
        entries[name] = (mode, object_id)
    below: dict[str, dict[str, Entry]] = {}
    for path, entry in files.items():
        name, slash, rest = path.partition("/")
        if slash:
            below.setdefault(name, {})[rest] = entry
    for name, inner in below.items():
        mode, object_id = entries.get(name, ("", ""))
        if made := _grafted(git, object_id if mode == _FOLDER else None, inner):
            entries[name] = (_FOLDER, made)
        elif mode == _FOLDER:
            del entries[name]
    for name, entry in files.items():
        if entry and "/" not in name:
            entries[name] = entry
        elif name in entries and entries[name][0] != _FOLDER:
            del entries[name]
    rows = (f"{m} {_TYPES.get(m, 'blob')} {o}\t{name}\0" for name, (m, o) in entries.items())
    listing = encode_source("".join(rows))
    return git.text("mktree", "-z", "--missing", stdin=listing) if entries else None
