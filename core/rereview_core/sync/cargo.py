"""The commits and blobs that events name, and which of them need consent to travel."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from rereview_core.events import FORMAT, Event
from rereview_core.review import Review
from rereview_core.text import counted, listed

UNCOMMITTED = "uncommitted"
# Each kind that is withheld until the user says yes, with its name for one and for several.
PRIVATE_KINDS = {
    UNCOMMITTED: ("snapshot of uncommitted work", "snapshots of uncommitted work"),
    "output": ("command output or report", "command outputs or reports"),
    "prompt": ("prompt", "prompts"),
    "journal": ("journal", "journals"),
}
_BLOB_KINDS = {"version": "journal", "handoff": "prompt"}


class Item(NamedTuple):
    name: str
    is_commit: bool
    # A key of PRIVATE_KINDS. Empty for a commit that only git can tell about, and for a rider.
    kind: str = ""
    # The commit that this blob is the diff of. It goes when that goes.
    rides_with: str = ""


def commits_named(event: Event) -> list[str]:
    if event.format != FORMAT:
        return []
    data = event.data
    named = list(data["commits"]) if isinstance(data.get("commits"), list) else []
    if event.kind == "opened":
        named.append(data["base"])
    elif event.kind == "version":
        named += [data["work"]["base"], data["work"]["head"]]
    elif event.kind == "assessment":
        named += [piece.get(key) for piece in data["evidence"] for key in ("commit", "since")]
    commits = (
        c for c in named if isinstance(c, str) and re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", c)
    )
    return list(dict.fromkeys(commits))


def items_named(event: Event, review_of: Callable[[str], Review]) -> Iterator[Item]:
    """`review_of` takes an id, and is only called for a receipt."""
    work = event.data["work"] if (event.kind, event.format) == ("version", FORMAT) else None
    snapshot = work["head"] if work and work["source"] != "commit" else None
    for commit in commits_named(event):
        yield Item(commit, True, UNCOMMITTED if commit == snapshot else "")
    head = _head_judged(event, review_of(event.review)) if event.kind == "receipt" else ""
    for blob in event.blobs:
        if head and blob == event.data.get("diff"):
            yield Item(blob, False, rides_with=head)
        else:
            yield Item(blob, False, _BLOB_KINDS.get(event.kind, "output"))


def _head_judged(receipt: Event, review: Review) -> str:
    verdict = next((v for v in review.verdicts if v.id == receipt.data.get("verdict")), None)
    return verdict.version.work.head if verdict and verdict.version else ""


def needs_trust(event: Event) -> bool:
    """Whether the event counts for less in a clone that does not trust its signer."""
    return event.kind in ("assessment", "amendment", "verdict")


def describe_private(counts: Mapping[str, int]) -> str:
    """`1 snapshot of uncommitted work and 2 prompts`."""
    return listed(counted(counts[k], *nouns) for k, nouns in PRIVATE_KINDS.items() if k in counts)
