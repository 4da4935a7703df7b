"""Which of a package's rows count, and in what order, when writers raced or clocks disagreed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

from rereview_core.lanes import WORKER_LANES
from rereview_core.spec_kitty.rows import StatusRow


def replay(rows: Sequence[StatusRow]) -> Iterator[tuple[StatusRow, bool]]:
    """Each row in order, and whether it set the lane."""
    is_plain = all(a.at < b.at and a.to_lane == b.from_lane for a, b in pairwise(rows))
    if is_plain and all(row.from_lane != "approved" for row in rows[:1]):
        return zip(rows, repeat(True))
    return _arbitrated(rows)


def _arbitrated(rows: Sequence[StatusRow]) -> Iterator[tuple[StatusRow, bool]]:
    setter = None
    for row in _in_order(rows):
        applies = setter is None or _applies(row, setter, rows)
        yield row, applies
        if applies:
            setter = row


def _when(row: StatusRow) -> tuple[str, str]:
    return row.at, row.id


def _enters_approved(row: StatusRow) -> bool:
    return row.to_lane == "approved" != row.from_lane and not row.migrated


def _leaves_approved(row: StatusRow) -> bool:
    return row.from_lane == "approved" != row.to_lane and not row.migrated


def _in_order(rows: Sequence[StatusRow]) -> list[StatusRow]:
    """By time, except that a row which leaves `approved` waits for the approval it must follow."""
    timed = sorted(rows, key=_when)
    approvals = [row for row in timed if _enters_approved(row)]
    early = []
    for row in filter(_leaves_approved, timed):
        if before := [approval for approval in approvals if approval.at <= row.at]:
            approvals.remove(before[-1])
        else:
            early.append(row)
    waits_until = {}
    for row in early:
        if awaited := next((approval for approval in approvals if approval.at > row.at), None):
            approvals.remove(awaited)
            waits_until[row.id] = awaited.at
    moments = {row.at for row in timed if _enters_approved(row)}
    keys, floor = {}, ""
    for position, row in enumerate(timed):
        floor = max(floor, waits_until.get(row.id, ""))
        held = row.at < floor
        tied = row.from_lane == "approved" and not row.migrated and row.at in moments
        keys[row.id] = (max(row.at, floor), held + (held or tied), position)
    return sorted(timed, key=lambda row: keys[row.id])


def _rolls_back(row: StatusRow) -> bool:
    reviewed = row.from_lane == "in_review" or (
        row.from_lane == "for_review" and row.ref is not None
    )
    return reviewed and row.to_lane in WORKER_LANES


def _outranks(rollback: StatusRow, other: StatusRow, rows: Sequence[StatusRow]) -> bool:
    """A rollback beats whatever raced it; one that a migration made, only an unused approval."""
    if not rollback.migrated:
        return True
    rivals = other.to_lane == "approved" and other.from_lane == rollback.from_lane
    left = (r for r in rows if r.from_lane == "approved" and not r.migrated)
    return rivals and not any(_when(row) > _when(other) for row in left)


def _applies(row: StatusRow, setter: StatusRow, rows: Sequence[StatusRow]) -> bool:
    follows = row.forced or row.from_lane == setter.to_lane
    if _rolls_back(row):
        return follows or (setter.migrated and _rolls_back(setter)) or _outranks(row, setter, rows)
    beaten = _rolls_back(setter) and (row.migrated or _outranks(setter, row, rows))
    if beaten and row.at == setter.at:
        return False
    return follows or (setter.migrated and not row.migrated and not beaten)
