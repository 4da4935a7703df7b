"""Raising a finding on lines that were picked in one commit of a version."""

from rereview.actions.diffs.comparing import Commit
from rereview.actions.tracking.following import follow
from rereview.workspace.context import Workspace
from rereview_core.errors import NotFound
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Version


def from_commit(workspace: Workspace, commit: Commit, version: Version, anchor: Anchor) -> Anchor:
    """Where the version has these lines of one of its commits."""
    if commit.id == version.work.head:
        return anchor
    found = follow(workspace, commit.id, version.work.head, [anchor])[0].location
    if found.status == "gone":
        raise NotFound(
            "no-such-lines",
            f"A later commit removed {anchor}, so {version.label} does not have it. "
            "Make the finding about the commit, or about the whole change.",
        )
    return found.anchor
