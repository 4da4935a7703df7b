"""The files of a version, for a reader who looks beyond its diff."""

from rereview.workspace.git.command import Git, git_failure
from rereview.workspace.git.plain import plain_git
from rereview_core.diffs.changes import MAX_FILE_BYTES, SUBMODULE, FileChange
from rereview_core.diffs.hunks import Hunk, parse_hunks
from rereview_core.diffs.model import Match
from rereview_core.errors import NotFound
from rereview_core.text import decode_source

_BINARY_SAMPLE = 8000  # Git calls a file binary if it finds a NUL this near the start.
_MATCH_BYTES = 1_000


def sized(change: FileChange, old: int, new: int) -> FileChange:
    too_large = max(old, new) > MAX_FILE_BYTES
    return change._replace(old_size=old, new_size=new, content="too-large" if too_large else "text")


class TreeContents:
    def __init__(self, git: Git, tree: str) -> None:
        self._git = git
        self._tree = tree

    def blob(self, blob_id: str) -> bytes:
        return self._git.run("cat-file", "blob", blob_id)

    def unchanged(self, path: str) -> FileChange:
        listing = self._git.text("ls-tree", "--full-tree", "--long", "-z", self._tree, "--", path)
        facts, _, found = listing.removesuffix("\0").partition("\t")
        if found != path or facts.split()[1] == "tree":
            raise NotFound("no-file", f"This version has no file '{path}'.")
        mode, _, blob, size_field = facts.split()
        size = 0 if mode == SUBMODULE else int(size_field)
        file = sized(FileChange(path, path, blob, blob, mode, mode, "unchanged"), size, size)
        if size and file.content == "text" and b"\0" in self.blob(blob)[:_BINARY_SAMPLE]:
            return file._replace(content="binary")
        return file

    def paths(self) -> list[str]:
        return self._git.files(self._tree)

    def search(self, query: str, limit: int) -> list[Match]:
        # Only in a UTF-8 locale does git know the two cases of a letter outside ASCII.
        case = ["--ignore-case"] if query == query.lower() else []
        asked = ("grep", "-I", "-n", "-z", "--fixed-strings", *case, "-e", query, self._tree)
        found: list[Match] = []
        with (
            plain_git(self._git, self._tree) as plain,
            plain.git.start(*asked, env={**plain.env, "LC_ALL": "C.UTF-8"}) as grep,
        ):
            assert grep.stdout and grep.stderr
            record = b""
            for piece in grep.stdout:
                record += piece
                if record.count(b"\0") < 2:  # The path holds a line break.
                    continue
                name, number, text = record.removesuffix(b"\n").split(b"\0", 2)
                path = decode_source(name).removeprefix(f"{self._tree}:")
                found.append(Match(path, int(number), decode_source(text[:_MATCH_BYTES])))
                record = b""
                if len(found) == limit:
                    grep.kill()
                    return found
            complaint = grep.stderr.read()
            if grep.wait() not in (0, 1):
                raise git_failure(asked, complaint)
        return found

    def hunks_between(self, old_blob: str, new_blob: str) -> list[Hunk]:
        with plain_git(self._git, self._tree) as plain:
            patch = plain.run("diff", "--text", "--unified=0", old_blob, new_blob, "--")
        _, mark, hunks = decode_source(patch).partition("\n@@")
        return parse_hunks(f"@@{hunks}") if mark else []
