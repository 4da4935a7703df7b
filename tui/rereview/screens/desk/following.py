"""Following findings to their code in the version on show, which the user may stop."""

import time
from dataclasses import dataclass
from functools import partial

from rereview.actions.desk.details import Details, read_details
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.state import Desk
from rereview_core.errors import Cancelled, RereviewError
from rereview_core.review.model import Version
from rereview_core.review.state import Review

_PROGRESS_SECONDS = 0.5


@dataclass
class Following:
    desk: Desk
    cursor: FindingCursor
    _ticket: object = None

    def start(self, review: Review, version: Version) -> None:
        desk = self.desk
        self._end()
        desk.findings.border_subtitle = "following their code…" if review.findings else None
        ticket = self._ticket = object()
        due = time.monotonic() + _PROGRESS_SECONDS

        def show(progress: str) -> None:
            if self._ticket is ticket:
                desk.situation.following = progress
                desk.show_status()

        def go_on(done: int, total: int) -> bool:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_SECONDS
                desk.page.call_later(show, f"{done} of {total}")
            return self._ticket is ticket and not desk.page.closing.is_set()

        def failed(error: RereviewError) -> None:
            if not isinstance(error, Cancelled):
                self._end()
                self.cursor.select_first()
                desk.page.refused(error)

        reading = partial(read_details, desk.workspace.watched(go_on), review, version)
        desk.page.perform(reading, self._take, failed, latest="details")

    def stop(self) -> bool:
        """False unless findings have been followed for long enough that the desk says so."""
        if not self.desk.situation.following:
            return False
        self._end()
        self.desk.situation.unfollowed = True
        self.cursor.select_first()
        self.desk.show_status()
        return True

    def _end(self) -> None:
        self._ticket = self.desk.findings.border_subtitle = None
        self.desk.situation.following, self.desk.situation.unfollowed = "", False

    def _take(self, known: Details) -> None:
        desk = self.desk
        self._end()
        desk.findings.known = known
        desk.findings.show(desk.review, desk.version)
        desk.show_marks()
        desk.situation.of_version = known.notices
        if self.cursor.reveal_when_placed:
            self.cursor.follow_selection()
        desk.show_status()
