"""Keeping the desk in step with the store and the working tree."""

from functools import partial

from rereview.actions.desk import loading
from rereview.actions.desk.loading import Overview
from rereview.actions.desk.watching import LiveState, WorkWatch
from rereview.actions.diffs.seen import seen_marks
from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.state import Desk
from rereview_core.errors import RereviewError

_LIVE_STATE_SECONDS = 2


class Watching:
    def __init__(self, desk: Desk, cursor: FindingCursor, comparing: Comparing) -> None:
        self._desk, self._cursor, self._comparing = desk, cursor, comparing
        self._work = WorkWatch(desk.workspace)
        self._reading = False

    def begin(self, overview: Overview) -> None:
        desk = self._desk
        if overview.shown is None and (latest := overview.review.latest_version):
            desk.compared = loading.second_look(overview.review, latest)
        desk.situation.problem = overview.problem
        desk.diff.set_seen(seen_marks(desk.workspace, overview.review))
        self._take_overview(overview)
        if desk.findings.waiting:
            self._cursor.reveal_selected()
        if desk.at_event is None:
            desk.page.follow_store(desk.workspace)
            desk.page.set_interval(_LIVE_STATE_SECONDS, self._read_live_state_in_a_pause)
            self._read_live_state()

    def read_again(self) -> None:
        desk = self._desk
        read = partial(loading.read_state, desk.workspace, desk.review_name, desk.at_event)

        def took(overview: Overview) -> None:
            self._take_overview(overview)
            if desk.at_event is None:
                self._read_live_state()

        desk.page.perform(read, took, desk.note_problem, latest="state")

    def _take_overview(self, overview: Overview) -> None:
        desk = self._desk
        desk.situation.warnings = overview.warnings
        desk.warnings.show(overview.warnings)
        if overview.review.ancestry.heads != desk.review.ancestry.heads:
            self._comparing.take(overview.review)
        desk.page.update_hints()

    def _read_live_state_in_a_pause(self) -> None:
        if not self._desk.page.shell.keys_are_flowing:
            self._read_live_state()

    def _read_live_state(self) -> None:
        """What no event announces: edits in the working tree, and record files."""
        desk = self._desk
        if self._reading or not desk.page.is_current:
            return
        self._reading = True
        review = desk.review

        def took(live: LiveState) -> None:
            self._reading = False
            if review is desk.review:
                desk.situation.unsubmitted, desk.situation.actor = live.unsubmitted, live.actor
                desk.situation.warnings, desk.situation.loop = live.warnings, live.loop
                desk.situation.merged, desk.situation.activity = live.merged, live.activity
                desk.warnings.show(live.warnings)
                desk.show_status()

        def failed(error: RereviewError) -> None:
            self._reading = False
            desk.note_problem(error)

        desk.page.perform(partial(self._work.live_state, review), took, failed)
