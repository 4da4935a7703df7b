"""Pointing out the tests that a version may have weakened. No command is run."""

from contextlib import suppress

from rereview.actions.diffs.comparing import compare
from rereview.workspace.config.settings import own_config_text, read_settings
from rereview.workspace.context import Workspace
from rereview_core.checks.report import ChangedTest
from rereview_core.errors import Unavailable
from rereview_core.review.model import Version
from rereview_core.review.rounds import last_judged_before
from rereview_core.review.state import Review


def changed_tests(workspace: Workspace, review: Review, version: Version) -> list[ChangedTest]:
    """Deleted test files, and those with removed, altered or skipped lines.

    They are counted from the last verdict, or before the first one from the base.
    """
    since = last_judged_before(review, version)
    commits = [(one.work.base, one.work.head) for one in (since, version) if one]
    cache = workspace.local_data("cache")
    key = f"changed tests {commits} {own_config_text(workspace.repository)}"
    if (kept := cache.get(key).get("tests")) is not None:
        return [
            ChangedTest(p, at, gone, (*lines,), (*skips,)) for p, at, gone, lines, skips in kept
        ]
    # Slow to import.
    from rereview.actions.checks.steps import Step
    from rereview_core.checks.edits import Layout

    old = compare(workspace, since, version).old
    layout = Layout(read_settings(workspace.repository, version.work.base).tests)
    found = Step(workspace.git, old, version.work.head, layout).changed_tests()
    with suppress(Unavailable):  # A store that cannot be written to can still be read.
        cache.put(key, {"tests": found})
    return found
