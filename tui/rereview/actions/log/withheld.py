"""What another clone's events speak of, and this clone does not have."""

from rereview.workspace.context import Workspace
from rereview.workspace.sync.incoming import named_elsewhere, never_came
from rereview_core.errors import Unavailable
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import counted


def is_withheld(workspace: Workspace, commit: str) -> bool:
    return never_came(workspace.store, commit) and workspace.git.find_commit(commit) is None


def require_files(workspace: Workspace, *versions: Version | None) -> None:
    """Call it before reading a version's files. Raises Unavailable if they were withheld."""
    for version in versions:
        if version is None or not named_elsewhere(workspace.store, version.work.head):
            continue
        tree = workspace.git.answer("rev-parse", "-q", "--verify", f"{version.work.head}^{{tree}}")
        if tree is None and never_came(workspace.store, version.work.head):
            raise Unavailable(
                "withheld",
                f"The files of {version.label} are withheld: {version.actor} has not shared that "
                "work, which is on no branch. Ask them to commit it and submit again, or to run "
                "`rereview sync --yes`; then sync here.",
            )
        # Reviewers read the commit and the gate compares the tree. Only this ties the two.
        if tree not in (None, version.work.tree):
            raise Unavailable(
                "false-version",
                f"{version.label} names other files than its commit holds, so it cannot be "
                f"reviewed. Ask {version.actor} to submit the work again.",
            )


def withheld_parts(workspace: Workspace, review: Review) -> list[str]:
    """One line for the withheld versions, and one for the withheld texts, if there are any."""
    store, lines = workspace.store, []
    versions = review.versions.values()
    if labels := [v.label for v in versions if is_withheld(workspace, v.work.head)]:
        lines.append(f"Withheld by the clone that has them: the files of {', '.join(labels)}.")
    named = {blob for event in review.events if event.kind != "receipt" for blob in event.blobs}
    if blobs := [b for b in named if never_came(store, b) and store.blob(b) is None]:
        texts = counted(len(blobs), "long text")
        lines.append(f"Withheld by the clone that has them: {texts} (output, prompts, journals).")
    return lines
