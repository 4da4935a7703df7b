"""Spec Kitty's work packages as reviews. Only a project that has some imports this."""

from collections.abc import Iterator, Sequence
from functools import partial

from rereview.actions.review.findings import anchor_where_possible
from rereview.workspace.context import Workspace
from rereview.workspace.spec_kitty.mission import Mission
from rereview.workspace.spec_kitty.project import Project
from rereview.workspace.spec_kitty.versions import Versions
from rereview_core.errors import Unavailable
from rereview_core.handoff.warnings import FallThrough
from rereview_core.log.drafts import NewFinding
from rereview_core.log.fold import Fold
from rereview_core.names import split_package_name
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.spec_kitty import delivery
from rereview_core.spec_kitty.documents import BriefFile
from rereview_core.spec_kitty.mirror import HandIn, Outset, Sources, catch_up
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
    work = versions.work if versions else lambda _: HandIn()
    sources = Sources(mission.trace, work, partial(_anchored, workspace))
    catch_up(folding, package, outset, sources)


def _anchored(
    workspace: Workspace, version: Version | None, findings: Sequence[NewFinding]
) -> list[NewFinding]:
    try:
        return anchor_where_possible(workspace, version, findings)
    except Unavailable:  # Their places stay in their text, and the diff says what git lacks.
        return anchor_where_possible(workspace, None, findings)


def latest_version_label(mission: Mission, package: Package) -> str | None:
    """As reading the whole package would give it, if nothing of it is stored."""
    git = mission.project.git
    rows = [step.row for step in package.steps if step.kind == "submission"]
    if git is None or not rows:
        return None
    versions = Versions(git, mission, package, mission.brief(package.id) or BriefFile(""))
    return f"v{count}" if (count := sum(map(versions.exists, rows))) else None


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
