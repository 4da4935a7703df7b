"""The reviews there are, and the record behind a pointer."""

from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.log.ledger import load
from rereview.actions.log.sources import source_of
from rereview.actions.log.summaries import refresh_summaries
from rereview.workspace.context import Workspace
from rereview.workspace.handoff.record_files import read_record
from rereview_core.canonical import sha256_hex
from rereview_core.errors import BadInput, NotFound
from rereview_core.lanes import ENDED_LANES, LANES
from rereview_core.names import split_package_name
from rereview_core.pointers import Pointer, is_non_resolvable_review_ref, parse_pointer
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.review.summary import Summary


def list_reviews(workspace: Workspace, *, check_records: bool = True) -> list[Summary]:
    """By lane, and the most recently touched first."""
    refresh_summaries(workspace)
    summaries = workspace.store.summaries()
    mirrored = list(source_of(workspace).summaries({s.name.lower() for s in summaries}))
    listed = {summary.name.lower() for summary in mirrored}
    summaries = [summary for summary in summaries if summary.name.lower() not in listed]
    if check_records:
        summaries = [_with_record_warnings(workspace, summary) for summary in summaries]
    summaries += mirrored
    return sorted(summaries, key=lambda s: (LANES.index(s.lane), -s.updated, s.name))


def change_mark(workspace: Workspace) -> int:
    """Differs from the last answer once there is something new to read."""
    return hash((workspace.store.position(), source_of(workspace).change_mark()))


def review_of_this_branch(workspace: Workspace) -> str | None:
    """The name of the review that was last worked on from the branch that is checked out."""
    if workspace.repository.git_dir is None:
        return None
    branch = _branch(workspace)
    if name := source_of(workspace).review_on_branch(branch):
        return name
    found = workspace.store.summaries(branch) if branch else []
    live = [summary for summary in found if summary.lane not in ENDED_LANES]
    return max(live, key=lambda summary: summary.updated).name if live else None


def last_on_this_branch(workspace: Workspace) -> Summary | None:
    """Under way or not. Times are whole seconds, and in a tie a canceled review gives way."""
    branch = _branch(workspace) if workspace.repository.git_dir else ""
    found = workspace.store.summaries(branch) if branch else []
    return max(found, key=lambda one: (one.updated, one.lane != "canceled"), default=None)


def _branch(workspace: Workspace) -> str:
    return (workspace.git.answer("symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/")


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
    review = _review_behind(workspace, pointer)
    if review.mirrored:
        cycles = source_of(workspace, review).cycles_behind(review, pointer)
    else:
        cycles = [
            c for c in review.cycles if c.pointer == str(pointer) or str(c.number) == pointer.cycle
        ]
    if not cycles:
        raise NotFound(
            "no-record",
            f"There is no {pointer.file_name}. `rereview show {review.name}` lists the pointers.",
        )
    return review, cycles


def _review_behind(workspace: Workspace, pointer: Pointer) -> Review:
    """A pointer may name a work package by its brief's file: `WP01-title`."""
    name = f"{pointer.mission}/{pointer.name}"
    package = f"{pointer.mission}/{pointer.name.split('-')[0]}"
    is_package = split_package_name(package) and not workspace.store.find(name)
    return load(workspace, package if is_package else name)


def _with_record_warnings(workspace: Workspace, summary: Summary) -> Summary:
    if split_package_name(summary.name):  # Perhaps one whose files are gone.
        return summary._replace(
            warnings=tuple(warnings_for(workspace, load(workspace, summary.name)))
        )
    for ref, written in summary.records:
        pointer = parse_pointer(ref)
        if pointer and sha256_hex(read_record(workspace.repository, pointer) or b"") != written:
            review = load(workspace, summary.name)
            return summary._replace(warnings=tuple(warnings_for(workspace, review)))
    return summary
