"""The store as a database file: its soundness, making tables anew, erasing and copying."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.store.database import Store
from rereview.workspace.store.schema import LOG, TABLES
from rereview_core.canonical import sha256_hex
from rereview_core.errors import Unavailable


class EventRow(NamedTuple):
    id: str
    review: str
    body: bytes
    signature: bytes


def integrity_faults(store: Store) -> list[str]:
    """In SQLite's own words. Raises Unavailable unless it is damage that stops the check."""
    try:
        return [said for (said,) in store.query("PRAGMA integrity_check(5)") if said != "ok"]
    except Unavailable as error:
        if error.code != "store-damaged":
            raise
        return ["it cannot be read to its end"]


def missing_tables(store: Store) -> list[str]:
    present = {name for (name,) in store.query("SELECT name FROM sqlite_master")}
    return [table for table in TABLES if table not in present] if present else []


def event_rows(store: Store) -> list[EventRow]:
    """Read past every index, and whatever the types of the values have become."""
    columns = ", ".join(f"CAST(coalesce({column}, '') AS BLOB)" for column in EventRow._fields)
    return [
        EventRow(key.decode(errors="replace"), review.decode(errors="replace"), body, signature)
        for key, review, body, signature in store.query(f"SELECT {columns} FROM events NOT INDEXED")
    ]


def lost_events(store: Store) -> int:
    """How many events were stored once, and are no longer there."""
    rows = store.query(
        "SELECT seq - (SELECT count(*) FROM events NOT INDEXED) FROM sqlite_sequence"
        " WHERE name = 'events'"
    )
    return int(rows[0][0] or 0) if rows else 0


def blob_states(store: Store) -> Iterator[tuple[str, bool]]:
    """Each blob's name, and whether it is its hash. One blob is in memory at a time."""
    for row, name in store.query("SELECT rowid, hash FROM blobs NOT INDEXED"):
        asked = "SELECT CAST(coalesce(data, '') AS BLOB) FROM blobs WHERE rowid = ?"
        for (data,) in store.query(asked, (row,)):
            yield str(name), sha256_hex(data) == name


def summary_rows(store: Store) -> dict[str, tuple[object, ...]] | None:
    """By review id. None if the table is gone, or cannot be read."""
    try:
        rows = store.query("SELECT id, name, events, branch, summary FROM reviews NOT INDEXED")
    except Unavailable as error:
        if error.code != "store-damaged":
            raise
        return None
    return {row[0]: row for row in rows}


def put_summary_rows(store: Store, rows: Iterable[tuple[object, ...]]) -> None:
    store.query_each("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?, ?)", rows)


def lay_out_anew(store: Store, tables: Collection[str]) -> None:
    assert not LOG.keys() & tables
    with store.transaction():
        for table in tables:
            for statement in (f"DROP TABLE IF EXISTS {table}", *TABLES[table]):
                store.query(statement)


def abandon_pages(store: Store, tables: Collection[str]) -> None:
    """Give up tables whose pages are too damaged to be dropped, and build every index again."""
    assert not LOG.keys() & tables
    store.query("PRAGMA writable_schema = ON")
    try:
        with store.transaction():
            for name in (*tables, "events_by_review"):
                store.query("DELETE FROM sqlite_master WHERE ? IN (tbl_name, name)", (name,))
    finally:
        store.query("PRAGMA writable_schema = RESET")
    for statement in (*LOG["events"][1:], "REINDEX", "VACUUM"):
        store.query(statement)


def blobs_starting(store: Store, prefix: str) -> list[str]:
    return [
        name
        for (name,) in store.query("SELECT hash FROM blobs WHERE instr(hash, ?) = 1", (prefix,))
    ]


def erase_blob(store: Store, name: str) -> bool:
    """No remote brings it back. False if a reader kept old pages alive in the write-ahead log."""
    store.query("PRAGMA secure_delete = ON")
    with store.transaction():
        store.query("DELETE FROM blobs WHERE hash = ?", (name,))
        store.query("INSERT OR IGNORE INTO removed_blobs VALUES (?)", (name,))
    store.query("VACUUM")
    return not store.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]


def copy_store(store: Store, target: Path) -> None:
    """A copy of one moment, which others may go on writing during."""
    store.query("VACUUM INTO CAST(? AS TEXT)", (bytes(target),))  # A path need not be UTF-8.
    copy = Store(target.parent)
    copy.query("PRAGMA journal_mode = WAL")
    copy.close()
