"""Diffs between commits, the same whatever the user's git settings, attributes and environment."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from rereview.workspace.git.command import Git, git_failure
from rereview.workspace.git.contents import TreeContents, sized
from rereview.workspace.git.plain import PlainGit, plain_git
from rereview_core.diffs.changes import (
    LFS_POINTER_SIZES,
    MAX_FILE_BYTES,
    SUBMODULE,
    FileChange,
    is_lfs_pointer,
    parse_changes,
)
from rereview_core.diffs.model import Diff
from rereview_core.errors import Unavailable
from rereview_core.text import decode_source, encode_source

_Result = TypeVar("_Result")

_COMPARE = ("diff-tree", "-r", "--find-renames=50%", "-l2000", "--ignore-submodules=none")
# Not histogram, which takes quadratic time on long files with many like lines.
_PATCH = (*_COMPARE, "--patch", "--unified=3", "--full-index", "--diff-algorithm=myers")


class Replay(NamedTuple):
    """Files in `conflicts` hold both sides between conflict markers, where they can."""

    commit: str
    conflicts: tuple[str, ...]


def patch_bytes(git: Git, old: str, new: str, paths: Sequence[str] = ()) -> bytes:
    """A complete patch that `git apply` takes, binary files included."""

    def read(plain: PlainGit) -> bytes:
        return plain.run(*_PATCH, "--binary", *plain.trees, "--", *_only(paths))

    return _with_objects(git, (old, new), read)


def read_diff(
    git: Git, old: str, new: str, *, ignore_whitespace: bool = False, paths: Sequence[str] = ()
) -> Diff:
    """The diff for reading. Give both of a renamed file's `paths` to see it as a rename."""

    def read(plain: PlainGit) -> Diff:
        changes, pathspec = _changes(plain, _only(paths))
        # Through a file: a thread that drains a pipe waits for the interpreter at every block.
        output = plain.folder / "patch"
        options = [f"--output={output}", *(["--ignore-all-space"] if ignore_whitespace else [])]
        limit = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}")
        plain.run(*limit, *_PATCH, *options, *plain.trees, "--", *pathspec)
        return Diff(changes, output.read_bytes(), TreeContents(git, plain.trees[1]))

    return _with_objects(git, (old, new), read)


def contents_elsewhere(git: Git, old: str, new: str) -> list[tuple[str, str]]:
    """Each changed path that only names its contents, with what it is. No patch is made."""
    changes = _with_objects(git, (old, new), lambda plain: _listed(plain, []))
    named = (c for c in changes if c.lfs or SUBMODULE in (c.old_mode, c.new_mode))
    return [(change.path, f"a {change.unreviewed}") for change in named if change.unreviewed]


def replay(git: Git, old_base: str, old_head: str, new_base: str) -> Replay:
    """The work `old_base..old_head` as it would stand on `new_base`. The commit is not pinned."""
    if old_base == new_base:
        return Replay(old_head, ())

    def merge(plain: PlainGit) -> Replay:
        # Three fresh commits make the old base the one merge base, whatever the real history.
        base, head, upstream = plain.trees
        root = git.commit_tree(base, (), "Old base")
        sides = {"new-base": upstream, "earlier-version": head}  # Conflict markers show these.
        for name, tree in sides.items():
            plain.run("update-ref", f"refs/{name}", git.commit_tree(tree, (root,), name))
        command = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", *sides)
        result = plain.git.attempt(*command, env=plain.env)
        if result.returncode not in (0, 1) or not result.stdout:
            raise git_failure(command, result.stderr)
        tree, *conflicts = filter(None, decode_source(result.stdout).split("\0"))
        return Replay(git.commit_tree(tree, (new_base,), "Replay"), tuple(conflicts))

    return _with_objects(git, (old_base, old_head, new_base), merge)


def _with_objects(git: Git, commits: Sequence[str], work: Callable[[PlainGit], _Result]) -> _Result:
    with plain_git(git, *commits) as plain:
        try:
            return work(plain)
        except Unavailable:
            if not git.answer("config", "--get-regexp", r"^remote\..*\.promisor$"):
                raise
        # Only the real repository knows where a partial clone fetches its missing blobs.
        for tree in plain.trees[1:]:
            git.run("diff-tree", "-r", "--shortstat", plain.trees[0], tree)
        return work(plain)


def _only(paths: Sequence[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def _changes(plain: PlainGit, pathspec: list[str]) -> tuple[list[FileChange], list[str]]:
    """Every entry, and a pathspec that keeps git from loading the files that are too large."""
    changes = _listed(plain, pathspec)
    large = [change for change in changes if change.content == "too-large"]
    # A pathspec would also exclude a folder that took the file's name, so such a file stays in.
    skipped = [change for change in large if not _is_also_folder(change, changes)]
    if not skipped:
        return changes, pathspec
    names = {path for change in skipped for path in (change.path, change.old_path)}
    pathspec = [*pathspec, *(f":(exclude,literal){name}" for name in sorted(names))]
    changes = [*skipped, *_listed(plain, pathspec)]
    return sorted(changes, key=lambda change: encode_source(change.path)), pathspec


def _is_also_folder(file: FileChange, changes: Sequence[FileChange]) -> bool:
    folders = (f"{file.path}/", f"{file.old_path}/")
    return any(c.path.startswith(folders) or c.old_path.startswith(folders) for c in changes)


def _listed(plain: PlainGit, pathspec: Sequence[str]) -> list[FileChange]:
    changes = parse_changes(plain.run(*_COMPARE, "--raw", "-z", *plain.trees, "--", *pathspec))
    blobs = {c.old_blob for c in changes if c.old_mode not in ("", SUBMODULE)}
    blobs |= {c.new_blob for c in changes if c.new_mode not in ("", SUBMODULE)}
    sizes = plain.git.sizes(blobs, plain.env)
    small = [blob for blob, size in sizes.items() if size in LFS_POINTER_SIZES]
    contents = zip(small, plain.git.read_blobs(small, plain.env), strict=True)
    pointers = {blob for blob, content in contents if is_lfs_pointer(content or b"")}
    changes = [
        c._replace(lfs=True) if (c.new_blob or c.old_blob) in pointers else c for c in changes
    ]
    return [sized(c, sizes.get(c.old_blob, 0), sizes.get(c.new_blob, 0)) for c in changes]
