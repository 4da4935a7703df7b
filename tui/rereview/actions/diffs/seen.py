"""The files and hunks that this user has marked as seen."""

from collections.abc import Iterable

from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from rereview_core.review.model import Version
from rereview_core.review.state import Review


def seen_marks(workspace: Workspace, review: Review) -> set[str]:
    return set(workspace.local_data("seen").get(review.id))


def mark_seen(workspace: Workspace, review: Review, marks: Iterable[str], seen: bool) -> None:
    before = seen_marks(workspace, review)
    after = before.union(marks) if seen else before.difference(marks)
    workspace.local_data("seen").put(review.id, dict.fromkeys(after, True))


def unseen_files(workspace: Workspace, review: Review, version: Version) -> list[str]:
    """The paths in the whole change that are not marked as seen, as they now stand."""
    marks = seen_marks(workspace, review)
    files = read_diff(workspace.git, version.work.base, version.work.head).files
    return [file.path for file in files if file.key not in marks]
