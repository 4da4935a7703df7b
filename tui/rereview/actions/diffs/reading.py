"""A diff as a reviewer reads it."""

from rereview.workspace.context import Workspace
from rereview.workspace.git.attributes import attributes_at
from rereview.workspace.git.diffs import read_diff
from rereview_core.diffs.generated import ATTRIBUTES, generated_label
from rereview_core.diffs.model import Diff


def read_for_review(
    workspace: Workspace, old: str, new: str, base: str, ignore_whitespace: bool = False
) -> Diff:
    """The attributes are those of `base`, so that work cannot fold its own files away."""
    diff = read_diff(workspace.git, old, new, ignore_whitespace=ignore_whitespace)
    paths = [file.path for file in diff.files if file.content == "text"]
    attributes = attributes_at(workspace.git, base, paths, ATTRIBUTES)
    labels = ((path, generated_label(path, attributes.get(path, {}))) for path in paths)
    diff.folded = {path: label for path, label in labels if label}
    if old != base:
        diff.since_base = lambda path: read_diff(workspace.git, base, new, paths=[path])
    return diff
