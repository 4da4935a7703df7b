"""A work package: its rows, read as the steps of a review."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rereview_core.lanes import WORKER_LANES
from rereview_core.pointers import latest_pointer
from rereview_core.review.summary import Summary
from rereview_core.spec_kitty.reducer import replay
from rereview_core.spec_kitty.rows import GENESIS, StatusRow

PASSED_LANES = ("approved", "done")
Kind = Literal["submission", "rejection", "approval", "override", "move"]


class PackageStep(NamedTuple):
    kind: Kind
    row: StatusRow
    # The lanes before and after. They are the same for a rejection that lost a race.
    lanes: tuple[str, str]


class Package(NamedTuple):
    mission: str
    id: str
    title: str
    # In the file's order.
    rows: Sequence[StatusRow]
    steps: Sequence[PackageStep]
    # None if the log cannot be reached.
    lane: str | None

    @property
    def name(self) -> str:
        return f"{self.mission}/{self.id}"

    @property
    def unanswered(self) -> list[PackageStep]:
        """The rejections since it was last approved."""
        found: list[PackageStep] = []
        for step in self.steps:
            if step.kind == "rejection":
                found.append(step)
            elif step.lanes[1] in PASSED_LANES:
                found = []
        return found


def read_package(
    mission: str, package: str, title: str, rows: Sequence[StatusRow] | None
) -> Package:
    """`rows` is None if the log cannot be reached."""
    if rows is None:
        return Package(mission, package, title, (), (), None)
    lane, steps = "planned", []
    for row, applies in replay(rows):
        after = row.to_lane if applies else lane
        if _is_round(row, rows) and after not in PASSED_LANES:
            steps.append(PackageStep("rejection", row, (lane, after)))
        elif after != lane:
            steps.append(PackageStep(_kind(row, lane), row, (lane, after)))
        lane = after
    return Package(mission, package, title, rows, steps, lane)


def quick_summary(package: Package) -> Summary:
    """The board's line for a package with no open finding, without reading any record."""
    rounds = [step for step in package.steps if step.kind in ("rejection", "approval")]
    passes = [step.kind for step in package.steps if step.kind in ("approval", "override")]
    overridden = package.lane in PASSED_LANES and passes[-1] == "override"
    workers = [step.row.actor for step in package.steps if step.kind == "submission"]
    return Summary(
        package.name,
        package.title,
        package.lane or "blocked",
        worker=workers[-1] if workers else None,
        rounds=len(rounds),
        flag="unknown" if package.lane is None else "override" if overridden else "",
        updated=package.steps[-1].row.time if package.steps else 0,
    )


def _is_round(row: StatusRow, rows: Sequence[StatusRow]) -> bool:
    if not row.is_rejection:
        # More feedback for work that is back in `planned` already.
        planned = row.to_lane == "planned" and row.from_lane != GENESIS
        return planned and latest_pointer([row.ref]) is not None
    # A migration may have made a second row for a rejection that had one.
    return not row.migrated or all(row.reference != other.ref for other in rows)


def _kind(row: StatusRow, lane: str) -> Kind:
    if row.to_lane == "for_review" and lane in (*WORKER_LANES, "blocked", *PASSED_LANES):
        return "submission"
    if row.to_lane not in PASSED_LANES or lane in PASSED_LANES:
        return "move"
    return "override" if row.forced and not row.verdict else "approval"
