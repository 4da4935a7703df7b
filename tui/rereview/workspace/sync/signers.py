"""Who signed the events that came by sync."""

from collections.abc import Iterable
from typing import NamedTuple

from rereview.workspace.store.database import Store
from rereview_core.canonical import canonical_json
from rereview_core.json_codec import parse_json


class SeenSigner(NamedTuple):
    """Whoever signed an event that came by sync."""

    key: str
    # The name under which they closed, amended or judged something; None if they never did.
    judge: str | None
    # What the summaries of their reviews took them to be.
    trusted: bool


def known_signers(store: Store) -> list[SeenSigner]:
    rows = store.query("SELECT key, judge, trusted FROM signers ORDER BY key")
    return [
        SeenSigner(key, parse_json(judge) if judge else None, bool(t)) for key, judge, t in rows
    ]


def put_signers(store: Store, signers: Iterable[SeenSigner]) -> None:
    rows = [(s.key, canonical_json(s.judge) if s.judge else None, s.trusted) for s in signers]
    store.query_each(
        "INSERT INTO signers VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE"
        " SET judge = coalesce(judge, excluded.judge), trusted = excluded.trusted",
        rows,
    )
