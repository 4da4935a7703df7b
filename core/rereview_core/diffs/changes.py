"""One entry of a diff: which file changed, how, and what about it cannot be shown as lines."""

import re
from typing import Literal, NamedTuple

from rereview_core.errors import BadInput
from rereview_core.text import decode_source, visible_line

Kind = Literal["added", "deleted", "modified", "renamed", "retyped", "unchanged"]
Content = Literal["text", "binary", "too-large", "whitespace"]

MAX_FILE_BYTES = 8 << 20
SYMLINK, SUBMODULE, EXECUTABLE = "120000", "160000", "100755"
# From the shortest that can be written to the limit in Git LFS's specification.
LFS_POINTER_SIZES = range(120, 1024)

_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
_KINDS: dict[str, Kind] = {
    "A": "added",
    "D": "deleted",
    "M": "modified",
    "R": "renamed",
    "T": "retyped",
}
_TYPES = {SYMLINK: "symlink", SUBMODULE: "submodule"}
_LFS_POINTER = re.compile(
    rb"version https://(git-lfs|hawser)\.github\.com/spec/v1\r?\n(.*\n)*oid sha256:[0-9a-f]{64}\s"
)
_RECORD = re.compile(r":([0-7]{6}) ([0-7]{6}) ([0-9a-f]+) ([0-9a-f]+) ([ADMRT])([0-9]{0,3})")


class FileChange(NamedTuple):
    """A side that does not exist has an empty blob id and mode, and the other side's path."""

    path: str
    old_path: str
    old_blob: str
    new_blob: str
    old_mode: str
    new_mode: str
    kind: Kind
    # "whitespace": every changed line is hidden because whitespace is being ignored.
    content: Content = "text"
    old_size: int = 0
    new_size: int = 0
    # Its lines are a Git LFS pointer, which only names the real contents.
    lfs: bool = False

    @property
    def key(self) -> str:
        """Stays the same until the file changes again."""
        return f"{self.new_blob or 'deleted'}:{self.new_mode}:{self.path}"

    @property
    def unreviewed(self) -> str | None:
        """Why a reader of the diff has not seen the changed contents, if that is so."""
        if self.old_blob == self.new_blob:
            return None
        if SUBMODULE in (self.old_mode, self.new_mode):
            return "submodule"
        if self.lfs:
            return "Git LFS pointer"
        return {"binary": "binary", "too-large": "too large"}.get(self.content)

    @property
    def label(self) -> str:
        """Everything about the change that its lines do not show. Safe to display."""
        parts = (self._existence(), self._mode(), self._contents())
        return " · ".join(part for part in parts if part)

    def _existence(self) -> str:
        noun = _TYPES.get(self.new_mode or self.old_mode, "file")
        if (self.new_blob or self.old_blob) in _EMPTY_BLOBS:
            noun = f"empty {noun}"
        match self.kind:
            case "added":
                return f"new {noun}"
            case "deleted":
                return f"deleted {noun}"
            case "renamed":
                same = ", contents unchanged" if self.old_blob == self.new_blob else ""
                return f"renamed from {visible_line(self.old_path)}{same}"
            case "retyped":
                return f"{_TYPES.get(self.old_mode, 'file')} replaced by {noun}"
            case "unchanged":
                return "not changed"
        return noun if self.new_mode in _TYPES else ""

    def _mode(self) -> str:
        if self.kind == "retyped" or self.new_mode in ("", self.old_mode):
            return ""
        if not self.old_mode:
            return "executable" if self.new_mode == EXECUTABLE else ""
        now = "now" if self.new_mode == EXECUTABLE else "no longer"
        return f"mode {self.old_mode} → {self.new_mode} ({now} executable)"

    def _contents(self) -> str:
        if self.unreviewed == "submodule":
            commits = " → ".join(blob[:10] for blob in (self.old_blob, self.new_blob) if blob)
            return f"{commits} · contents not reviewed"
        if self.lfs and self.unreviewed:
            return f"{self.unreviewed} · contents not reviewed"
        if self.content == "whitespace":
            return "only whitespace changed (hidden)"
        if self.content == "text":
            return ""
        sides = ((self.old_blob, self.old_size), (self.new_blob, self.new_size))
        sizes = " → ".join(byte_size(size) for blob, size in dict(sides).items() if blob)
        reason = "binary" if self.content == "binary" else "too large"
        return f"{reason}, {sizes}" + (" · contents not reviewed" if self.unreviewed else "")


def is_lfs_pointer(content: bytes) -> bool:
    return bool(_LFS_POINTER.match(content))


def byte_size(size: int) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} B"


def parse_changes(raw: bytes) -> list[FileChange]:
    """Read the output of `git diff-tree --raw -z`. Paths there are never quoted."""
    fields = iter(decode_source(raw).split("\0")[:-1])
    changes = []
    for record in fields:
        match = _RECORD.fullmatch(record)
        old_path = next(fields, "")
        path = next(fields, "") if match and match[5] == "R" else old_path
        if not match or not old_path or not path:
            raise BadInput("bad-diff", f"git listed a change in an unknown form: {record[:120]!r}.")
        old_mode, new_mode, old_blob, new_blob = (
            field if field.strip("0") else "" for field in match.groups()[:4]
        )
        kind = _KINDS[match[5]]
        changes.append(FileChange(path, old_path, old_blob, new_blob, old_mode, new_mode, kind))
    return changes
