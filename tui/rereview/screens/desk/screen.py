"""The desk: brief, diff and findings side by side. It joins the parts, which do the work."""

from functools import partial

from textual import events, on
from textual.app import ComposeResult

from rereview.actions.desk import loading
from rereview.actions.desk.loading import Overview
from rereview.actions.diffs.seen import mark_seen
from rereview.screens.base.page import Page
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
from rereview.widgets.base.bindings import Key, adopt, binding
from rereview.widgets.base.box import Box
from rereview.widgets.base.key_bar import Hint, KeyBar
from rereview.widgets.base.textual_internals import rebind
from rereview.widgets.desk.transition_picker import TransitionPicker
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, RereviewError
from rereview_core.review.rounds import awaiting_decision


class DeskScreen(Page):
    PARTS = (Deciding, Checking, Raising, Verdicts, FindingCursor, Comparing, Panes, Excerpts)
    BLANK = True  # The panes and bars cover it.
    SCOPES = ("desk", "diff", "sending", *Page.SCOPES)
    AUTO_FOCUS = "DiffView"
    DEFAULT_CSS = """
    DeskScreen > #panes { layout: horizontal; height: 1fr; }
    DeskScreen #left, DeskScreen #right { height: 1fr; }
    DeskScreen .pane {
        height: 1fr; border: round $foreground 25%; border-title-color: $foreground 70%;
    }
    DeskScreen .pane:focus, DeskScreen .pane:focus-within {
        border: round $primary; border-title-color: $foreground;
    }
    DeskScreen #left > BriefPane { height: 1fr; }
    DeskScreen #files {
        max-height: 60%; border: round $foreground 25%; border-title-color: $foreground 70%;
    }
    DeskScreen #left FileTree { width: 100%; min-width: 0; max-width: 100%; }
    DeskScreen #right { min-width: 32; }
    DeskScreen #middle { width: 1fr; height: 1fr; }
    DeskScreen #message { height: auto; max-height: 30%; padding: 0 1; overflow-y: auto; }
    DeskScreen #decision { border: round $foreground 40%; border-title-color: $foreground; }
    DeskScreen #notices { color: $text-warning; background: $warning 12%; }
    """

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        *,
        at_event: str | None = None,
        overview: Overview | None = None,
    ) -> None:
        """With `at_event`, the desk as it stood then, read-only. `overview` may be read ahead."""
        super().__init__()
        self.workspace: Workspace = workspace
        desk = self.desk = Desk(self, workspace, name, at_event)
        self._panes, self._job = Panes(desk), LongJob(desk)
        cursor = self._cursor = FindingCursor(desk)
        self._following = Following(desk, cursor)
        comparing = self._comparing = Comparing(desk, cursor, self._following)
        self._watching = Watching(desk, cursor, comparing)
        dialogs = Dialogs(desk, comparing)
        self._deciding = Deciding(desk, cursor, comparing, dialogs, self._job)
        self._raising = Raising(desk, cursor, dialogs, comparing)
        desk.findings.when_shown = self._deciding.show_panel
        verdicts, excerpts = (
            Verdicts(desk, comparing, dialogs, self._job),
            Excerpts(desk, self._panes),
        )
        self.parts |= adopt(
            self, self._deciding, self._raising, verdicts, Checking(desk, cursor, self._job)
        )
        self.parts |= adopt(self, cursor, comparing, self._panes, excerpts)
        self.parts |= adopt(self, Sending(self, workspace, lambda: name))
        taken = {name for key in self.actions for name in key.keys.split(",")}
        for digit in set("123456789") - taken:
            rebind(self, [digit], f"digit({digit})")
        self._overview = overview
        if overview:
            self._panes.expects_findings = bool(overview.review.findings)
            desk.summary.display = bool(awaiting_decision(overview.review))
        if overview and overview.shown:
            comparing.show_diff(overview.shown)

    def compose(self) -> ComposeResult:
        self._panes.lay_out()
        yield from (self.desk.title, self.desk.summary)
        yield Box(self._panes.left, self._panes.middle, self._panes.right, id="panes")
        yield KeyBar()

    @on(events.Mount)
    async def _start(self) -> None:
        if self._overview:
            # While the app starts, its first frame waits in the app's queue.
            self.call_after_refresh(self.app.call_later, self.ready_for_keys)
            return

        def arrived(overview: Overview) -> None:
            if overview.shown:
                self._comparing.show_diff(overview.shown)
            self._begin(overview)

        await self._mount_the_rest()
        given = (self.desk.review_name, self.desk.diff.ignore_whitespace, self.desk.at_event)
        self.perform(partial(loading.first_overview, self.workspace, *given), arrived)

    async def ready_for_keys(self) -> None:
        """A diff that was read ahead is drawn alone. The rest follows, or a key calls for it."""
        if self._overview and not self.desk.review.events and self in self.app.screen_stack:
            await self.until_mounted()
            with self.app.batch_update():
                await self._mount_the_rest()
                self._begin(self._overview)
        await super().ready_for_keys()

    async def _mount_the_rest(self) -> None:
        """Into the room that was kept for it, so the diff does not move."""
        await self._panes.left.mount(self.desk.brief, self.desk.diff.side)
        await self._panes.right.mount(self.desk.findings)
        await self.mount(self.desk.warnings, self.desk.notices, self.desk.below, after="#panes")

    def _begin(self, overview: Overview) -> None:
        self._watching.begin(overview)
        if not self.desk.at_event:
            self._resume(*(self.desk.drafts.interrupted() or "").split())

    def _resume(self, action: str = "", *findings: str) -> None:
        """Reopen the dialog that a killed terminal left half filled in."""
        if known := [key for key in findings if key in self.desk.review.findings]:
            self.desk.findings.marked = set(known) if known[1:] else set()
            self._cursor.select(known[0])
        if action in ("raise", "ask", "suggest"):
            self._raising.open_form(action, resuming=True)
        elif action in ("assess", "amend", "reply", "reject", "move", "edit_brief"):
            getattr(self, f"action_{action}")()

    @property
    def is_busy(self) -> bool:
        return bool(self.desk.findings.marked)

    def store_changed(self) -> None:
        self._watching.read_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self.desk.review.events:
            return action in ("back", "quit")
        if action == "digit":  # Declined, it starts a count.
            return self._deciding.takes_digit(int(str(parameters[0])))
        return not self.desk.at_event or all(k.action != action for k in self.actions if k.writes)

    def offers(self, action: str) -> bool:
        return self.check_action(action, ()) and (action == "back" or super().offers(action))

    def hints(self) -> list[Hint]:
        hints = super().hints()
        if self.desk.below.display:
            return [
                Hint("digit, enter", "decide", "assess"),
                *(h for h in hints if h.action != "assess"),
            ]
        return hints

    def offered_keys(self) -> list[Key]:
        """The footer shows the likely next steps; the palette has all that is possible."""
        return [key for key in self.actions if self.check_action(key.action, ())]

    def refused(self, error: RereviewError) -> None:
        """A refusal that names findings lists them, and jumps to the first."""
        from rereview.screens.desk.verdict_forms import refusal_notice

        if isinstance(error, Refused) and error.findings:
            self._cursor.select(self.desk.review.finding(error.findings[0]).id)
            self.app.push_screen(refusal_notice(self.desk.review, error))
        else:
            super().refused(error)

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
        self.app.push_screen(Notice("Notices", "\n\n".join(notices)))

    def action_digit(self, digit: int) -> None:
        self._deciding.action_assess(digit)

    def on_transition_picker_clicked(self, event: TransitionPicker.Clicked) -> None:
        self.action_digit(event.digit)

    def action_diff(self, name: str) -> None:
        self._panes.send(name)

    def action_back(self) -> None:
        """End a wait, a zoom or a selection, whichever comes first, and only then the desk."""
        diff, brief = self.desk.diff, self.desk.brief
        waits = (self._job.cancel, diff.stop_waiting, self._following.stop)
        choices = (brief.clear_range, self._panes.unzoom, diff.clear_selection, self._cursor.unmark)
        if any(undo() for undo in (*waits, *choices, self._comparing.leave_commit)):
            return
        if self.is_first_page:
            self.switch_to("board", self.workspace, self.desk.review_name)
        else:
            self.leave()

    def on_key(self, event: events.Key) -> None:
        """Only a key that no action took comes here."""
        writes = (key for key in self.actions if key.writes)
        if self.desk.at_event and any(event.key in key.keys.split(",") for key in writes):
            self._say_read_only()

    def on_resize(self) -> None:
        self._panes.lay_out()

    def on_descendant_focus(self) -> None:
        self.update_hints()

    def on_screen_resume(self) -> None:
        if self.desk.review.events:
            self.store_changed()

    def on_unmount(self) -> None:
        self._job.cancel()

    def on_row_list_moved(self) -> None:
        self.desk.turned_to_findings = True
        self._comparing.leave_commit()
        self.desk.findings.show_selected()
        self._cursor.reveal_selected()
        self.update_hints()

    def on_row_list_chosen(self) -> None:
        self.on_row_list_moved()
        if self.check_action("assess", ()):
            self._deciding.action_assess()
        elif self.desk.at_event:
            self._say_read_only()

    def on_diff_pane_note_selected(self, event: DiffPane.NoteSelected) -> None:
        self.desk.findings.select(event.key)

    def on_diff_pane_seen_toggled(self, event: DiffPane.SeenToggled) -> None:
        try:
            mark_seen(self.workspace, self.desk.review, event.keys, event.seen)
        except RereviewError as error:
            self.refused(error)

    def on_diff_pane_layout_changed(self, event: DiffPane.LayoutChanged) -> None:
        self.shell.remember(**event.layout)

    def _say_read_only(self) -> None:
        self.app.clear_notifications()
        self.shell.tell("The past cannot be changed. Open the desk from the timeline's last step.")
