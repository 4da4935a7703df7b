"""The commits and blobs that other clones' events have named, and which of them have come."""

from collections.abc import Iterable

from rereview.workspace.store.database import Store


def note_incoming(store: Store, named: Iterable[str], arrived: Iterable[str]) -> None:
    store.query_each("INSERT OR IGNORE INTO incoming VALUES (?, 0)", [(item,) for item in named])
    store.query_each("INSERT OR REPLACE INTO incoming VALUES (?, 1)", [(item,) for item in arrived])


def named_elsewhere(store: Store, item: str) -> bool:
    return bool(store.query("SELECT 1 FROM incoming WHERE item = ?", (item,)))


def has_come(store: Store, item: str) -> bool:
    """True if some remote has brought the item."""
    return bool(store.query("SELECT 1 FROM incoming WHERE item = ? AND arrived", (item,)))


def never_came(store: Store, item: str) -> bool:
    """True if another clone's event named the item, and no remote has brought it."""
    return bool(store.query("SELECT 1 FROM incoming WHERE item = ? AND NOT arrived", (item,)))
