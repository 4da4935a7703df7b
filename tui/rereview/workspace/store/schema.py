"""The store's tables, each with the statements that make it."""

STORE_FORMAT = 1

# The truth. Nothing can make these again.
LOG = {
    "events": (
        # AUTOINCREMENT remembers how many events were ever stored, so that a lost one shows.
        "CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,"
        " review TEXT NOT NULL, body BLOB NOT NULL, signature BLOB NOT NULL)",
        "CREATE INDEX events_by_review ON events (review)",
    ),
    "blobs": ("CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL)",),
    "removed_blobs": ("CREATE TABLE removed_blobs (hash TEXT PRIMARY KEY)",),
    # Whoever could write here directly is trusted here, even if their key is lost since.
    "local_signers": ("CREATE TABLE local_signers (key TEXT PRIMARY KEY)",),
    # The blobs and commits that other clones named, and whether they came too.
    "incoming": (
        "CREATE TABLE incoming (item TEXT PRIMARY KEY, arrived INTEGER NOT NULL) WITHOUT ROWID",
    ),
}
# `doctor --repair` makes these again from the log.
DERIVED = {
    "reviews": (
        "CREATE TABLE reviews (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE,"
        " events INTEGER NOT NULL, branch BLOB, summary BLOB NOT NULL)",
        "CREATE INDEX reviews_by_branch ON reviews (branch)",
    ),
    # The signers of events that came by sync, and whether the summaries took them as trusted.
    "signers": (
        "CREATE TABLE signers (key TEXT PRIMARY KEY, judge BLOB, trusted INTEGER NOT NULL)",
    ),
}
# A sync makes these again from the remote. An item is an event, a blob or a commit.
OF_REMOTES = {
    "remotes": ("CREATE TABLE remotes (key TEXT PRIMARY KEY, state BLOB NOT NULL)",),
    # The items that a remote's log has.
    "held": (
        "CREATE TABLE held (remote TEXT, item TEXT, PRIMARY KEY (remote, item)) WITHOUT ROWID",
    ),
    # The blobs and commits that events name, and that a remote's log has not.
    "owed": (
        "CREATE TABLE owed (remote TEXT, item TEXT, is_commit INTEGER NOT NULL, kind TEXT NOT NULL,"
        " rides_with TEXT NOT NULL, own INTEGER NOT NULL, PRIMARY KEY (remote, item))"
        " WITHOUT ROWID",
    ),
    # What a remote's log has that counts for nothing.
    "refused": (
        "CREATE TABLE refused (remote TEXT, item TEXT, object TEXT NOT NULL, refusal BLOB NOT NULL,"
        " PRIMARY KEY (remote, item, object))",
    ),
}
TABLES: dict[str, tuple[str, ...]] = {**LOG, **DERIVED, **OF_REMOTES}
