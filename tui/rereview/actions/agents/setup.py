"""Teaching a repository's coding agents to use rereview, and undoing that."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.context import Workspace
from rereview.workspace.system.files import read_bytes, require_inside, write_atomically
from rereview_core.agents.setup import edited, with_block, with_hook, without_block, without_hook
from rereview_core.canonical import sha256_hex
from rereview_core.errors import Refused
from rereview_core.names import parse_person
from rereview_core.review.revisions import text_changes
from rereview_core.text import decode_document

INSTRUCTIONS = "AGENTS.md"
SHARED_SETTINGS, OWN_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"


class SetupChange(NamedTuple):
    """None stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def diff(self) -> list[str]:
        old, new = (decode_document(data or b"", self.path) for data in (self.before, self.after))
        return text_changes(old, new)


def plan_install(
    workspace: Workspace, settings: str | None = None, worker: str | None = None
) -> list[SetupChange]:
    """`settings` is the file to put the hook in, if one is wanted. Nothing is written yet."""
    changes = [_planned(workspace, INSTRUCTIONS, with_block)]
    if settings:
        name = None if worker is None else parse_person(worker, "worker")
        changes.append(_planned(workspace, settings, partial(with_hook, worker=name)))
    return [change for change in changes if change.before != change.after]


def plan_uninstall(workspace: Workspace) -> list[SetupChange]:
    removals = {
        INSTRUCTIONS: without_block,
        SHARED_SETTINGS: without_hook,
        OWN_SETTINGS: without_hook,
    }
    changes = (_undoing(workspace, path, remove) for path, remove in removals.items())
    return [change for change in changes if change.before != change.after]


def apply_changes(workspace: Workspace, changes: Sequence[SetupChange]) -> None:
    """Refuses if a file is no longer what the plan was made from."""
    for path, before, _ in changes:
        if _read(workspace, path) != before:
            raise Refused("overtaken", f"{path} has just changed. Run the command again.")
    for path, before, after in changes:
        file = _real(workspace, path)
        if after is None:
            file.unlink()
            if file.parent != workspace.root:
                with suppress(OSError):  # It holds other files.
                    file.parent.rmdir()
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


def _planned(workspace: Workspace, path: str, change: Callable[[str, str], str]) -> SetupChange:
    before = _read(workspace, path)
    return SetupChange(path, before, edited(before or b"", path, lambda text: change(text, path)))


def _original(workspace: Workspace, file: Path, now: bytes | None) -> bytes | None:
    """What the file held before we wrote to it, if nobody else has since; otherwise `now`."""
    kept = workspace.local_data("agent").get(str(file))
    if now is None or kept.get("written") != sha256_hex(now):
        return now
    return None if kept["before"] is None else bytes.fromhex(kept["before"])


def _undoing(workspace: Workspace, path: str, remove: Callable[[str, str], str]) -> SetupChange:
    """A file that nobody has edited since gets back its very bytes, layout and all."""
    _, now, after = _planned(workspace, path, remove)
    if now is None or after is None or after == now:
        return SetupChange(path, now, now)
    original = _original(workspace, _real(workspace, path), now)
    if original is not None and original != now:
        return SetupChange(path, now, edited(original, path, lambda text: remove(text, path)))
    return SetupChange(path, now, after if decode_document(after, path) else None)
