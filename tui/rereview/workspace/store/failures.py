"""SQLite's errors, as causes and fixes."""

import re
import sqlite3
from pathlib import Path

from rereview_core.errors import Unavailable

PATIENCE_SECONDS = 60
# A write-ahead log needs file locks and a file that processes share as memory.
_NO_WAL = (
    sqlite3.SQLITE_IOERR_SHMMAP,
    sqlite3.SQLITE_IOERR_SHMLOCK,
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_RDLOCK,
    sqlite3.SQLITE_IOERR_UNLOCK,
    sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK,
    sqlite3.SQLITE_PROTOCOL,
)
_MOVE_IT = "Set REREVIEW_STORE to a folder on a local disk, and move the store's files there."


def summaries_damaged() -> Unavailable:
    return Unavailable(
        "store-damaged", "The table of summaries is damaged. Run `rereview doctor --repair`."
    )


def store_failure(path: Path, error: sqlite3.Error) -> Unavailable:
    exact = getattr(error, "sqlite_errorcode", 0)
    code = exact & 0xFF
    if exact in _NO_WAL:
        return Unavailable(
            "store-unsupported",
            f"The file system of {path} lacks the locks or shared memory that SQLite's write-ahead "
            f"log needs, as network drives and folders shared with a virtual machine often do "
            f"({error.sqlite_errorname}). {_MOVE_IT} Nothing was recorded.",
        )
    if exact in (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE):
        return Unavailable(
            "disk-full",
            f"Cannot make the shared memory beside {path}. Free some space if the disk has none. "
            f"Otherwise its file system cannot keep SQLite's write-ahead log. {_MOVE_IT} "
            "Nothing was recorded.",
        )
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return Unavailable(
            "disk-full",
            f"Cannot write {path} ({error}): the disk may be full. Free some space and try again. "
            "Nothing was recorded.",
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return Unavailable(
            "store-read-only",
            f"Cannot open {path} for writing ({error}). Make its folder writable, or point "
            "REREVIEW_STORE at a copy that is.",
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return Unavailable(
            "store-busy",
            f"Another program has held {path} for {PATIENCE_SECONDS} s. End it and try again. "
            f"If there is none, the file system may have no locks. {_MOVE_IT}",
        )
    if re.search(r"no such table: (reviews|signers)$", str(error)):
        return summaries_damaged()
    return Unavailable(
        "store-damaged",
        f"{path} is damaged ({error}). Run `rereview doctor`; restore it from a backup, or move it "
        "away and run `rereview sync`.",
    )
