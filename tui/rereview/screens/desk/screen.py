"""The desk: brief, diff and findings side by side. Its parts do the work.

The first frame needs none of them, so they are loaded once it is drawn.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual import events, on
from textual.app import ComposeResult

from rereview.actions.desk import loading
from rereview.actions.desk.loading import Overview
from rereview.actions.diffs.seen import mark_seen
from rereview.screens.base.page import Page
from rereview.screens.desk.frame import DeskFrame
from rereview.widgets.base.bindings import Key
from rereview.widgets.base.box import Box
from rereview.widgets.base.key_bar import Hint, KeyBar
from rereview.widgets.base.textual_internals import rebind
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.conversation.threads import unanswered
from rereview_core.errors import Refused, RereviewError
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review

if TYPE_CHECKING:
    from rereview.screens.desk.parts import DeskParts
    from rereview.screens.desk.state import Desk
    from rereview.widgets.desk.transition_picker import TransitionPicker


class DeskScreen(Page):
    BLANK = True  # The panes and bars cover it.
    SCOPES = ("desk", "diff", "sending", *Page.SCOPES)
    FIRST_SCOPES = Page.SCOPES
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
        self._review_name, self._at_event, self._overview = name, at_event, overview
        self._frame = DeskFrame(self, workspace)
        self._loaded: DeskParts | None = None
        if overview:
            self._frame.expects_findings = bool(overview.review.findings)
            self._frame.summary.display = bool(awaiting_decision(overview.review))
        if overview and overview.shown:
            self._frame.show(overview.shown)

    @property
    def desk(self) -> Desk:
        return self._parts.desk

    @property
    def _parts(self) -> DeskParts:
        if self._loaded is None:
            from rereview.screens.desk.parts import DeskParts
            from rereview.screens.desk.state import Desk

            self._loaded = DeskParts(Desk(self._frame, self._review_name, self._at_event))
            self.bind_keys(self.SCOPES)
            taken = {name for key in self.actions for name in key.keys.split(",")}
            for digit in set("123456789") - taken:
                rebind(self, [digit], f"digit({digit})")
        return self._loaded

    @property
    def _has_begun(self) -> bool:
        return self._loaded is not None and bool(self.desk.review.events)

    def compose(self) -> ComposeResult:
        frame = self._frame
        self._lay_out()
        yield from (frame.title, frame.summary)
        yield Box(frame.left, frame.middle, frame.right, id="panes")
        yield KeyBar()

    @on(events.Resize)
    def _lay_out(self) -> None:
        if self._loaded:
            self._loaded.panes.lay_out()
        else:
            self._frame.lay_out(has_findings=self._frame.expects_findings)

    @on(events.Mount)
    async def _start(self) -> None:
        if self._overview:
            # While the app starts, its first frame waits in the app's queue.
            self.call_after_refresh(self.app.call_later, self.ready_for_keys)
            return

        def arrived(overview: Overview) -> None:
            if overview.shown:
                self._frame.show(overview.shown)
            self._parts.begin(overview)

        await self._parts.mount()
        given = (self._review_name, self._frame.diff.ignore_whitespace, self._at_event)
        self.perform(partial(loading.first_overview, self.workspace, *given), arrived)

    async def ready_for_keys(self) -> None:
        """A diff that was read ahead is drawn alone. The rest follows, or a key calls for it."""
        if self._overview and not self._has_begun and self in self.app.screen_stack:
            await self.until_mounted()
            with self.app.batch_update():
                await self._parts.mount()
                self._parts.begin(self._overview)
        await super().ready_for_keys()

    @property
    def is_busy(self) -> bool:
        return bool(self.desk.findings.marked)

    def turn_to_question(self, review: Review) -> None:
        """Select the finding on which the worker has last asked or disputed, if any."""
        asked = [reply.finding for reply in unanswered(review) if reply.finding]
        if asked and self._has_begun:
            self._parts.cursor.select(asked[-1])

    def store_changed(self) -> None:
        self._parts.watching.read_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._has_begun:
            return action in ("back", "quit")
        if action == "digit":  # Declined, it starts a count.
            return self._parts.deciding.takes_digit(int(str(parameters[0])))
        return not self.desk.at_event or all(k.action != action for k in self.actions if k.writes)

    def offers(self, action: str) -> bool:
        return self.check_action(action, ()) and (action == "back" or super().offers(action))

    def hints(self) -> list[Hint]:
        hints = super().hints()
        if self._has_begun and self.desk.below.display:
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
            self._parts.cursor.select(self.desk.review.finding(error.findings[0]).id)
            self.app.push_screen(refusal_notice(self.desk.review, error))
        else:
            super().refused(error)

    def action_digit(self, digit: int) -> None:
        self._parts.deciding.action_assess(digit)

    def on_transition_picker_clicked(self, event: TransitionPicker.Clicked) -> None:
        self.action_digit(event.digit)

    def action_diff(self, name: str) -> None:
        self._parts.cursor.reveal_when_placed = False  # The reader has gone their own way.
        self._parts.panes.send(name)

    def action_back(self) -> None:
        """End a wait, a zoom or a selection, whichever comes first, and only then the desk."""
        diff, brief, parts = self.desk.diff, self.desk.brief, self._parts
        waits = (parts.job.cancel, diff.stop_waiting, parts.following.stop)
        choices = (brief.clear_range, parts.panes.unzoom, diff.clear_selection, parts.cursor.unmark)
        if any(undo() for undo in (*waits, *choices, parts.comparing.leave_commit)):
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

    def on_descendant_focus(self) -> None:
        self.update_hints()

    def on_screen_resume(self) -> None:
        if self._has_begun:
            self.store_changed()

    def on_unmount(self) -> None:
        if self._loaded:
            self._loaded.job.cancel()

    def on_row_list_moved(self) -> None:
        self.desk.turned_to_findings = True
        self.desk.findings.show_selected()
        self._parts.cursor.follow_selection()

    def on_row_list_chosen(self) -> None:
        self.on_row_list_moved()
        if self.check_action("assess", ()):
            self._parts.deciding.action_assess()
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
