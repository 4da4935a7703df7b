"""Opening a version's line in the user's editor."""

import os
from collections.abc import Callable
from functools import partial

from rereview.actions.versions.taking import workspace_of
from rereview.workspace.context import Workspace
from rereview.workspace.system.desktop import open_in_editor, view_in_editor
from rereview_core.errors import NotFound
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Version
from rereview_core.review.state import Review


def editor_for(
    workspace: Workspace, review: Review, version: Version, anchor: Anchor
) -> Callable[[], None]:
    """The working tree's file if it is the version's; else a read-only copy, whose lines agree."""
    content = workspace.git.read_file(version.work.head, anchor.path)
    if content is None:
        raise NotFound("no-file", f"{version.label} has no file {anchor.path} to open.")
    root = (workspace_of(workspace, review) or workspace).root
    path = root / anchor.path
    plain = os.path.realpath(path) == str(path) and path.is_file()
    if plain and _lines(path.read_bytes()) == _lines(content):
        return partial(open_in_editor, path, anchor.first)
    return partial(view_in_editor, content, anchor.path, anchor.first)


def _lines(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
