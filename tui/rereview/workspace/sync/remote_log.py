"""The log that a remote keeps: a line of commits, each holding only what one sync added.

A commit's tree has the files `ID.event` and `HASH.blob`. Its first parent is the commit before
it, and its other parents are the pinned commits that it carries. So one ref moves everything
at once, and git itself works out what the other side lacks.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from rereview.workspace.git.command import OWN_EMAIL, Git, output_of
from rereview.workspace.sync.remotes import LOG_REF
from rereview.workspace.system.files import MIB
from rereview_core.errors import Unavailable
from rereview_core.sync.attached import Unpublished

MAX_BLOB_BYTES = 64 * MIB
_MAX_LISTING_BYTES = 256 * MIB
_MAX_PARENTS = 64
_ENTRY = re.compile(rb"100644 ([0-9a-f]{64})\.(event|blob)")


class Filed(NamedTuple):
    """An event's id or a blob's hash, and the git object that is filed under it."""

    name: str
    object: str


class News(NamedTuple):
    tip: str = ""
    # False if the log no longer leads back to where it was last read. Then all of it is here.
    continues: bool = True
    events: Sequence[Filed] = ()
    blobs: Sequence[Filed] = ()
    commits: Sequence[str] = ()


class _Object(NamedTuple):
    id: str
    kind: bytes
    # None if it is past the limit.
    data: bytes | None


class Objects:
    """Reads objects one at a time from one git process, and never holds one that is too large."""

    def __init__(self, questions: IO[bytes], answers: IO[bytes]) -> None:
        self._questions, self._answers = questions, answers

    def read(self, name: str, limit: int) -> bytes | None:
        """A file's content; None if it is larger than `limit`."""
        return self._get(name, limit).data

    def is_commit(self, name: str) -> bool:
        return self._ask("info", name)[1:2] == [b"commit"]

    def news(self, ref: str, known: str) -> News:
        """What the log at `ref` has gained since its commit `known`, oldest first."""
        tip = commit = self._get(ref, 0).id
        files: dict[bytes, list[Filed]] = {b"event": [], b"blob": []}
        carried: list[str] = []
        while commit and commit != known:
            header = self._listing(commit, b"commit").partition(b"\n\n")[0]
            tree, *parents = map(bytes.decode, re.findall(rb"(?m)^(?:tree|parent) (\w+)$", header))
            for kind, filed in _entries(self._listing(tree, b"tree"), len(tree) // 2):
                files[kind].append(filed)
            carried += parents[1:]
            commit = parents[0] if parents else ""
        return News(tip, commit == known, files[b"event"][::-1], files[b"blob"][::-1], carried)

    def _listing(self, name: str, kind: bytes) -> bytes:
        found = self._get(name, _MAX_LISTING_BYTES)
        if found.kind != kind or found.data is None:
            raise _not_a_log(name)
        return found.data

    def _get(self, name: str, limit: int) -> _Object:
        header = self._ask("info", name)
        if len(header) != 3:
            raise _not_a_log(name)
        if int(header[2]) > limit:
            return _Object(header[0].decode(), header[1], None)
        self._ask("contents", header[0].decode())
        return _Object(header[0].decode(), header[1], self._answers.read(int(header[2]) + 1)[:-1])

    def _ask(self, command: str, name: str) -> list[bytes]:
        with suppress(BrokenPipeError):  # Git has died, and the empty answer tells of it.
            self._questions.write(f"{command} {name}\n".encode())
            self._questions.flush()
        return self._answers.readline().split()


@contextmanager
def reading_objects(git: Git) -> Iterator[Objects]:
    with git.start("cat-file", "--batch-command", piped_input=True) as process:
        assert process.stdin and process.stdout
        yield Objects(process.stdin, process.stdout)


def _entries(tree: bytes, id_size: int) -> Iterator[tuple[bytes, Filed]]:
    """Files of other names are passed over: a later release may add some."""
    start = 0
    while (end := tree.find(b"\0", start)) >= 0:
        if entry := _ENTRY.fullmatch(tree, start, end):
            yield entry[2], Filed(entry[1].decode(), tree[end + 1 : end + 1 + id_size].hex())
        start = end + 1 + id_size


def _not_a_log(name: str) -> Unavailable:
    return Unavailable(
        "bad-remote-log",
        f"The remote's {LOG_REF} cannot be read as a log, at {name[:12]}. Delete it with "
        f"`git push REMOTE :{LOG_REF}`, and sync again from a clone that has the reviews.",
    )


def extend_log(
    git: Git, ref: str, tip: str, files: Iterable[tuple[str, bytes]], commits: Sequence[str]
) -> str:
    """Commit `files` and `commits` after `tip`, point the local `ref` there, and return its id."""
    asked = ("fast-import", "--quiet", "--force", "--done", "--date-format=now")
    with git.start(*asked, piped_input=True) as process:
        assert process.stdin
        with suppress(BrokenPipeError):  # Git has died, and says why below.
            process.stdin.writelines(_import_stream(ref, tip, files, commits))
        return output_of(process).decode().strip()


def _import_stream(
    ref: str, tip: str, files: Iterable[tuple[str, bytes]], commits: Sequence[str]
) -> Iterator[bytes]:
    start = f"commit {ref}\nmark :1\ncommitter rereview <{OWN_EMAIL}> now\ndata 5\nSync\n"
    # A new log begins with an empty commit, so that a first parent is never a pinned one.
    yield (f"reset {ref}\nfrom {tip}\n" if tip else start).encode()
    for at in range(0, len(commits) or 1, _MAX_PARENTS):
        merges = "".join(f"merge {commit}\n" for commit in commits[at : at + _MAX_PARENTS])
        yield f"{start}{merges}deleteall\n".encode()
    for name, data in files:
        yield b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data)
    yield b"\nget-mark :1\ndone\n"


def unpublished_history(
    git: Git, commits: Sequence[str], published: Sequence[str]
) -> list[Unpublished]:
    """What `commits` hold beyond the `published` ones and the remote branches, parents first."""
    lines = (*commits, *(f"^{commit}" for commit in published))
    asked = "".join(f"{line}\n" for line in lines).encode()
    start = ("rev-list", "--ignore-missing", "--stdin")
    shown = ("--topo-order", "--reverse", "--no-commit-header", "--format=%ce%x00%H %P")
    rows = git.text(*start, *shown, "--not", "--remotes", stdin=asked)
    if not rows:
        return []
    kept = ("--not", "--remotes", "--branches", "--tags", "HEAD", "--")
    loose = set(git.text(*start, *kept, stdin=asked).split())
    history = []
    for row in filter(None, rows.split("\n")):
        committer, _, ids = row.rpartition("\0")
        commit, *parents = ids.split()
        is_ours = committer == OWN_EMAIL
        # Ours without a parent is the empty base of a repository that had no commit.
        if parents or not is_ours:
            history.append(Unpublished(commit, tuple(parents), is_ours, commit not in loose))
    return history
