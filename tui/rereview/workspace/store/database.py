"""The SQLite store: the event log, its blobs, and a table of summaries derived from it."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from rereview.workspace.store.failures import PATIENCE_SECONDS, store_failure, summaries_damaged
from rereview.workspace.store.schema import STORE_FORMAT, TABLES
from rereview.workspace.system.files import ignore_folder
from rereview_core.canonical import canonical_json, sha256_hex
from rereview_core.errors import Unavailable
from rereview_core.json_codec import parse_json
from rereview_core.log.events import Event, altered, read_event
from rereview_core.review.summary import Summary, read_summary

_WAL_BYTES = 4 << 20
_SETTINGS = (
    "synchronous = FULL",
    # On macOS a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
    # See `_checkpoint`.
    "wal_autocheckpoint = 0",
    f"journal_size_limit = {_WAL_BYTES}",
)
_EVENT_ROWS = "SELECT id, CAST(body AS BLOB), CAST(signature AS BLOB) FROM events WHERE"
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
)


class Listing(NamedTuple):
    id: str
    name: str
    events: int


class _Link:
    """Closes a connection as soon as its thread ends or its store is dropped.

    A connection refers to itself, so it would wait for a garbage collection that may never come.
    Only closing empties the WAL, which would then grow with every command.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()


class Store:
    """Each thread gets a connection of its own. Nothing is made on disk until the first write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "store.sqlite"
        self._local = threading.local()
        # By stored row. An action reads its review once more when it holds the lock.
        self._last_read: dict[tuple[str, bytes, bytes], Event] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One writer at a time; all of it is stored, or none. Transactions may nest."""
        with self._translated():
            connection = self._connection(create=True)
            assert connection is not None
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
            self._checkpoint(connection)

    def _checkpoint(self, connection: sqlite3.Connection) -> None:
        """Copy a large WAL into the store, while no one else can write.

        SQLite's own checkpoints run beside writers. Through 3.51.2 one can then miss that a writer
        has restarted the WAL, and lose that writer's transaction.
        """
        # The transaction is safe in the WAL whatever happens here, and the next one tries again.
        with suppress(OSError, sqlite3.OperationalError):
            if _wal_of(self.path).stat().st_size <= _WAL_BYTES:
                return
            with closing(sqlite3.connect(self.path, timeout=0, isolation_level=None)) as guard:
                _configure(guard)
                guard.execute("BEGIN IMMEDIATE")
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every query inside sees the same moment, and no writer has to wait."""
        self.query("BEGIN")
        try:
            yield
        finally:
            if (connection := self._open_connection()) and connection.in_transaction:
                self.query("ROLLBACK")

    def query(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        with self._translated():
            try:
                connection = self._connection(create=False)
            except sqlite3.OperationalError as error:
                if not _can_read_as_it_lies(self.path, error):
                    raise
                # Not kept, so that the next query sees what others have written since.
                address = f"{self.path.absolute().as_uri()}?immutable=1"
                with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as frozen:
                    return _execute(frozen, statement, values) if self._format(frozen) else []
            return _execute(connection, statement, values) if connection else []

    def query_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._local.link.connection.executemany(statement, rows)

    def close(self) -> None:
        """Close this thread's connection."""
        self._local.link = None

    def position(self) -> int:
        """Grows with every event, so that a reader can tell when to look again."""
        rows = self.query("SELECT max(seq) FROM events")
        return int(rows[0][0] or 0) if rows else 0

    def events(self, review_id: str) -> list[Event]:
        """A review's events, each checked against its hash."""
        known = self._last_read
        rows = self.query(f"{_EVENT_ROWS} review = ?", (review_id,))
        self._last_read = read = {row: known.get(row) or _checked_event(*row) for row in rows}
        return list(read.values())

    def events_since(self, position: int) -> list[Event]:
        """Those stored after `position`, of any review, in the order of storing."""
        return self._events("seq > ? ORDER BY seq", position)

    def openings(self) -> list[Event]:
        """The first event of every review."""
        return self._events("id IN (SELECT DISTINCT review FROM events)")

    def reviews_mentioning(self, text: str) -> list[str]:
        asked = "SELECT DISTINCT review FROM events WHERE instr(body, ?)"
        return [review_id for (review_id,) in self.query(asked, (text.encode(),))]

    def has_event(self, event_id: str) -> bool:
        return bool(self.query("SELECT 1 FROM events WHERE id = ?", (event_id,)))

    def _events(self, condition: str, *values: object) -> list[Event]:
        return [_checked_event(*row) for row in self.query(f"{_EVENT_ROWS} {condition}", values)]

    def append(self, event: Event) -> None:
        self.query(
            "INSERT INTO events (id, review, body, signature) VALUES (?, ?, ?, ?)",
            (event.id, event.review, event.body, event.signature),
        )

    def add_local_signer(self, key: str) -> None:
        self.query("INSERT OR IGNORE INTO local_signers VALUES (?)", (key,))

    def local_signers(self) -> set[str]:
        return {key for (key,) in self.query("SELECT key FROM local_signers")}

    def put_blob(self, data: bytes) -> str:
        name = sha256_hex(data)
        with self.transaction():
            self.query("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (name, data))
        return name

    def blob(self, name: str) -> bytes | None:
        """None if it was withheld or removed."""
        rows = self.query("SELECT CAST(data AS BLOB) FROM blobs WHERE hash = ?", (name,))
        if rows and sha256_hex(rows[0][0]) != name:
            raise altered(name, "is a blob that does not match its hash")
        return bytes(rows[0][0]) if rows else None

    def removed_blobs(self) -> set[str]:
        return {name for (name,) in self.query("SELECT hash FROM removed_blobs")}

    def listings(self) -> dict[str, Listing]:
        """By review id."""
        return {row[0]: Listing(*row) for row in self.query("SELECT id, name, events FROM reviews")}

    def name_of(self, review_id: str) -> str | None:
        rows = self.query("SELECT name FROM reviews WHERE id = ?", (review_id,))
        return str(rows[0][0]) if rows else None

    def find(self, name: str) -> Listing | None:
        rows = self.query("SELECT id, name, events FROM reviews WHERE name = ?", (name,))
        return Listing(*rows[0]) if rows else None

    def names(self) -> list[str]:
        return [name for (name,) in self.query("SELECT name FROM reviews ORDER BY name")]

    def summaries(self, branch: str | None = None) -> list[Summary]:
        if branch is None:
            rows = self.query("SELECT summary FROM reviews")
        else:
            asked = "SELECT summary FROM reviews WHERE branch = ?"
            rows = self.query(asked, (canonical_json(branch),))
        try:
            return [*map(read_summary, parse_json(b"[%s]" % b",".join(row for (row,) in rows)))]
        except (ValueError, TypeError, KeyError):
            raise summaries_damaged() from None

    def put_summary(self, review_id: str, events: int, summary: Summary) -> None:
        self.drop_summary(review_id)
        self.query(
            "INSERT INTO reviews VALUES (?, ?, ?, ?, ?)", summary_row(review_id, events, summary)
        )

    def drop_summary(self, review_id: str) -> None:
        self.query("DELETE FROM reviews WHERE id = ?", (review_id,))

    def _open_connection(self) -> sqlite3.Connection | None:
        link: _Link | None = getattr(self._local, "link", None)
        return link.connection if link else None

    def _connection(self, *, create: bool) -> sqlite3.Connection | None:
        if connection := self._open_connection():
            return connection
        if not create and not self.path.exists():
            return None
        if not self.folder.exists():
            ignore_folder(self.folder)
        # Whichever thread drops the store closes the connections of all.
        connection = sqlite3.connect(
            self.path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        with ExitStack() as unless_usable:
            unless_usable.callback(connection.close)
            found = self._format(connection)
            if not found and not create:
                return None
            _configure(connection)
            if not found:
                _lay_out(connection)
            unless_usable.pop_all()
        self._local.link = _Link(connection)
        return connection

    def _format(self, connection: sqlite3.Connection) -> int:
        """0 for a file that has no tables yet."""
        if (found := _format_of(connection)) > STORE_FORMAT:
            raise Unavailable(
                "store-too-new",
                f"{self.path} has format {found}, from a newer rereview; this one reads format "
                f"{STORE_FORMAT}. Upgrade rereview. The store was not touched.",
            )
        return found

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise store_failure(self.path, error) from None


def _checked_event(event_id: str, body: bytes, signature: bytes) -> Event:
    if sha256_hex(body) != event_id:
        raise altered(event_id, "does not match its hash")
    return read_event(body, signature)


def summary_row(review_id: str, events: int, summary: Summary) -> tuple[object, ...]:
    # As JSON, because SQLite takes no text that is not UTF-8, and a branch's name may be such.
    branch, data = canonical_json(summary.branch), canonical_json(summary._asdict())
    return review_id, summary.name, events, branch, data


def _execute(
    connection: sqlite3.Connection, statement: str, values: Sequence[object] = ()
) -> list[Any]:
    try:
        return connection.execute(statement, values).fetchall()
    except UnicodeDecodeError:
        # SQLite's complaint quoted the damaged bytes, which Python then failed to decode.
        raise sqlite3.DatabaseError("malformed database schema") from None


def _configure(connection: sqlite3.Connection) -> None:
    for setting in _SETTINGS:
        _execute(connection, f"PRAGMA {setting}")


def _wal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _can_read_as_it_lies(path: Path, error: sqlite3.Error) -> bool:
    """On a read-only or full disk SQLite cannot make its shared memory, which only a WAL needs."""
    wal = _wal_of(path)
    return error.sqlite_errorcode & 0xFF in _UNWRITABLE and not (
        wal.exists() and wal.stat().st_size
    )


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _lay_out(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # This one statement does not wait for a rival's lock by itself.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.execute("BEGIN IMMEDIATE")
    if not _format_of(connection):
        for statement in chain(*TABLES.values(), [f"PRAGMA user_version = {STORE_FORMAT}"]):
            connection.execute(statement)
    connection.execute("COMMIT")
