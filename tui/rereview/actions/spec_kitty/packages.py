"""Spec Kitty's work packages as reviews. Only a project that has some imports this."""

from collections.abc import Iterator, Sequence

from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.mission import Mission
from rereview.workspace.spec_kitty.project import Project
from rereview.workspace.spec_kitty.versions import Versions, same_work
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.drafts import NewFinding
from rereview_core.log.fold import Fold
from rereview_core.log.mirrored import split_package_name
from rereview_core.review.gate import Gate, judge_gate, standing_approval
from rereview_core.review.model import Submission, Version
from rereview_core.review.state import Review
from rereview_core.spec_kitty import delivery
from rereview_core.spec_kitty.documents import BriefFile
from rereview_core.spec_kitty.gate import signed_only
from rereview_core.spec_kitty.mirror import Outset, catch_up, last_known_lane
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.spec_kitty.traces import Trace


class _Sources:
    def __init__(self, workspace: Workspace, mission: Mission, versions: Versions | None) -> None:
        self._workspace, self._mission, self._versions = workspace, mission, versions

    def trace(self, row: StatusRow) -> Trace:
        return self._mission.trace(row)

    def work(self, row: StatusRow) -> Submission | None:
        return self._versions.work(row) if self._versions else None

    def anchored(self, version: Version | None, remarks: Sequence[NewFinding]) -> list[NewFinding]:
        from rereview.actions.review.findings import anchor_where_possible  # It imports the ledger.

        return anchor_where_possible(self._workspace, version, remarks)


def missions(workspace: Workspace) -> Iterator[Mission]:
    if root := workspace.repository.kitty_root:
        project = Project(workspace.repository, root)
        yield from (Mission(project, name) for name in project.missions)


def locate(workspace: Workspace, name: str) -> tuple[Mission, Package] | None:
    """The package of this name as the files have it now, in whatever letter case."""
    root, named = workspace.repository.kitty_root, split_package_name(name)
    if root is None or named is None:
        return None
    project = Project(workspace.repository, root)
    alike = [known for known in project.missions if known.lower() == named[0].lower()]
    if not alike:
        return None
    mission = Mission(project, named[0] if named[0] in alike else alike[0])
    return (mission, mission.package(named[1])) if named[1] in mission.package_ids else None


def package_names(workspace: Workspace) -> list[str]:
    """Those that have a brief. No log is read."""
    return [f"{m.name}/{package}" for m in missions(workspace) for package in sorted(m.brief_names)]


def read_into(workspace: Workspace, folding: Fold, name: str) -> None:
    """Add to a review, which may be empty so far, what its package's files say."""
    if found := locate(workspace, name):
        bring_up_to_date(workspace, folding, *found)
    elif folding.review.events:
        folding.review.lane = last_known_lane(folding.review)


def bring_up_to_date(
    workspace: Workspace, folding: Fold, mission: Mission, package: Package, *, code: bool = True
) -> None:
    """Without `code` git is not asked for versions, which is enough for a line of the board."""
    brief, git = mission.brief(package.id), mission.project.git
    versions = Versions(git, mission, package, brief or BriefFile("")) if git and code else None
    base = versions.review_base() if versions and not folding.review.events else ""
    outset = Outset(brief.text if brief else None, mission.lane_branch(package.id), base)
    catch_up(folding, package, outset, _Sources(workspace, mission, versions))


def package_warnings(
    review: Review, found: tuple[Mission, Package] | None, general: Sequence[FallThrough]
) -> list[FallThrough]:
    """All that falls through, given the `general` warnings that any review's log can show."""
    if found is None:
        ours = [delivery.package_gone(review)]
    else:
        mission, package = found
        ours = delivery.feedback_warnings(review, package, mission.trace)
        ours += mission.problems(review.name)
    return [*delivery.pending_warnings(review), *ours, *delivery.applicable(general)]


def package_gate(workspace: Workspace, review: Review, tree: str, left_out: Sequence[str]) -> Gate:
    found, approval = locate(workspace, review.name), standing_approval(review).approval
    if found and approval and approval.version:
        work = approval.version.work
        # Taking an approval, Spec Kitty commits. That alone must not make it stale.
        tree = work.tree if same_work(workspace.git, found[0].project.prefix, work, tree) else tree
    reachable = found is not None and found[1].lane is not None
    return signed_only(review, judge_gate(review, tree, left_out), reachable=reachable)
