"""The board: the reviews, whose turn it is, what agents are at, and what is falling through."""

from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Static

from rereview.actions.agents.runs import activities
from rereview.actions.board.remarks import Remark, RemarkReader
from rereview.actions.review.listing import list_reviews
from rereview.screens.base.page import Page
from rereview.screens.board.rows import BoardRows
from rereview.screens.sending.part import Sending
from rereview.widgets.base.bars import TitleBar, WarningBar
from rereview.widgets.base.bindings import adopt, binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.row_list import FAR, RowList
from rereview.widgets.base.safe import line
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Activity
from rereview_core.errors import RereviewError
from rereview_core.review.summary import Summary
from rereview_core.text import counted

# A merge leaves no event, so git is asked again from time to time.
_MERGE_SECONDS = 5
_ACTIVITY_SECONDS = 1


class BoardScreen(Page):
    SCOPES = ("board", "sending", *Page.SCOPES)
    AUTO_FOCUS = "RowList"
    DEFAULT_CSS = """
    BoardScreen > RowList { height: 1fr; padding: 0 1; }
    BoardScreen > #detail { height: auto; max-height: 35%; padding: 0 1; background: $surface; }
    BoardScreen > Input { display: none; padding: 0 1; }
    """

    def __init__(
        self, workspace: Workspace, on: str | None = None, summaries: list[Summary] | None = None
    ) -> None:
        """`on` names the review to start on; `summaries` may be read ahead."""
        super().__init__()
        self.workspace: Workspace = workspace
        self._on = on
        self._summaries = summaries
        self._shows_finished = False
        self._lines = BoardRows()
        self._rows: RowList[Summary] = RowList(self._lines.draw)
        self._detail = Static(id="detail")
        self._remarks, self._remarking = RemarkReader(workspace), False
        self.parts |= adopt(self, Sending(self, workspace, self._current_name))
        self._filter = Input(placeholder="Filter: words that a review must have", compact=True)
        self._title, self._warnings = TitleBar(), WarningBar()

    def compose(self) -> ComposeResult:
        yield from (self._title, self._rows, self._detail, self._warnings)
        yield from (self._filter, KeyBar())

    def on_mount(self) -> None:
        self._show()
        self.call_after_refresh(self.follow_store, self.workspace)
        self.set_interval(_MERGE_SECONDS, self._read_remarks_in_a_pause)
        self._watch = self.set_interval(_ACTIVITY_SECONDS, self._read_activities)

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.store_changed)

    def store_changed(self) -> None:
        def take(summaries: list[Summary]) -> None:
            self._summaries = summaries
            self._show()
            self._read_remarks()
            self._read_activities()

        self.perform(partial(list_reviews, self.workspace), take, latest="list")

    def on_row_list_moved(self) -> None:
        current = self._rows.current
        self._on = current.name if current else self._on
        self._show_current()

    def on_row_list_chosen(self) -> None:
        self.action_open()

    def on_input_changed(self) -> None:
        self._show()

    def on_input_submitted(self) -> None:
        self._filter.display = bool(self._filter.value)
        self.set_focus(self._rows)

    def offers(self, action: str) -> bool:
        return (action == "back" and self._filter.display) or super().offers(action)

    def action_back(self) -> None:
        if self._filter.display:
            self._filter.value = ""
            self.on_input_submitted()
        else:
            super().action_back()

    @binding("enter", "Open the review's desk", "open", when="_rows.current")
    def action_open(self) -> None:
        if current := self._rows.current:
            self._open_desk(current.name)

    @binding("slash", "Filter by name, title, lane, worker, turn or `warning`", "filter")
    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)
        self.update_hints()

    @binding("f", "Show or hide the finished reviews", "finished")
    def action_toggle_finished(self) -> None:
        self._shows_finished = not self._shows_finished
        self._show()

    @binding("n", "Review the present changes", "new")
    def action_new(self) -> None:
        from rereview.screens.board.starting import offer_to_start

        offer_to_start(self, self.workspace, self._open_desk)

    @binding("H", "See and hand over the worker's prompt", "handoff", when="_rows.current")
    def action_handoff(self) -> None:
        if current := self._rows.current:
            self.open("handoff", self.workspace, current.name)

    @binding(
        "T", "Step through the timeline and the worker's drift", "timeline", when="_rows.current"
    )
    def action_stepper(self) -> None:
        if current := self._rows.current:
            self.open("stepper", self.workspace, current.name)

    @binding("U", "Audit every rejection's feedback", "audit")
    def action_audit(self) -> None:
        self.open("audit", self.workspace)

    @binding("D", "Play a demo scenario", "demo")
    def action_demo(self) -> None:
        self.open("demo")

    @binding("j,down", "Next review", call=("down", 1))
    @binding("k,up", "Previous review", call=("up", -1))
    @binding("g,home", "First review", call=("first", -FAR))
    @binding("G,end", "Last review", call=("last", FAR))
    def _move(self, distance: int) -> None:
        self._rows.move(distance)

    def _open_desk(self, name: str) -> None:
        self._on = name
        self.open("desk", self.workspace, name)

    def _current_name(self) -> str | None:
        return self._rows.current.name if self._rows.current else None

    def _read_activities(self) -> None:
        """A process that dies leaves no event."""

        def take(found: dict[str, Activity]) -> None:
            if found != self._lines.activities:
                self._lines.activities = found
                self._show()

        def failed(error: RereviewError) -> None:
            self._watch.stop()
            self.refused(error)

        if self.is_current:
            reading = partial(activities, self.workspace, self._summaries or [])
            self.perform(reading, take, failed, latest="activities")

    def _read_remarks_in_a_pause(self) -> None:
        if self.is_current and not self._remarking and not self.shell.keys_are_flowing:
            self._read_remarks()

    def _read_remarks(self) -> None:
        def take(remarks: dict[str, Remark]) -> None:
            self._remarking = False
            if remarks != self._lines.remarks:
                self._lines.remarks = remarks
                self._show()

        self._remarking = True  # It stays so after a failure, which is then told only once.
        self.perform(partial(self._remarks.read, self._summaries or []), take, latest="why")

    def _show(self) -> None:
        """A filter looks among the finished reviews too."""
        every, query, lines = self._summaries or [], self._filter.value, self._lines
        shown = every
        hidden: list[Summary] = []
        if query:
            shown = [summary for summary in every if summary.matches(query, lines.state(summary))]
        elif not self._shows_finished:
            shown = []
            for summary in every:
                (hidden if lines.ending(summary) else shown).append(summary)
        lines.now = self.workspace.now()
        rows = lines.listed(shown, every)
        if hidden:
            rows += [Content(), lines.hidden(hidden, self.key_for("toggle_finished"))]
        if not rows and self._summaries is not None:
            none = f"No reviews yet. {self.key_for('new')} starts one from the present changes."
            rows = [Content(), line("No review matches." if every else none, "$text-muted")]
        self._rows.show(rows, lambda summary: summary.name == self._on)
        self._title.show(
            self._heading(every, shown), line(str(self.workspace.root.name), "$text-muted")
        )
        self._show_current()
        self.update_hints()

    def _show_current(self) -> None:
        current = self._rows.current
        self._warnings.show(current.warnings if current else ())
        if (detail := self._lines.detail(current)) or self._detail.display:
            self._detail.display = bool(detail)
            self._detail.update(detail)

    def _heading(self, every: list[Summary], shown: list[Summary]) -> Content:
        count = counted(len(every), "review")
        facts = [f"{len(shown):,} of {count}" if len(shown) != len(every) else count]
        if yours := sum(map(self._lines.needs_reviewer, shown)):
            facts.append(f"{yours:,} for you")
        warned = sum(bool(summary.warnings) for summary in shown)
        alarm = (f"  ⚠ {warned:,} falling through" if warned else "", "bold $text-error")
        return Content.assemble(("rereview  ", "bold"), (" · ".join(facts), "$text-muted"), alarm)
