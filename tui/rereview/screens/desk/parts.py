"""The desk's parts, joined to each other. They declare its keys, and do the work."""

from rereview.actions.desk.loading import Overview
from rereview.screens.base.questions import Notice
from rereview.screens.desk.checking import Checking
from rereview.screens.desk.comparing import Comparing
from rereview.screens.desk.cursor import FindingCursor
from rereview.screens.desk.deciding import Deciding
from rereview.screens.desk.dialogs import Dialogs
from rereview.screens.desk.excerpts import Excerpts
from rereview.screens.desk.following import Following
from rereview.screens.desk.long_job import LongJob
from rereview.screens.desk.panes import Panes
from rereview.screens.desk.raising import Raising
from rereview.screens.desk.state import Desk
from rereview.screens.desk.verdicts import Verdicts
from rereview.screens.desk.watching import Watching
from rereview.screens.sending.part import Sending
from rereview.widgets.base.bindings import adopt, binding


class DeskParts:
    PARTS = (Deciding, Checking, Raising, Verdicts, FindingCursor, Comparing, Panes, Excerpts)

    def __init__(self, desk: Desk) -> None:
        self.desk, page = desk, desk.page
        panes, job = self.panes, self.job = Panes(desk), LongJob(desk)
        cursor = self.cursor = FindingCursor(desk)
        self.following = Following(desk, cursor)
        comparing = self.comparing = Comparing(desk, cursor, self.following)
        self.watching = Watching(desk, cursor, comparing)
        dialogs = Dialogs(desk, comparing)
        self.deciding = Deciding(desk, cursor, comparing, dialogs, job)
        self._raising = Raising(desk, cursor, dialogs, comparing)
        cursor.when_chosen = comparing.go_to_subject
        desk.findings.when_shown = self.deciding.show_panel
        verdicts = Verdicts(desk, comparing, dialogs, job)
        sending = Sending(page, desk.workspace, lambda: desk.review_name)
        page.parts |= adopt(page, self, self.deciding, self._raising, verdicts, sending)
        page.parts |= adopt(page, cursor, comparing, Checking(desk, job))
        page.parts |= adopt(page, panes, Excerpts(desk, panes))

    async def mount(self) -> None:
        """Into the room that was kept for them, so the diff does not move."""
        desk = self.desk
        self.panes.lay_out()
        await desk.frame.left.mount(desk.brief, desk.diff.side)
        await desk.frame.right.mount(desk.findings)
        await desk.page.mount(desk.warnings, desk.notices, desk.below, after="#panes")
        desk.page.watch(desk.page.query_one("#panes"), "virtual_size", self.panes.lift_toasts)

    def begin(self, overview: Overview) -> None:
        """Its diff is in the frame by now."""
        if overview.shown:
            self.desk.compared = self.desk.compared or overview.shown.compared
        self.watching.begin(overview)
        if not self.desk.at_event:
            self._resume(*(self.desk.drafts.interrupted() or "").split())

    def _resume(self, action: str = "", *findings: str) -> None:
        """Reopen the dialog that a killed terminal left half filled in."""
        if known := [key for key in findings if key in self.desk.review.findings]:
            self.desk.findings.marked = set(known) if known[1:] else set()
            self.cursor.select(known[0])
        if action in ("raise", "ask", "suggest"):
            self._raising.open_form(action, resuming=True)
        elif action in ("assess", "amend", "reply", "reject", "move", "edit_brief"):
            getattr(self.desk.page, f"action_{action}")()

    @binding(
        "T",
        "Step through the timeline and the worker's drift",
        "timeline",
        call=("stepper", "stepper"),
    )
    @binding(
        "P",
        "Check the receipts",
        "receipts",
        when="desk.review.verdicts",
        call=("receipts", "receipts"),
    )
    def _open(self, screen: str) -> None:
        self.desk.open(screen)

    @binding("ctrl+n", "Read all notices")
    def action_notices(self) -> None:
        notices = self.desk.all_notices() or ["There are none."]
        self.desk.page.app.push_screen(Notice("Notices", "\n\n".join(notices)))
