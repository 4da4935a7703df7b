"""A comparison of two versions as JSON."""

from collections.abc import Sequence

from rereview.actions.diffs.comparing import Comparison
from rereview_core.canonical import Json
from rereview_core.diffs.changes import FileChange


def diff_json(comparison: Comparison, files: Sequence[FileChange], patch: str) -> Json:
    return {
        "compared": comparison.caption,
        "files": [{"path": f.path, "kind": f.kind, "label": f.label} for f in files],
        "diff": patch,
    }
