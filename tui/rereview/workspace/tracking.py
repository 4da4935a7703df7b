"""Following anchors from one commit to another.

Git only lists and reads objects here. It compares no text, so no setting or attribute has a say.
"""

from collections.abc import Callable, Iterable, Sequence

from rereview.workspace.git.command import Git
from rereview_core.diffs.changes import SUBMODULE, FileChange, parse_changes
from rereview_core.review.anchors import Anchor, Location
from rereview_core.text import decode_source
from rereview_core.tracking.follow import Follower

_COMPARE = ("diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
_PATHS_PER_CALL = 250


def follow_anchors(
    git: Git,
    old_commit: str,
    new_commit: str,
    anchors: Sequence[Anchor],
    go_on: Callable[[int, int], bool] | None = None,
) -> list[Location]:
    """Where each anchor of `old_commit` is in `new_commit`. Raises Unavailable if git fails.

    If `go_on` says no after an anchor, the list ends there.
    """
    if not anchors:
        return []
    changes = parse_changes(git.run(*_COMPARE, "--end-of-options", old_commit, new_commit, "--"))
    old = {change.path: change.old_blob for change in changes if change.old_blob}
    new = {change.path: change.new_blob for change in changes if change.new_blob}
    others = sorted({anchor.path for anchor in anchors} - old.keys() - new.keys())
    unchanged = _content_ids(git, old_commit, others)
    follower = Follower(old | unchanged, new | unchanged, _Blobs(git, changes))
    locations = []
    for location in follower.follow(anchors):
        locations.append(location)
        if go_on and not go_on(len(locations), len(anchors)):
            break
    return locations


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


class _Blobs:
    def __init__(self, git: Git, changes: Sequence[FileChange]) -> None:
        self._git = git
        self._submodules = {c.old_blob for c in changes if c.old_mode == SUBMODULE}
        self._submodules |= {c.new_blob for c in changes if c.new_mode == SUBMODULE}

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        return self._git.sizes(set(ids) - self._submodules)

    def read(self, ids: Sequence[str]) -> dict[str, bytes]:
        contents = zip(ids, self._git.read_blobs(ids), strict=True)
        return {object_id: data for object_id, data in contents if data is not None}
