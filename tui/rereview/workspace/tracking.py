"""Following anchors from one commit to another.

Git only lists and reads objects here. It compares no text, so no setting or attribute has a say.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from rereview.workspace.git import Git
from rereview_core.anchors import Anchor, Location
from rereview_core.text import decode_source
from rereview_core.tracking.follow import Follower

_PATHS_PER_CALL = 500


def follow_anchors(
    git: Git, old_commit: str, new_commit: str, anchors: Sequence[Anchor]
) -> list[Location]:
    """Where each anchor of `old_commit` is in `new_commit`. Raises Unavailable if git fails."""
    if not anchors:
        return []
    old, new = _changed_paths(git, old_commit, new_commit)
    others = sorted({anchor.path for anchor in anchors} - old.keys() - new.keys())
    unchanged = _content_ids(git, old_commit, others)
    return Follower(old | unchanged, new | unchanged, partial(_read_blobs, git)).follow(anchors)


def _changed_paths(git: Git, *commits: str) -> tuple[dict[str, str], dict[str, str]]:
    options = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
    output = git.run("diff-tree", *options, "--end-of-options", *commits, "--")
    fields = decode_source(output).split("\0")
    old, new = {}, {}
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        _, _, old_id, new_id, status = header.split()
        if status != "A":
            old[path] = old_id
        if status != "D":
            new[path] = new_id
    return old, new


def _content_ids(git: Git, commit: str, paths: Sequence[str]) -> dict[str, str]:
    ids = {}
    for start in range(0, len(paths), _PATHS_PER_CALL):
        some = paths[start : start + _PATHS_PER_CALL]
        output = git.run("ls-tree", "-z", "--full-tree", "--end-of-options", commit, *some)
        for entry in decode_source(output).split("\0")[:-1]:
            header, _, path = entry.partition("\t")
            _, kind, object_id = header.split()
            if kind != "tree":
                ids[path] = object_id
    return ids


def _read_blobs(git: Git, ids: Iterable[str], largest: int) -> dict[str, bytes]:
    asked = "".join(f"{object_id}\n" for object_id in ids)
    if not asked:
        return {}
    listing = git.text("cat-file", "--batch-check", stdin=asked.encode())
    entries = [line.split() for line in listing.splitlines()]
    sizes = {e[0]: int(e[2]) for e in entries if e[1] == "blob" and int(e[2]) <= largest}
    output = git.run("cat-file", "--batch", stdin="".join(f"{i}\n" for i in sizes).encode())
    contents, position = {}, 0
    for object_id, size in sizes.items():
        start = output.index(b"\n", position) + 1
        contents[object_id] = output[start : start + size]
        position = start + size + 1
    return contents
