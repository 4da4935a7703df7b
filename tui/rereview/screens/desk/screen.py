"""The desk: brief, diff and findings side by side. It joins the parts, which do the work."""

from functools import partial

from textual import events, on
from textual.app import ComposeResult

from rereview.actions.desk import loading
from rereview.actions.desk.loading import Overview
from rereview.screens.base.page import Page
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
from rereview.widgets.base.bindings import Key, adopt, binding
from rereview.widgets.base.box import Box
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused, RereviewError


class DeskScreen(Page):
    PARTS = (Deciding, Raising, Verdicts, FindingCursor, Comparing, Panes, Excerpts)
    BLANK = True  # The panes and bars cover it.
    SCOPES = ("desk", "diff", *Page.SCOPES)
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
        self._raising = Raising(desk, cursor, dialogs)
        verdicts, excerpts = (
            Verdicts(desk, comparing, dialogs, self._job),
            Excerpts(desk, self._panes),
        )
        self.parts |= adopt(self, self._deciding, self._raising, verdicts)
        self.parts |= adopt(self, cursor, comparing, self._panes, excerpts)
        self._overview = overview
        if overview and overview.shown:
            comparing.show_diff(overview.shown)

    def compose(self) -> ComposeResult:
        self._panes.lay_out()
        yield self.desk.title
        yield Box(self._panes.left, self.desk.diff, self._panes.right, id="panes")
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

    async def _mount_the_rest(self) -> None:
        """Into the room that was kept for it, so the diff does not move."""
        await self._panes.left.mount(self.desk.brief, self.desk.diff.side)
        await self._panes.right.mount(self.desk.findings)
        await self.mount(self.desk.notices, self.desk.warnings, after="#panes")

    def _begin(self, overview: Overview) -> None:
        self._watching.begin(overview)
        # Reopen the dialog that a killed terminal left half filled in.
        form = None if self.desk.at_event else self.desk.drafts.interrupted()
        kind, _, subject = (form or "").partition(" ")
        if subject in self.desk.review.findings:
            self._cursor.select(subject)
        if kind == "raise":
            self._raising.action_raise(resuming=True)
        elif kind in ("assess", "amend", "reject", "move", "edit_brief"):
            getattr(self, f"action_{kind}")()

    def store_changed(self) -> None:
        self._watching.read_again()

    def check_action(self, action: str, _parameters: tuple[object, ...]) -> bool:
        if not self.desk.review.events:
            return action in ("back", "quit")
        return not self.desk.at_event or all(k.action != action for k in self.actions if k.writes)

    def offers(self, action: str) -> bool:
        return self.check_action(action, ()) and (action == "back" or super().offers(action))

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

    def action_diff(self, name: str) -> None:
        self._panes.send(name)

    def action_back(self) -> None:
        """End a wait, a zoom or a selection, whichever comes first, and only then the desk."""
        diff = self.desk.diff
        steps = (self._job.cancel, diff.stop_waiting, self._following.stop, self._panes.unzoom)
        if any(step() for step in steps) or diff.clear_selection():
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

    def on_screen_resume(self) -> None:
        if self.desk.review.events:
            self.store_changed()

    def on_unmount(self) -> None:
        self._job.cancel()

    def on_row_list_moved(self) -> None:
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
            loading.mark_seen(self.workspace, self.desk.review, event.key, event.seen)
        except RereviewError as error:
            self.refused(error)

    def on_diff_pane_layout_changed(self, event: DiffPane.LayoutChanged) -> None:
        names = ("split", "wrap", "tree", "ignore_whitespace")
        self.shell.remember(**{name: getattr(event, name) for name in names})

    def _say_read_only(self) -> None:
        self.app.clear_notifications()
        self.shell.tell("The past cannot be changed. Open the desk from the timeline's last step.")
