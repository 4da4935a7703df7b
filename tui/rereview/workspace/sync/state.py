"""What the store remembers of each remote: what it holds and is owed, and what was refused."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rereview.workspace.store.database import Store
from rereview_core.canonical import canonical_json
from rereview_core.errors import Unavailable
from rereview_core.json_codec import parse_json
from rereview_core.sync.attached import Attached
from rereview_core.sync.transfer import Refusal


class SyncProgress(NamedTuple):
    label: str = ""
    # The commit of the remote's log that everything here is true of.
    tip: str = ""
    # Every event up to this position in the store is held, and what it names is held or owed.
    position: int = 0
    # The user's answer for each private kind that was asked about.
    consent: Mapping[str, bool] = {}


class RemoteState:
    def __init__(self, store: Store, key: str) -> None:
        self._store, self._key = store, key

    def progress(self) -> SyncProgress:
        rows = self._store.query("SELECT state FROM remotes WHERE key = ?", (self._key,))
        try:
            return SyncProgress(**parse_json(rows[0][0])) if rows else SyncProgress()
        except (ValueError, TypeError):
            raise Unavailable(
                "store-damaged",
                "What the store remembers of a remote is damaged. Run `rereview doctor --repair`.",
            ) from None

    def update(self, **changes: object) -> None:
        before = self.progress()._asdict()
        if (after := before | changes) != before:
            row = (self._key, canonical_json(after))
            self._store.query_each("INSERT OR REPLACE INTO remotes VALUES (?, ?)", [row])

    def start_over(self) -> set[str]:
        """Forget what the remote has, and return what that was."""
        rows = self._store.query("SELECT item FROM held WHERE remote = ?", (self._key,))
        for table in ("held", "owed", "refused"):
            self._store.query(f"DELETE FROM {table} WHERE remote = ?", (self._key,))
        self.update(tip="", position=0)
        return {item for (item,) in rows}

    def holds(self, item: str) -> bool:
        asked = "SELECT 1 FROM held WHERE remote = ? AND item = ?"
        return bool(self._store.query(asked, (self._key, item)))

    def hold(self, items: Iterable[str]) -> None:
        rows = [(self._key, item) for item in items]
        self._store.query_each("INSERT OR IGNORE INTO held VALUES (?, ?)", rows)
        self._store.query_each("DELETE FROM owed WHERE remote = ? AND item = ?", rows)

    def owe(self, items: Iterable[tuple[Attached, bool]]) -> None:
        """Each comes with whether the event that names it is this clone's own.

        The first own event to name an item says what kind it is. Another clone cannot get it
        sent by calling it something harmless.
        """
        self._store.query_each(
            "INSERT INTO owed VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (remote, item) DO UPDATE"
            " SET kind = excluded.kind, rides_with = excluded.rides_with, own = 1"
            " WHERE excluded.own AND NOT own",
            [(self._key, *item, own) for item, own in items if not self.holds(item.name)],
        )

    def owed(self, blob_limit: int) -> list[Attached]:
        """What is ours to give: named by our own events, or received from another remote."""
        rows = self._store.query(
            "SELECT item, is_commit, kind, rides_with FROM owed WHERE remote = ?"
            " AND (own OR (SELECT arrived FROM incoming WHERE incoming.item = owed.item))"
            " AND (is_commit OR (SELECT length(data) FROM blobs WHERE hash = item) <= ?)",
            (self._key, blob_limit),
        )
        return [Attached(*row) for row in rows]

    def refused(self) -> list[tuple[str, Refusal]]:
        """Each comes with the git object that was refused."""
        asked = "SELECT object, refusal FROM refused WHERE remote = ? ORDER BY rowid"
        return [
            (at, Refusal(*parse_json(row))) for at, row in self._store.query(asked, (self._key,))
        ]

    def set_refused(self, refusals: Iterable[tuple[str, Refusal]]) -> None:
        self._store.query("DELETE FROM refused WHERE remote = ?", (self._key,))
        rows = [(self._key, r.item, source, canonical_json(r)) for source, r in refusals]
        self._store.query_each("INSERT OR IGNORE INTO refused VALUES (?, ?, ?, ?)", rows)


def remote_states(store: Store) -> list[RemoteState]:
    return [RemoteState(store, key) for (key,) in store.query("SELECT key FROM remotes")]


def was_kept_back(store: Store, commit: str) -> bool:
    """Whether a sync has sent, or tried to send, an event of ours without this commit."""
    return bool(store.query("SELECT 1 FROM owed WHERE item = ? AND own", (commit,)))


def standing_refusals(store: Store) -> list[tuple[str, Refusal]]:
    """Those whose true event has not come by another way, each with its remote's label."""
    rows = store.query(
        "SELECT state, refusal FROM refused JOIN remotes ON key = remote"
        " WHERE item NOT IN (SELECT id FROM events UNION ALL SELECT hash FROM blobs)"
        " ORDER BY refused.rowid"
    )
    return [(parse_json(state)["label"], Refusal(*parse_json(row))) for state, row in rows]
