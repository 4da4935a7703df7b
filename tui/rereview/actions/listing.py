"""The reviews there are, and the record behind a pointer."""

from __future__ import annotations

from rereview.actions.ledger import load
from rereview.actions.warnings import warnings_for
from rereview.workspace.context import Workspace
from rereview.workspace.record_files import read_record
from rereview_core.canonical import sha256_hex
from rereview_core.errors import BadInput, NotFound
from rereview_core.lanes import ENDED_LANES, LANES
from rereview_core.model import Cycle
from rereview_core.pointers import is_non_resolvable_review_ref, parse_pointer
from rereview_core.review import Review
from rereview_core.summary import Summary


def list_reviews(workspace: Workspace, *, check_records: bool = True) -> list[Summary]:
    """By lane, and the most recently touched first."""
    summaries = workspace.store.summaries()
    if check_records:
        summaries = [_with_record_warnings(workspace, summary) for summary in summaries]
    return sorted(summaries, key=lambda s: (LANES.index(s.lane), -s.updated, s.name))


def review_of_this_branch(workspace: Workspace) -> str | None:
    """The name of the review that was last worked on from the branch that is checked out."""
    if workspace.repository.git_dir is None:
        return None
    ref = workspace.git.answer("symbolic-ref", "-q", "HEAD")
    found = workspace.store.summaries(ref.removeprefix("refs/heads/")) if ref else []
    live = [summary for summary in found if summary.lane not in ENDED_LANES]
    return max(live, key=lambda summary: summary.updated).name if live else None


def resolve_pointer(workspace: Workspace, ref: str) -> tuple[Review, list[Cycle]]:
    """The cycles written under a pointer: two, if two clones each gave out its number."""
    pointer = parse_pointer(ref)
    if pointer is None:
        what = (
            "a marker, which leads nowhere" if is_non_resolvable_review_ref(ref) else "no pointer"
        )
        raise BadInput(
            "bad-pointer",
            f"'{ref}' is {what}. A pointer is review-cycle://MISSION/NAME/review-cycle-N.md.",
        )
    review = load(workspace, f"{pointer.mission}/{pointer.name}")
    cycles = [
        c for c in review.cycles if c.pointer == str(pointer) or str(c.number) == pointer.cycle
    ]
    if not cycles:
        raise NotFound(
            "no-record",
            f"There is no {pointer.file_name}. `rereview show {review.name}` lists the pointers.",
        )
    return review, cycles


def _with_record_warnings(workspace: Workspace, summary: Summary) -> Summary:
    for ref, written in summary.records:
        pointer = parse_pointer(ref)
        if pointer and sha256_hex(read_record(workspace.repository, pointer) or b"") != written:
            review = load(workspace, summary.name)
            return summary._replace(warnings=tuple(warnings_for(workspace, review)))
    return summary
