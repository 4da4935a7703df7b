"""Adding a receipt to a `.sdd/` folder, beside Bernstein and other copies of ourselves.

Under Bernstein's lock: the row, then the receipt, then the head. Wherever a crash falls, the
earlier receipts verify, and the next append drops the row that was never acknowledged.

A spine whose end does not fit its head is refused, since appending would hide the cut. A folder
that has Bernstein's identity key is signed with that. Its `.sdd/audit/` is not written.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from rereview.workspace.receipts.reading import (
    audit_key,
    audit_key_path,
    read_stored,
    require_workdir,
    spine_lines,
)
from rereview.workspace.system.files import (
    DRAFTS,
    ignore_folder,
    require_inside,
    write_atomically,
    write_failure,
)
from rereview.workspace.system.posix import file_lock
from rereview.workspace.trust.keys import key_path, load_or_create_key, new_key_notice, state_home
from rereview_core.canonical import Json, canonical_json
from rereview_core.errors import Mismatch
from rereview_core.log.signing import SigningKey
from rereview_core.receipts import layout
from rereview_core.receipts.bindings import digest, path_of
from rereview_core.receipts.checks import names
from rereview_core.receipts.envelope import Receipt, sign_receipt
from rereview_core.receipts.public_keys import to_pem
from rereview_core.receipts.spine import (
    MAX_ROW_BYTES,
    Head,
    SpineLine,
    SpineRow,
    anchoring_row,
    head_bytes,
    read_head,
    row_bytes,
)
from rereview_core.receipts.spine_audit import SpineAudit
from rereview_core.receipts.tags import TagKey

# Holds the last two hundred rows or so, and at least two of the longest.
_TAIL_BYTES = 4 * MAX_ROW_BYTES
_RECEIPTS = {
    layout.REVIEW_SPINE: layout.REVIEW_RECEIPTS,
    layout.AUTOFIX_SPINE: layout.AUTOFIX_RECEIPTS,
}


def ensure_audit_key() -> TagKey:
    """Bernstein's key, made as Bernstein would make it. Of racing makers, one wins."""
    while (key := audit_key()) is None:
        fresh = os.urandom(32).hex().encode()
        write_atomically(audit_key_path().resolve(), fresh, 0o600, replace=False)
    return key


def folder_signer(workdir: Path, notify: Callable[[str], None] = lambda _: None) -> SigningKey:
    """The key that Bernstein made in this folder, so its signer stays; else this install's."""
    own = workdir / layout.PRIVATE_KEY
    path = own if own.is_file() else key_path(state_home())
    if not path.exists() and (workdir / layout.PUBLIC_KEY).exists():
        notify(new_key_notice(path, str(workdir / ".sdd")))
    return load_or_create_key(path)


def append_receipt(
    workdir: Path, spine: str, binding_at: Callable[[int], Json], now: int, signer: SigningKey
) -> Receipt:
    """Raises Mismatch rather than append to a spine that was cut, which would hide the cut."""
    tag_key = ensure_audit_key()
    folder = _prepare(workdir, spine, path_of(binding_at(now)), signer)
    with file_lock(folder / layout.LOCK):
        try:
            with open(folder / layout.ROWS, "a+b") as rows:
                head, new_key = _settle(workdir, folder, rows, tag_key)
                binding = _unanchored(binding_at, now, _tail(rows))
                row = anchoring_row(binding, head.head_hash, new_key=new_key)
                rows.write(row_bytes(row, tag_key))
                rows.flush()
                os.fsync(rows.fileno())
        except OSError as error:
            raise write_failure(folder / layout.ROWS, error) from None
        receipt = sign_receipt(binding, signer, row["entry_hash"])
        write_atomically(workdir / path_of(binding), receipt.as_bytes())
        write_atomically(folder / layout.HEAD, head_bytes(head.rows + 1, receipt.anchor, tag_key))
    return receipt


def _prepare(workdir: Path, spine: str, receipt: str, signer: SigningKey) -> Path:
    sdd = require_workdir(workdir) / ".sdd"
    for path in (f"{spine}/{layout.ROWS}", f"{spine}/{layout.LOCK}", receipt, layout.PUBLIC_KEY):
        require_inside(workdir, workdir / path)
    if not any(sdd.glob("[!.]*")):  # New, or left empty by a crash.
        ignore_folder(sdd)
    if not (workdir / layout.PUBLIC_KEY).exists():
        write_atomically(workdir / layout.PUBLIC_KEY, to_pem(signer.public).encode(), replace=False)
    return workdir / spine


def _unanchored(binding_at: Callable[[int], Json], timestamp: int, tail: bytes) -> Json:
    """Bernstein refuses a binding that is anchored twice, so a repeat takes the next second."""
    while digest(canonical_json(binding := binding_at(timestamp))).encode() in tail:
        timestamp += 1
    return binding


def _settle(workdir: Path, folder: Path, rows: BinaryIO, key: TagKey) -> tuple[Head, bool]:
    """The head to build on, and whether the tags so far are another key's.

    Reads only the end of the file, unless the last append did not finish.
    """
    stored, tail = read_stored(folder / layout.HEAD), _tail(rows)
    try:
        head, last = read_head(stored or b""), SpineLine(_last_line(tail))
        ours = last.tag_holds(key)
        intact = tail.endswith(b"\n") and last.hash_holds() and ours == head.tag_holds(key)
        if intact and last.entry.decode() == head.head_hash:
            return head, not ours
    except ValueError:
        pass  # New, interrupted or damaged: the whole walk below tells which.
    return _recover(workdir, folder, rows, key)


def _recover(workdir: Path, folder: Path, rows: BinaryIO, key: TagKey) -> tuple[Head, bool]:
    stored = read_stored(folder / layout.HEAD)
    audit = SpineAudit(spine_lines(folder / layout.ROWS), stored, "", key)
    # With no head and at most one row, the very first append was interrupted, or is to come.
    if stored is None and audit.count <= 1:
        audit = SpineAudit(spine_lines(folder / layout.ROWS), head_bytes(0, "", None))
    for check in (audit.integrity(), audit.tags()):
        if check.outcome == "failed" and check.code != "other-tag-key":
            raise Mismatch(
                check.code,
                f"The spine in {folder} does not verify: {check.reason}. Nothing was added. "
                "Restore it from a copy, or move the folder away to start a new spine.",
            )
    receipts = workdir / _RECEIPTS[folder.relative_to(workdir).as_posix()]
    for draft in (*folder.glob(DRAFTS), *receipts.glob(DRAFTS)):  # Only this lock's holder has any.
        draft.unlink()
    if audit.torn:
        _drop_last_line(rows)
    kept = audit.rows
    if kept and audit.is_unacknowledged(kept[-1]) and _lacks_receipt(workdir, kept[-1]):
        _drop_last_line(rows)
        kept = kept[:-1]
    if (tail := _tail(rows)) and not tail.endswith(b"\n"):
        rows.write(b"\n")
    head = Head(len(kept), kept[-1].entry_hash if kept else "", "")
    if stored is None:
        write_atomically(folder / layout.HEAD, head_bytes(0, "", key))
    return head, bool(kept) and not SpineLine(_last_line(tail)).tag_holds(key)


def _lacks_receipt(workdir: Path, row: SpineRow) -> bool:
    folder, _, _ = row.artifact_path.rpartition("/")
    is_receipt = folder in _RECEIPTS.values()
    return is_receipt and not names(read_stored(workdir / row.artifact_path), row)


def _tail(rows: BinaryIO) -> bytes:
    rows.seek(max(0, rows.seek(0, os.SEEK_END) - _TAIL_BYTES))
    return rows.read()


def _last_line(tail: bytes) -> bytes:
    """The last line that is not blank, with all that follows it."""
    return tail[tail.rstrip().rfind(b"\n") + 1 :]


def _drop_last_line(rows: BinaryIO) -> None:
    rows.truncate(rows.seek(0, os.SEEK_END) - len(_last_line(_tail(rows))))
