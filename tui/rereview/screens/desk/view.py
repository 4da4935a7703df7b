"""The desk's three panes, kept in step with the store. `desk.py` adds what can be done there."""

import time
from functools import partial
from typing import ClassVar, NoReturn

from textual import events, on
from textual.app import ComposeResult
from textual.content import Content

from rereview.actions.desk import loading as desk
from rereview.actions.desk.loading import Details, Overview, Shown, VersionRange, WorkWatch
from rereview.screens.base.page import Page
from rereview.screens.desk.status import Situation, situation_notices, title_of
from rereview.widgets.base.bars import NoticeBar, TitleBar, WarningBar
from rereview.widgets.base.box import Box
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.safe import line
from rereview.widgets.desk.brief_pane import BriefPane
from rereview.widgets.desk.findings_pane import FindingsPane
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.errors import Cancelled, RereviewError
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Version
from rereview_core.review.state import Review

_SURROUNDINGS_SECONDS = 2
_PROGRESS_SECONDS = 0.5
_ROOM_FOR_BRIEF = 120


class DeskView(Page):
    BLANK = True  # The panes and bars cover it.
    SCOPES: ClassVar[tuple[str, ...]] = ("desk", "diff", *Page.SCOPES)
    AUTO_FOCUS = "DiffView"
    DEFAULT_CSS = """
    DeskView > #panes { layout: horizontal; height: 1fr; }
    DeskView #left, DeskView #right { height: 1fr; }
    DeskView .pane {
        height: 1fr; border: round $foreground 25%; border-title-color: $foreground 70%;
    }
    DeskView .pane:focus, DeskView .pane:focus-within {
        border: round $primary; border-title-color: $foreground;
    }
    DeskView #left > BriefPane { height: 1fr; }
    DeskView #files {
        max-height: 60%; border: round $foreground 25%; border-title-color: $foreground 70%;
    }
    DeskView #left FileTree { width: 100%; min-width: 0; max-width: 100%; }
    DeskView #right { min-width: 32; }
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
        self.workspace = workspace
        self.review_name = name
        self.at_event = at_event
        self.review = Review()
        self.span: VersionRange | None = None
        self.situation = Situation()
        layout = self.shell.preferences.layout
        self.diff = DiffPane(
            split=layout.split,
            wrap=layout.wrap,
            tree=layout.tree,
            ignore_whitespace=layout.ignore_whitespace,
        )
        self.diff.cancel_key = self.key_for("back")
        self.brief, self.findings = BriefPane(), FindingsPane()
        self.findings.when_empty = (
            f"None yet. {self.key_for('raise')} raises one on the cursor's line."
        )
        self._left, self._right = Box(id="left"), Box(id="right")
        self.zoomed: BriefPane | DiffPane | FindingsPane | None = None
        self._title, self._warnings, self._notices = TitleBar(), WarningBar(), NoticeBar()
        self._work = WorkWatch(workspace)
        self._looking = False
        self._studying: object = None
        self._reveal_when_placed = False
        self._overview = overview
        if overview and overview.shown:
            self._show_diff(overview.shown)

    @property
    def version(self) -> Version | None:
        return self.span.version if self.span else None

    def compose(self) -> ComposeResult:
        self.lay_out()
        yield self._title
        yield Box(self._left, self.diff, self._right, id="panes")
        yield KeyBar()

    @on(events.Mount)
    async def _start(self) -> None:
        if self._overview:
            # While the app starts, its first frame waits in the app's queue.
            self.call_after_refresh(self.app.call_later, self.ready_for_keys)
            return

        def arrived(overview: Overview) -> None:
            if overview.shown:
                self._show_diff(overview.shown)
            self._begin(overview)

        await self._mount_the_rest()
        given = (self.review_name, self.diff.ignore_whitespace, self.at_event)
        self.perform(partial(desk.first_overview, self.workspace, *given), arrived)

    async def ready_for_keys(self) -> None:
        """A diff that was read ahead is drawn alone. The rest follows, or a key calls for it."""
        if self._overview and not self.review.events and self in self.app.screen_stack:
            await self._mounted_event.wait()
            with self.app.batch_update():
                await self._mount_the_rest()
                self._begin(self._overview)

    async def _mount_the_rest(self) -> None:
        """Into the room that was kept for it, so the diff does not move."""
        await self._left.mount(self.brief, self.diff.side)
        await self._right.mount(self.findings)
        await self.mount(self._notices, self._warnings, after="#panes")

    def on_resize(self) -> None:
        self.lay_out()

    def on_screen_resume(self) -> None:
        if self.review.events:
            self.store_changed()

    def lay_out(self) -> None:
        layout = self.shell.preferences.layout
        zoomed, roomy = self.zoomed, self.app.size.width >= _ROOM_FOR_BRIEF
        self.brief.display = zoomed is self.brief or (not zoomed and layout.brief and roomy)
        for pane in (self.diff, self.findings):
            pane.display = zoomed in (None, pane)
        self._left.display, self._right.display = self.brief.display, self.findings.display
        self._left.styles.width = "1fr" if zoomed else "20%"
        self._right.styles.width = "1fr" if zoomed else f"{layout.findings_percent}%"
        self.diff.offer_side(self.brief.display and not zoomed)

    def began(self) -> None:
        """The review is on show for the first time."""

    def store_changed(self) -> None:
        read = partial(desk.read_state, self.workspace, self.review_name, self.at_event)
        self.perform(read, self._take_overview, self._note_problem, latest="state")

    def take(self, review: Review) -> None:
        """Show a newer state. The desk stays on its version."""
        self.review = review
        if self.span and self.span.version.id in review.versions:
            self.span = self.span._replace(version=review.versions[self.span.version.id])
        elif review.latest_version:
            self.look_at(desk.second_look(review, review.latest_version))
            return
        self.brief.show(review)
        self.findings.show(review, self.version)
        if version := self.version:
            self._study(review, version)
        self.show_status()

    def stop_following(self) -> bool:
        """False unless findings have been followed for long enough that the desk says so."""
        if not self.situation.following:
            return False
        self._end_study()
        self.situation.unfollowed = True
        self.show_status()
        return True

    def look_at(self, span: VersionRange) -> None:
        if self.version is None or span.version.id != self.version.id:
            # What was known of another version must not be shown as this one's.
            self.findings.forget()
            self.diff.set_notes([])
        self.span, self._reveal_when_placed = span, False

        def arrived(shown: Shown) -> None:
            self._show_diff(shown)
            self.situation.problem = ""
            if self.findings.waiting:
                self.reveal_selected()
            self.show_status()

        reading = partial(desk.show_span, self.workspace, span, self.diff.ignore_whitespace)
        self.perform(reading, arrived, self._lose_diff, latest="diff")
        self.take(self.review)

    def reveal_selected(self) -> None:
        """Move the diff to where the selected finding's code is now, or to where it was removed."""
        finding = self.findings.selected
        self.diff.select_note(finding.id if finding else None)
        placed = self.findings.known.found.placed.get(finding.id) if finding else None
        self._reveal_when_placed = bool(finding and finding.anchor and not placed)
        if placed and placed.location.status != "gone":
            self.diff.reveal(placed.location.anchor)
        elif placed and finding and self.version:
            from rereview.actions.review.evidence import changed_hunk

            def go(found: tuple[Evidence, str] | None) -> None:
                in_diff = found and self.diff.diff and self.diff.diff.file(found[0].path)
                if found and self.findings.selected is finding and (in_diff or found[0].first):
                    self.diff.reveal(found[0].anchor)

            removal = partial(changed_hunk, self.workspace, self.version, finding)
            self.perform(removal, go, self._note_problem, latest="removal")

    def show_status(self) -> None:
        if not self.review.events:
            return
        self._title.show(title_of(self.review, self.version), self._who())
        notices = situation_notices(self.review, self.version, self.situation, self.key_for)
        if self.at_event:
            notices = [f"The desk as it stood then; read-only. {self.key_for('back')} goes back."]
        self._notices.show(notices)
        self.update_hints()

    def on_row_list_moved(self) -> None:
        self.findings.show_selected()
        self.reveal_selected()
        self.update_hints()

    def on_diff_pane_note_selected(self, event: DiffPane.NoteSelected) -> None:
        self.findings.select(event.key)

    def on_diff_pane_seen_toggled(self, event: DiffPane.SeenToggled) -> None:
        try:
            desk.mark_seen(self.workspace, self.review, event.key, event.seen)
        except RereviewError as error:
            self.refused(error)

    def on_diff_pane_layout_changed(self, event: DiffPane.LayoutChanged) -> None:
        names = ("split", "wrap", "tree", "ignore_whitespace")
        self.shell.remember(**{name: getattr(event, name) for name in names})

    def _who(self) -> Content:
        actor = self.situation.actor
        return line(f"as {actor}", "$text-muted") if actor else Content()

    def _begin(self, overview: Overview) -> None:
        if overview.shown is None and (latest := overview.review.latest_version):
            self.span = desk.second_look(overview.review, latest)
        self.situation.problem = overview.problem
        self.diff.set_seen(desk.seen_files(self.workspace, overview.review))
        self._take_overview(overview)
        if self.findings.waiting:
            self.reveal_selected()
        if self.at_event is None:
            self.follow_store(self.workspace)
            self.set_interval(_SURROUNDINGS_SECONDS, self._look_around_in_a_pause)
            self._look_around()
        self.began()

    def _take_overview(self, overview: Overview) -> None:
        self.situation.warnings = overview.warnings
        self._warnings.show(overview.warnings)
        if overview.review.ancestry.heads != self.review.ancestry.heads:
            self.take(overview.review)
        self.update_hints()

    def _study(self, review: Review, version: Version) -> None:
        self._end_study()
        self.findings.border_subtitle = "following their code…" if review.findings else None
        ticket = self._studying = object()
        due = time.monotonic() + _PROGRESS_SECONDS

        def show(progress: str) -> None:
            if self._studying is ticket:
                self.situation.following = progress
                self.show_status()

        def go_on(done: int, total: int) -> bool:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_SECONDS
                self.call_later(show, f"{done} of {total}")
            return self._studying is ticket and not self.closing.is_set()

        def failed(error: RereviewError) -> None:
            if not isinstance(error, Cancelled):
                self._end_study()
                self.refused(error)

        studying = partial(desk.study, self.workspace.watched(go_on), review, version)
        self.perform(studying, self._take_study, failed, latest="study")

    def _end_study(self) -> None:
        self._studying = self.findings.border_subtitle = None
        self.situation.following, self.situation.unfollowed = "", False

    def _take_study(self, known: Details) -> None:
        self._end_study()
        self.findings.known = known
        self.findings.rows.refresh()
        self.findings.show_selected()
        self.diff.set_notes(self.findings.notes())
        self.situation.of_version = known.notices
        if self._reveal_when_placed:
            self.reveal_selected()
        self.show_status()

    def _show_diff(self, shown: Shown) -> None:
        self.span, comparison = self.span or shown.span, shown.comparison
        source = partial(desk.diff_of, self.workspace, comparison)
        self.diff.show(source, shown.diff, caption=comparison.caption, notices=comparison.notices)

    def _lose_diff(self, error: RereviewError) -> None:
        def fail(_ignore_whitespace: bool) -> NoReturn:
            raise error

        self.diff.show(fail)

    def _note_problem(self, error: RereviewError) -> None:
        self.situation.problem = error.message
        self.show_status()

    def _look_around_in_a_pause(self) -> None:
        if not self.shell.keys_are_flowing:
            self._look_around()

    def _look_around(self) -> None:
        """What no event announces: edits in the working tree, and record files."""
        if self._looking or not self.is_current:
            return
        self._looking = True
        review = self.review

        def took(around: desk.LiveState) -> None:
            self._looking = False
            if review is self.review:
                self.situation.unsubmitted, self.situation.actor = around.unsubmitted, around.actor
                self.situation.warnings, self.situation.loop = around.warnings, around.loop
                self._warnings.show(around.warnings)
                self.show_status()

        def failed(error: RereviewError) -> None:
            self._looking = False
            self._note_problem(error)

        self.perform(partial(self._work.live_state, review), took, failed)
