"""Spec Kitty's work packages as reviews. Only a project that has some imports this."""

from collections.abc import Iterator, Sequence
from functools import partial

from rereview.actions.review.findings import anchor_where_possible
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.mission import Mission
from rereview.workspace.spec_kitty.project import Project
from rereview.workspace.spec_kitty.versions import Versions
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.fold import Fold
from rereview_core.names import split_package_name
from rereview_core.review.state import Review
from rereview_core.spec_kitty import delivery
from rereview_core.spec_kitty.documents import BriefFile
from rereview_core.spec_kitty.mirror import Outset, Sources, catch_up
from rereview_core.spec_kitty.packages import Package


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


def bring_up_to_date(
    workspace: Workspace, folding: Fold, mission: Mission, package: Package, *, code: bool = True
) -> None:
    """Without `code` git is not asked for versions, which is enough for a line of the board."""
    brief, git = mission.brief(package.id), mission.project.git
    versions = Versions(git, mission, package, brief or BriefFile("")) if git and code else None
    base = versions.review_base() if versions and not folding.review.events else ""
    outset = Outset(brief.text if brief else None, mission.lane_branch(package.id), base)
    work = versions.work if versions else lambda _: None
    sources = Sources(mission.trace, work, partial(anchor_where_possible, workspace))
    catch_up(folding, package, outset, sources)


def package_warnings(
    review: Review, found: tuple[Mission, Package] | None, general: Sequence[FallThrough]
) -> list[FallThrough]:
    if found is None:
        ours = [delivery.package_gone(review)]
    else:
        mission, package = found
        ours = delivery.feedback_warnings(review, package, mission.trace)
        ours += mission.problems(review.name)
    return [*delivery.pending_warnings(review), *ours, *delivery.applicable(general)]
