"""Following a rejection to its feedback, as Spec Kitty would, and then wherever else it may be.

Lost text may be in an invalid record, the row's review result or reason, a record of that review
that no row points to, or our own store.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from rereview_core.pointers import SCHEME, latest_pointer
from rereview_core.spec_kitty.documents import read_record
from rereview_core.spec_kitty.rows import StatusRow, seconds_of

Status = Literal["ok", "no-pointer", "record-missing", "record-unreadable"]

_REVIEWED_AT = re.compile(rb"^reviewed_at: *['\"]?([0-9][0-9T:.+Z -]*)", re.MULTILINE)
_TAKEN_UP_AGAIN = "Re-implementing after review feedback"
_IN_ROW = "the row's "
_STOCK_REASON = re.compile(
    r"(?:backward rewind: \w+ -> \w+|Force move to \w+|move-task: \w+ -> \w+):? *"
)


class Fetched(NamedTuple):
    """What is where a reference leads."""

    place: str
    data: bytes | None = None
    # Why it could not be read, completing "The record ...".
    fault: str = ""
    # It was found, but not where Spec Kitty looks.
    astray: bool = False


Fetch = Callable[[str], Fetched]


class Trace(NamedTuple):
    status: Status
    # What is wrong, as a clause.
    cause: str
    # The feedback, if it can be found at all, and where it was.
    text: str = ""
    source: str = ""

    @property
    def from_file(self) -> bool:
        return bool(self.text) and not self.source.startswith(_IN_ROW)


def trace(row: StatusRow, fetch: Fetch, rows: Sequence[StatusRow] = ()) -> Trace:
    """`rows` are all of its package's."""
    if pointer := latest_pointer([row.ref]):
        found = _follow(pointer.strip(), fetch)
    else:
        has = f"only the marker '{row.ref}'" if (row.ref or "").strip() else "no pointer"
        found = Trace("no-pointer", f"the rejection has {has}, which leads to no feedback")
    if found.text:
        return found
    text, source = _salvage(row, fetch, rows)
    return found._replace(text=text, source=source)


def with_stray_record(
    found: Trace, row: StatusRow, rows: Sequence[StatusRow], pointers: Iterable[str], fetch: Fetch
) -> Trace:
    """Add a record that was written during this very review, but that no row points to."""
    handed_in = (other.time for other in rows if other.to_lane == "for_review")
    since = max((time for time in handed_in if time <= row.time), default=row.time)
    taken = {ref for other in rows for ref in (other.ref, other.reference)}
    for stray in (fetch(pointer) for pointer in pointers if pointer not in taken):
        written = _REVIEWED_AT.search(stray.data or b"")
        if written and since <= seconds_of(written[1].decode().strip()) <= row.time:
            said = dict.fromkeys((read_record(stray.data or b"").body, found.text))
            return found._replace(text="\n\n".join(filter(None, said)), source=stray.place)
    return found


def served_instead(row: StatusRow, rows: Sequence[StatusRow]) -> str | None:
    """For a rejection with no pointer, the earlier one that Spec Kitty gives the worker."""
    if latest_pointer([row.ref]):
        return None
    earlier = latest_pointer(r.ref for r in rows if r.line < row.line and r.at <= row.at)
    return None if earlier == row.reference else earlier


def _follow(ref: str, fetch: Fetch) -> Trace:
    found = fetch(ref)
    if found.fault:
        return Trace("record-unreadable", f"the record {found.place} {found.fault}")
    if found.data is None:
        return Trace("record-missing", f"the record {ref} is missing")
    body, fault = read_record(found.data)
    if found.astray:
        cause = f"the record {ref} is not where Spec Kitty looks for it"
        return Trace("record-missing", cause, body, found.place)
    # The older kinds of reference lead to plain files, which need no front matter.
    if fault and (ref.startswith(SCHEME) or not body):
        return Trace("record-unreadable", f"the record {found.place} {fault}", body, found.place)
    return Trace("ok", "", body, found.place)


def _is_workers_own(row: StatusRow, rows: Sequence[StatusRow]) -> bool:
    """Whether the worker made this move itself, to take the work up again or to put it down."""
    if row.verdict:
        return False
    if row.reason.strip() == _TAKEN_UP_AGAIN:
        return True
    before = [other for other in rows if other.line < row.line and not other.migrated]
    if row.to_lane == "in_progress":
        hand_ins = [other.actor for other in before if other.to_lane == "for_review"]
        claims = [other.actor for other in before if other.to_lane == "in_review"]
        return row.actor in hand_ins[-1:] and row.actor not in claims[-1:]
    # Older releases had the reviewer, too, work in `in_progress`, but there by way of `for_review`.
    return any(
        last.from_lane in ("planned", "claimed")
        and last.to_lane != "for_review"
        and last.actor == row.actor
        for last in before[-1:]
    )


def _salvage(row: StatusRow, fetch: Fetch, rows: Sequence[StatusRow]) -> tuple[str, str]:
    reference = latest_pointer([row.reference])
    if reference and reference != row.ref and (found := _follow(reference, fetch)).text:
        return found.text, found.source
    words = {
        "review result": reference or "",
        "review_ref": row.ref or "",
        "reason": "" if _is_workers_own(row, rows) else row.reason,
    }
    for source, said in words.items():
        text = _STOCK_REASON.sub("", said).strip()
        if " " in text and not text.startswith(("/", SCHEME)):
            return text, _IN_ROW + source
    return "", ""
