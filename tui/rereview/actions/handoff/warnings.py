"""Everything that is falling through for a review: in its log, and in its record files."""

from rereview.actions.log.sources import source_of
from rereview.workspace.context import Workspace
from rereview.workspace.handoff.record_files import read_record, write_record
from rereview_core.handoff.delivery import (
    RECORD_ADVICE,
    handoff_warnings,
    record_warning,
    standing_warnings,
)
from rereview_core.handoff.records import RecordFault, record_fault
from rereview_core.handoff.warnings import FallThrough
from rereview_core.pointers import Pointer, parse_pointer
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review


def warnings_for(workspace: Workspace, review: Review) -> list[FallThrough]:
    """Looking repairs nothing, so that the next handoff still tells the worker."""
    faults = faulty_records(workspace, review)
    found = [record_warning(review, cycle, fault, RECORD_ADVICE) for cycle, _, fault in faults]
    return found + _fitted(workspace, review, standing_warnings(review))


def warnings_for_worker(workspace: Workspace, review: Review) -> list[FallThrough]:
    """The warnings that head a handoff, which goes on to call `restore_records`."""
    found = []
    for cycle, _, fault in faulty_records(workspace, review):
        kept = "" if fault == "record-missing" else "; the changed file is kept beside it"
        advice = f"It is restored from the log, which this handoff is built from{kept}."
        found.append(record_warning(review, cycle, fault, advice))
    return found + _fitted(workspace, review, handoff_warnings(review))


def faulty_records(
    workspace: Workspace, review: Review
) -> list[tuple[Cycle, Pointer, RecordFault]]:
    """Of the records that we wrote. Another tool's are never ours to restore."""
    theirs = review.mirrored_ids
    return [
        (cycle, pointer, fault)
        for cycle in review.cycles
        if cycle.id not in theirs
        and (pointer := parse_pointer(cycle.pointer or ""))
        and (fault := record_fault(cycle.record, read_record(workspace.repository, pointer)))
    ]


def restore_records(workspace: Workspace, review: Review) -> None:
    for cycle, pointer, _ in faulty_records(workspace, review):
        write_record(workspace.repository, pointer, cycle.record)


def _fitted(workspace: Workspace, review: Review, found: list[FallThrough]) -> list[FallThrough]:
    return source_of(workspace, review).warnings(review, found) if review.mirrored else found
