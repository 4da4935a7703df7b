"""Edits to a repository's files: planned first, then written together, and undone to the byte."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_bytes, require_inside, write_atomically
from rereview_core.agents.setup import edited
from rereview_core.canonical import sha256_hex
from rereview_core.errors import Refused
from rereview_core.review.revisions import text_changes
from rereview_core.text import decode_document


class SetupChange(NamedTuple):
    """None stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def diff(self) -> list[str]:
        old, new = (decode_document(data or b"", self.path) for data in (self.before, self.after))
        return text_changes(old, new)


class PlannedFiles:
    """The files as they will be. Two names of one file, as by a link, share their edits."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._changes: dict[Path, SetupChange] = {}

    @property
    def changes(self) -> list[SetupChange]:
        return [change for change in self._changes.values() if change.before != change.after]

    def exists(self, path: str) -> bool:
        return (self._workspace.root / path).exists()

    def mentions_us(self, path: str) -> bool:
        """What is wrong with a file that does not is no reason to refuse an uninstall."""
        root = self._workspace.root.resolve()
        file = root / path
        inside = file.is_file() and file.resolve().is_relative_to(root)
        # Without its zero bytes, UTF-16 spells the word as UTF-8 does.
        return inside and b"rereview" in read_bytes(file).replace(b"\0", b"")

    def first_of(self, paths: Sequence[str]) -> str:
        """The first that exists, or else the last."""
        return next(filter(self.exists, paths), paths[-1])

    def text(self, path: str) -> str:
        return decode_document(self._planned(path).after or b"", path)

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        planned = self._planned(path)
        self._plan(planned._replace(after=edited(planned.after or b"", path, change)))

    def write(self, path: str, text: str) -> None:
        self.edit(path, lambda _: text)

    def undo(self, path: str, remove: Callable[[str], str]) -> None:
        """A file that nobody has edited since gets back its very bytes, layout and all."""
        if not self.mentions_us(path):
            return
        planned = self._planned(path)
        now = planned.after or b""
        if edited(now, path, remove) == now:
            return
        original = _original(self._workspace, _real(self._workspace, path), now)
        after = edited(now if original is None else original, path, remove)
        # A file of the user's own may have been empty.
        keep = after == original or decode_document(after, path)
        self._plan(planned._replace(after=after if keep else None))

    def _planned(self, path: str) -> SetupChange:
        if known := self._changes.get(_real(self._workspace, path)):
            return known
        now = _read(self._workspace, path)
        return SetupChange(path, now, now)

    def _plan(self, change: SetupChange) -> None:
        self._changes[_real(self._workspace, change.path)] = change


def apply_changes(workspace: Workspace, changes: Sequence[SetupChange]) -> None:
    """Refuses if a file is no longer what the plan was made from."""
    for path, before, _ in changes:
        if _read(workspace, path) != before:
            raise Refused("overtaken", f"{path} has just changed. Run the command again.")
    for path, before, after in changes:
        file = _real(workspace, path)
        if after is None:
            file.unlink()
            with suppress(OSError):  # It holds other files.
                for folder in Path(path).parents[:-1]:
                    (workspace.root / folder).rmdir()
            continue
        write_atomically(file, after, 0o666 if before is None else file.stat().st_mode & 0o777)
        original = _original(workspace, file, before)
        kept = {
            "written": sha256_hex(after),
            "before": None if original is None else original.hex(),
        }
        workspace.local_data("agent").put(str(file), kept)


def _real(workspace: Workspace, path: str) -> Path:
    """A link stays a link: AGENTS.md is often one, to CLAUDE.md."""
    return require_inside(workspace.root, workspace.root / path).resolve()


def _read(workspace: Workspace, path: str) -> bytes | None:
    return read_bytes(_real(workspace, path)) if (workspace.root / path).exists() else None


def _original(workspace: Workspace, file: Path, now: bytes | None) -> bytes | None:
    """What the file held before we wrote to it, if nobody else has since; otherwise `now`."""
    kept = workspace.local_data("agent").get(str(file))
    if now is None or kept.get("written") != sha256_hex(now):
        return now
    return None if kept["before"] is None else bytes.fromhex(kept["before"])
