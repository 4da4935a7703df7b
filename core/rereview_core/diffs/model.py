"""A whole diff. Files are indexed at once, and their lines parsed only when asked for."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from rereview_core.diffs.changes import FileChange
from rereview_core.diffs.hunks import Hunk, parse_hunks
from rereview_core.text import decode_source

# Lines of a file start with a sign, so no content can pass for these. The two blob ids decide
# the hunks, which spares us from reading quoted paths.
_SECTION = re.compile(
    rb"\nindex ([0-9a-f]+)\.\.([0-9a-f]+)[^\n]*(?:\n(Binary) |\n--- [^\n]*\n\+\+\+ [^\n]*(?=\n@))?"
)


class Match(NamedTuple):
    path: str
    line: int
    text: str


class Contents(Protocol):
    """The files behind a diff. Each call may be slow."""

    def blob(self, blob_id: str) -> bytes: ...

    def unchanged(self, path: str) -> FileChange:
        """An entry for a file of the new version. Raises NotFound if there is none."""

    def paths(self) -> list[str]:
        """Every file of the new version."""

    def search(self, query: str, limit: int) -> list[Match]:
        """Lines of the new version's text files; in any case, unless the query has a capital."""

    def hunks_between(self, old_blob: str, new_blob: str) -> list[Hunk]:
        """With no context."""


class Tally(NamedTuple):
    added: int
    removed: int


class Diff:
    """`changes` and the `patch` that git printed for them with `--full-index`."""

    def __init__(self, changes: Sequence[FileChange], patch: bytes, contents: Contents) -> None:
        self.contents = contents
        # By path: why a file starts folded.
        self.folded: Mapping[str, str] = {}
        # Reads the whole change's diff of one path, if this diff is only a part of that change.
        self.since_base: Callable[[str], Diff] | None = None
        self._patch = patch
        self._spans: dict[tuple[str, str], tuple[int, int]] = {}
        self._binary: set[tuple[str, str]] = set()
        self._index()
        self.files = tuple(self._classified(change) for change in changes)

    def file(self, path: str) -> FileChange | None:
        """The entry with this path, or else the one that was renamed from it."""
        by_path = (file for file in self.files if file.path == path)
        by_old_path = (file for file in self.files if file.old_path == path)
        return next(by_path, None) or next(by_old_path, None)

    def hunks(self, file: FileChange) -> list[Hunk]:
        return parse_hunks(self.text(file))

    def text(self, file: FileChange) -> str:
        """A file's hunks as git printed them."""
        spans = self._spans_of(file)
        return "".join(decode_source(self._patch[start + 1 : end]) for start, end in spans)

    def length(self, file: FileChange) -> int:
        """The number of lines in `text`."""
        return sum(self._patch.count(b"\n", start + 1, end) for start, end in self._spans_of(file))

    def tally(self, file: FileChange) -> Tally:
        """Counts a file's lines without parsing them."""
        spans = self._spans_of(file)
        signs = (b"\n+", b"\n-")
        return Tally(*(sum(self._patch.count(sign, *span) for span in spans) for sign in signs))

    def _index(self) -> None:
        position = 0
        while match := _SECTION.search(self._patch, position):
            old, new = (blob.decode() if blob.strip(b"0") else "" for blob in match.groups()[:2])
            position = self._patch.find(b"\ndiff --git ", match.end()) + 1 or len(self._patch)
            if match[3]:
                self._binary.add((old, new))
            elif self._patch.startswith(b"\n@", match.end()):
                self._spans[old, new] = (match.end(), position)

    def _spans_of(self, file: FileChange) -> list[tuple[int, int]]:
        return [self._spans[pair] for pair in _blob_pairs(file) if pair in self._spans]

    def _classified(self, file: FileChange) -> FileChange:
        if file.content != "text" or file.old_blob == file.new_blob:
            return file
        if not self._binary.isdisjoint(_blob_pairs(file)):
            return file._replace(content="binary")
        if file.old_blob and file.new_blob and not self._spans_of(file):
            return file._replace(content="whitespace")
        return file


def _blob_pairs(file: FileChange) -> tuple[tuple[str, str], ...]:
    if file.kind == "retyped":  # git prints a deletion and then a creation.
        return (file.old_blob, ""), ("", file.new_blob)
    return ((file.old_blob, file.new_blob),)
