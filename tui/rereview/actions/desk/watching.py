"""What changes around a review without an event, which the desk looks for now and then.

What only that reading needs is imported on its thread.
"""

import os
from typing import NamedTuple

from rereview.actions.handoff.warnings import warnings_for
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Activity
from rereview_core.handoff.warnings import FallThrough
from rereview_core.review.state import Review


class LiveState(NamedTuple):
    """What can change without an event."""

    unsubmitted: bool
    warnings: list[FallThrough]
    actor: str
    # What a loop in another process is doing.
    loop: str
    # The branch that the approved version has been merged into.
    merged: str | None
    # What its agent is doing, or how that or a loop ended.
    activity: Activity | None


class WorkWatch:
    """Tells whether a review's working tree holds something that its latest version does not."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stamp: object = None
        self._tree = ""

    def live_state(self, review: Review) -> LiveState:
        from rereview.actions.agents.runs import activity_of
        from rereview.actions.loop.progress import loop_progress
        from rereview.actions.versions.merging import merged_into

        workspace = self._workspace
        unsubmitted = not review.mirrored and self._has_unsubmitted_work(review)
        progress = loop_progress(workspace, review)
        loop = f"A loop is running: {progress.describe()}." if progress else ""
        merged = merged_into(workspace, review)
        warnings = warnings_for(workspace, review)
        activity = None if loop else activity_of(workspace, review.name, review.events[-1].time)
        return LiveState(
            unsubmitted and not merged, warnings, workspace.actor, loop, merged, activity
        )

    def _has_unsubmitted_work(self, review: Review) -> bool:
        from rereview.actions.versions.taking import workspace_of
        from rereview.workspace.git.checkout import take_snapshot
        from rereview.workspace.git.status import read_checkout

        there = workspace_of(self._workspace, review)
        if there is None:
            return False
        checkout = read_checkout(there.repository)
        # A snapshot reads every changed file, so it is taken again only after one was touched.
        stamp = (checkout, [_stamp(there, path) for path in checkout.dirty])
        if stamp != self._stamp:
            self._tree, self._stamp = take_snapshot(there.repository, checkout).tree, stamp
        latest = review.latest_version
        return self._tree != (latest.work.tree if latest else there.git.tree(review.base))


def _stamp(workspace: Workspace, path: str) -> tuple[int, int] | None:
    try:
        facts = os.lstat(workspace.root / path)
    except OSError:
        return None
    return facts.st_ctime_ns, facts.st_size
