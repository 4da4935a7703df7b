"""The board's lines for work packages. Records are read only where a finding may be open."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from rereview.actions.log.ledger import stored_fold
from rereview.actions.spec_kitty.packages import bring_up_to_date, missions, package_warnings
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.mission import LOG, Mission
from rereview_core.lanes import ENDED_LANES, REVIEWER_LANES
from rereview_core.review.summary import Summary, summarise
from rereview_core.spec_kitty.packages import PASSED_LANES, Package, quick_summary


def package_summaries(workspace: Workspace, stored: Collection[str]) -> Iterator[Summary]:
    for mission in missions(workspace):
        yield from _mission_summaries(workspace, mission, stored)


def package_on_branch(workspace: Workspace, branch: str) -> str | None:
    """Of the packages that share a lane's branch, the one that moved last."""
    if not branch.startswith("kitty/mission-"):
        return None
    live = [
        quick_summary(mission.package(package, titled=False))
        for mission in missions(workspace)
        if branch.startswith(f"kitty/mission-{mission.name}-")
        for package in mission.package_ids
        if mission.lane_branch(package) == branch
    ]
    live = [summary for summary in live if summary.lane not in ENDED_LANES]
    return max(live, key=lambda summary: summary.updated).name if live else None


def logs_mark(workspace: Workspace) -> int:
    """Changes when a status log on disk does."""
    root, stamps = workspace.repository.kitty_root, []
    if root is None:
        return 0
    for folder in ("kitty-specs/*", ".worktrees/*-coord/kitty-specs/*"):
        for log in root.glob(f"{folder}/{LOG}"):
            with suppress(OSError):  # Gone since it was listed, which changes the mark too.
                stat = log.stat()
                stamps.append((str(log), stat.st_size, stat.st_mtime_ns))
    return hash(frozenset(stamps))


def _mission_summaries(
    workspace: Workspace, mission: Mission, stored: Collection[str]
) -> list[Summary]:
    lines = (_summary(workspace, mission, mission.package(p), stored) for p in mission.package_ids)
    summaries = [summary for summary in lines if summary]
    if not summaries and mission.problems(mission.name):
        summaries = [
            Summary(mission.name, "(this mission cannot be read)", "blocked", flag="unknown")
        ]
    # A bad line is said once for its mission; an unknown lane, for each package that has one.
    for index, summary in enumerate(summaries):
        problems = mission.problems(summary.name)
        own = tuple(warning for warning in summary.warnings if warning not in problems)
        tells = index == 0 or mission.found_log is None
        summaries[index] = summary._replace(warnings=(*own, *(problems if tells else ())))
    return summaries


def _summary(
    workspace: Workspace, mission: Mission, package: Package, stored: Collection[str]
) -> Summary | None:
    is_stored = package.name.lower() in stored
    if not is_stored and not package.unanswered:
        summary = quick_summary(package)
        is_live = summary.lane not in (*PASSED_LANES, *ENDED_LANES)
        return summary._replace(branch=mission.lane_branch(package.id)) if is_live else summary
    folding = stored_fold(workspace, package.name)
    review = folding.review
    if review.events and not review.mirrored:
        return None  # One of our own reviews had the name first.
    bring_up_to_date(workspace, folding, mission, package, code=False)
    summary = summarise(review)
    if review.latest_version is None:
        waiting = len(review.findings) if review.lane in REVIEWER_LANES else 0
        summary = summary._replace(undecided=waiting, worker=quick_summary(package).worker)
    return summary._replace(
        flag=summary.flag if package.lane else "unknown",
        warnings=tuple(package_warnings(review, (mission, package), summary.warnings)),
        records=(),
    )
