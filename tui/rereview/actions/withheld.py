"""What another clone's events speak of, and this clone does not have or did not accept."""

from __future__ import annotations

from rereview.workspace.context import Workspace
from rereview.workspace.sync_state import never_came, standing_refusals
from rereview_core.errors import Unavailable
from rereview_core.model import Version
from rereview_core.review import Review
from rereview_core.rounds import Obstacle
from rereview_core.text import counted


def is_withheld(workspace: Workspace, version: Version) -> bool:
    head = version.work.head
    return never_came(workspace.store, head) and workspace.git.find_commit(head) is None


def require_files(workspace: Workspace, *versions: Version | None) -> None:
    """Call it before reading a version's files. Raises Unavailable if they were withheld."""
    for version in versions:
        if version and is_withheld(workspace, version):
            raise Unavailable(
                "withheld",
                f"The files of {version.label} are withheld: {version.actor} has not shared that "
                "uncommitted work. Ask for a version that is committed, or for "
                "`rereview sync --yes`; then sync here.",
            )


def withheld_parts(workspace: Workspace, review: Review) -> list[str]:
    """One line for the withheld versions, and one for the withheld texts, if there are any."""
    store, lines = workspace.store, []
    if labels := [v.label for v in review.versions.values() if is_withheld(workspace, v)]:
        lines.append(f"Withheld by the clone that has them: the files of {', '.join(labels)}.")
    named = {blob for event in review.events if event.kind != "receipt" for blob in event.blobs}
    if blobs := [b for b in named if never_came(store, b) and store.blob(b) is None]:
        texts = counted(len(blobs), "long text")
        lines.append(f"Withheld by the clone that has them: {texts} (output, prompts, journals).")
    return lines


def sync_obstacles(workspace: Workspace, review: Review) -> list[Obstacle]:
    """What shuts the gate although the review's own log does not show it."""
    found = []
    refused = standing_refusals(workspace.store)
    if against := [(at, refusal) for at, refusal in refused if refusal.concerns(review.id)]:
        remote, first = against[0]
        message = (
            f"{remote} has {counted(len(against), 'event')} that this clone refused, and a "
            f"rejection may be among them: {first}. `rereview sync` says how to mend that."
        )
        found.append(Obstacle("refused-events", message))
    version = review.latest_version
    if version and misstates_tree(workspace, version):
        message = (
            f"{version.label} names other files than its commit holds, so what was reviewed is "
            "not what was approved. Have the work submitted again."
        )
        found.append(Obstacle("false-version", message))
    return found


def misstates_tree(workspace: Workspace, version: Version) -> bool:
    """Reviewers read the commit and the gate compares the tree; only its author ties the two."""
    work = version.work
    if not work.head or workspace.repository.git_dir is None:
        return False
    tree = workspace.git.answer("rev-parse", "-q", "--verify", f"{work.head}^{{tree}}")
    return tree not in (None, work.tree)
