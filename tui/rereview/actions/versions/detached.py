"""With HEAD detached, as it always is under jj, no branch says which review the work is for."""

from rereview.workspace.context import Workspace
from rereview.workspace.git.branches import HEADS
from rereview.workspace.git.landing import changed_paths
from rereview_core.errors import Refused
from rereview_core.lanes import ENDED_LANES
from rereview_core.review.model import Submission
from rereview_core.review.state import Review
from rereview_core.text import first_few


def detached_notice(workspace: Workspace) -> str | None:
    """Why no review was found for this checkout, if HEAD is detached and some are under way."""
    if workspace.repository.git_dir is None or workspace.git.answer("symbolic-ref", "-q", "HEAD"):
        return None
    live = [found for found in workspace.store.summaries() if found.lane not in ENDED_LANES]
    if not live:
        return None
    names = [found.name for found in sorted(live, key=lambda found: -found.updated)]
    return (
        "HEAD is detached, so no branch says which review this work belongs to. "
        f"Under way: {first_few(names)}. Switch to the work's branch, or name the review, "
        f"as in `rereview resume {names[0]}`."
    )


def check_detached_work(workspace: Workspace, review: Review, work: Submission) -> None:
    """Refuse work that shares no commit and no changed file with what the review was about."""
    git, latest = workspace.git, review.latest_version
    if latest:
        label, base, head = latest.label, latest.work.base, latest.work.head
    else:
        label, base, head = f"branch {review.branch}", review.base, f"{HEADS}{review.branch}"
    earlier = git.find_commit(head) if latest or review.branch else None
    if earlier is None or not (paths := changed_paths(git, base, earlier)):
        return
    shared = git.answer("merge-base", earlier, work.head)
    if shared and not git.is_ancestor(shared, base):
        return
    if set(paths).isdisjoint(changed_paths(git, work.base, work.head)):
        raise Refused(
            "detached-head",
            f"HEAD is detached, and the work here shares no commit and no changed file with "
            f"{label} of {review.name}. Check out that work first. If this is its next version, "
            f"say so with `rereview submit {review.name} --base {work.base[:10]}`.",
        )
    workspace.notices.post(
        f"HEAD is detached, and the work here shares no commit with {label}. It is taken for "
        f"{review.name} because it changes some of the same files."
    )
