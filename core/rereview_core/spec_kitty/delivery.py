"""What falls through for a work package, whose worker is served by Spec Kitty."""

from collections.abc import Callable, Iterable, Sequence

from rereview_core.handoff.drift.served import Served
from rereview_core.handoff.owed import cycle_name
from rereview_core.handoff.warnings import FallThrough
from rereview_core.lanes import ENDED_LANES
from rereview_core.review.model import Cycle
from rereview_core.review.state import Review
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.stamps import is_intact, stamp_in
from rereview_core.spec_kitty.traces import Trace, served_instead
from rereview_core.spec_kitty.writeback import describe, pending

# Spec Kitty hands out prompts without telling us, and its pointers are judged here.
_JUDGED_HERE = ("not-delivered", "no-pointer")


def applicable(warnings: Iterable[FallThrough]) -> list[FallThrough]:
    """Of the warnings that any review can have, those that hold for a work package."""
    return [warning for warning in warnings if warning.code not in _JUDGED_HERE]


def pending_warnings(review: Review) -> list[FallThrough]:
    return [
        FallThrough(
            "writeback-pending",
            review.name,
            f"Spec Kitty has not confirmed {describe(review, passage)}.",
            f"Run `rereview writeback {review.name}`.",
        )
        for passage in pending(review)
    ]


def package_gone(review: Review) -> FallThrough:
    cause = "Spec Kitty's files no longer have this package, so its lane is not known."
    advice = "What was stored of it still opens. Check out the branch that has its mission."
    return FallThrough("log-unreachable", review.name, cause, advice)


def feedback_warnings(
    review: Review, package: Package, trace: Callable[[StatusRow], Trace]
) -> list[FallThrough]:
    """For the last rejection, which Spec Kitty serves, and any earlier one whose text is lost."""
    rows = [step.row for step in package.unanswered] if review.lane not in ENDED_LANES else []
    warnings = []
    for row in rows:
        held = held_text(review, row)
        found = with_held(trace(row), held)
        if row is rows[-1] or not found.text:
            warnings += trace_warnings(package.name, package.rows, row, found, held)
    return warnings


def held_text(review: Review, row: StatusRow) -> str:
    """The feedback of a row as the review has it, which the files may no longer."""
    cycle = _cycle_of(review, row)
    return cycle.record if cycle else ""


def served_rounds(
    review: Review, package: Package, trace: Callable[[StatusRow], Trace]
) -> list[Served]:
    """By the same tests as the audit's."""
    rows = [step.row for step in package.steps if step.kind == "rejection"]
    cycles = {row: cycle for row in rows if (cycle := _cycle_of(review, row))}
    names = {(row.ref or "").strip(): cycle_name(review, cycle) for row, cycle in cycles.items()}
    served = []
    for row, cycle in cycles.items():
        earlier = (served_instead(row, package.rows) or "").strip()
        instead = earlier and names.get(earlier, earlier)
        served.append(Served(cycle, trace(row).status == "ok", instead))
    return served


def _cycle_of(review: Review, row: StatusRow) -> Cycle | None:
    event = next((e for e in review.events if e.mirrored and e.data.get("row") == row.id), None)
    ids = (event.id, event.data.get("of")) if event else ()
    return next((cycle for cycle in review.cycles if cycle.id in ids), None)


def with_held(found: Trace, held: str) -> Trace:
    lost = held and not found.from_file and held != found.text
    return found._replace(text=held, source="rereview's own log") if lost else found


def trace_warnings(
    name: str, rows: Sequence[StatusRow], row: StatusRow, found: Trace, held: str
) -> list[FallThrough]:
    if found.status == "ok":
        edited = not is_intact(found.text) if stamp_in(row.reason) else held not in ("", found.text)
        cause = f"the record {found.source} was edited after it was written."
        advice = "Check it against git. `rereview handoff` carries each finding that is open."
        return [FallThrough("record-edited", name, cause, advice)] if edited else []
    advice = "Ask the reviewer for the feedback, and reject again with it."
    if found.text:
        where = "" if found.source in found.cause else f" in {found.source}"
        advice = f"Its text can still be read{where}; `rereview handoff` carries it until approval."
    cause = f"{found.cause} (line {row.line} of the status log)."
    warnings = [FallThrough(found.status, name, cause, advice)]
    if earlier := served_instead(row, rows):
        cause = f"Spec Kitty serves the worker an earlier round's feedback instead, {earlier}."
        advice = "Give the worker a prompt from `rereview handoff`."
        warnings.append(FallThrough("stale-handoff", name, cause, advice))
    return warnings
