"""Reading a `.sdd/` folder. Nothing here writes, locks or creates anything."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rereview.workspace.system.files import MIB, read_bytes
from rereview_core.errors import BadInput, NotFound
from rereview_core.receipts import layout
from rereview_core.receipts.checks import ReceiptFiles
from rereview_core.receipts.spine import MAX_ROW_BYTES
from rereview_core.receipts.spine_audit import SpineAudit
from rereview_core.receipts.tags import TagKey

MAX_RECEIPT_BYTES = 16 * MIB
MAX_RECORD_BYTES = 256 * MIB

_AUDIT_KEY_VARIABLE = "BERNSTEIN_AUDIT_KEY_PATH"
_READ_ATTEMPTS = 20


def require_workdir(workdir: Path) -> Path:
    if not workdir.is_dir():
        raise NotFound("no-folder", f"There is no folder '{workdir}'. Check --workdir.")
    return workdir


def audit_key_path() -> Path:
    """Where Bernstein keeps the key of its HMAC tags."""
    if named := os.environ.get(_AUDIT_KEY_VARIABLE):
        return Path(named).expanduser()
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(state) / "bernstein/audit.key"


def audit_key() -> TagKey | None:
    path = audit_key_path()
    if not path.exists():
        return None
    if not (master := read_bytes(path).strip()):
        raise BadInput("bad-key", f"The audit key {path} is empty. Restore it, or remove the file.")
    return TagKey(master, str(path), named=bool(os.environ.get(_AUDIT_KEY_VARIABLE)))


def review_evidence(workdir: Path, pr_url: str, expected_head: str = "") -> ReceiptFiles:
    stem = layout.receipt_stem(pr_url)

    def paths() -> Iterator[str]:
        folder = workdir / layout.REVIEW_RECEIPTS
        for name in os.listdir(folder) if folder.is_dir() else ():
            if (path := f"{layout.REVIEW_RECEIPTS}/{name}").startswith(stem):
                yield path
                yield layout.record_path(layout.pass_of(path))

    return _evidence(workdir, layout.REVIEW_SPINE, stem, paths, expected_head)


def autofix_evidence(workdir: Path, finding_hash: str, expected_head: str = "") -> ReceiptFiles:
    path = layout.autofix_path(finding_hash)
    return _evidence(workdir, layout.AUTOFIX_SPINE, path, lambda: [path], expected_head)


def _evidence(
    workdir: Path, spine: str, about: str, paths: Callable[[], Iterable[str]], expected_head: str
) -> ReceiptFiles:
    """Read in the opposite order to an emit's writes, and again if one ended meanwhile."""
    folder, key = require_workdir(workdir) / spine, audit_key()
    for _ in range(_READ_ATTEMPTS):
        head = read_stored(folder / layout.HEAD)
        files = {
            path: data for path in paths() if (data := read_stored(workdir / path)) is not None
        }
        audit = SpineAudit(spine_lines(folder / layout.ROWS), head, about, key, expected_head)
        if head == read_stored(folder / layout.HEAD):
            break
    return ReceiptFiles(files, audit)


def read_stored(path: Path) -> bytes | None:
    """None unless it is a regular file: a pipe in a bundle must not hang its reader."""
    limit = MAX_RECORD_BYTES if path.parent.name == layout.RECORDS else MAX_RECEIPT_BYTES
    return read_bytes(path, limit) if path.is_file() else None


def spine_lines(path: Path) -> Iterator[bytes]:
    if path.is_file():
        with open(path, "rb", buffering=MIB // 4) as file:
            while line := file.readline(MAX_ROW_BYTES):
                yield line
