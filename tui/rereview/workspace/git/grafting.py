"""Making a tree from another one and a few files. It needs no index, so its size hardly counts."""

from collections.abc import Mapping

from rereview.workspace.git.command import Git
from rereview_core.text import encode_source

# A file's mode and object id, or None to leave the file out.
Entry = tuple[str, str] | None
_FOLDER = "040000"
_TYPES = {_FOLDER: "tree", "160000": "commit"}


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
