"""Whether an approved version has been merged."""

from collections.abc import Sequence
from contextlib import suppress

from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from rereview.workspace.git.branches import HEADS, Branches, short_ref
from rereview.workspace.git.landing import has_landed
from rereview_core.errors import Unavailable
from rereview_core.review.gate import standing_approval
from rereview_core.review.state import Review


def merged_reviews(workspace: Workspace, names: Sequence[str]) -> dict[str, str]:
    """Those of the reviews whose approved change is merged, each with the branch that holds it."""
    if not names or workspace.repository.git_dir is None:
        return {}
    branches = Branches(workspace.git)
    found = {name: merged_into(workspace, load(workspace, name), branches) for name in names}
    return {name: branch for name, branch in found.items() if branch}


def merged_into(
    workspace: Workspace, review: Review, branches: Branches | None = None
) -> str | None:
    """The branch that holds the approved change, after a merge, a rebase or a squash.

    Answers are kept until a branch moves.
    """
    gate = standing_approval(review)
    version = gate.approval.version if gate.open and gate.approval else None
    if version is None or workspace.repository.git_dir is None:
        return None
    git, work = workspace.git, version.work
    branches = branches or Branches(git)
    own = f"{HEADS}{work.branch or review.branch}"
    targets = [*branches.trunks()[:1], *filter(None, [work.base_ref])]
    refs = [ref for target in targets for ref in branches.copies(target) if ref != own]
    cache, key = workspace.local_data("cache"), f"landed {work.base} {work.head}"
    before = cache.get(key)
    landed = {}
    for ref in refs:
        if (tip := branches.tips[ref]) not in landed:
            if tip not in before and not git.find_commit(work.head):
                return None  # Withheld by its author, or pruned.
            landed[tip] = (
                before[tip] if tip in before else has_landed(git, work.base, work.head, tip)
            )
    if landed != before:
        with suppress(Unavailable):  # A store that cannot be written to can still be read.
            cache.put(key, landed)
    return next((short_ref(ref) for ref in refs if landed[branches.tips[ref]]), None)
