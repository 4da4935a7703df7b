"""The board: every review by lane, with whose turn it is and what is falling through."""

from functools import partial
from itertools import groupby

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from rereview.actions.review.listing import list_reviews
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import TitleBar, WarningBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.lanes import lane_badge
from rereview.widgets.base.row_list import FAR, RowList
from rereview.widgets.base.safe import line
from rereview.workspace.context import Workspace
from rereview_core.review.summary import Summary
from rereview_core.text import counted

# What waits for the reviewer comes first.
_LANE_ORDER = (
    *("in_review", "for_review", "in_progress", "claimed", "planned"),
    *("blocked", "approved", "done", "canceled"),
)
_AGES = ((86_400, "d"), (3_600, "h"), (60, "m"))
_ROOM_FOR_DETAIL = 110
_MAX_NAME_WIDTH = 56


class BoardScreen(Page):
    SCOPES = ("board", *Page.SCOPES)
    AUTO_FOCUS = "RowList"
    DEFAULT_CSS = """
    BoardScreen > RowList { height: 1fr; padding: 0 1; }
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
        self._name_width = 0
        self._rows: RowList[Summary] = RowList(self._row)
        self._filter = Input(placeholder="Filter: words that a review must have", compact=True)
        self._title, self._warnings = TitleBar(), WarningBar()

    def compose(self) -> ComposeResult:
        yield from (self._title, self._rows, self._warnings, self._filter, KeyBar())

    def on_mount(self) -> None:
        self._show()
        self.call_after_refresh(self.follow_store, self.workspace)

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.store_changed)

    def store_changed(self) -> None:
        def take(summaries: list[Summary]) -> None:
            self._summaries = summaries
            self._show()

        self.perform(partial(list_reviews, self.workspace), take, latest="list")

    def on_row_list_moved(self) -> None:
        current = self._rows.current
        self._on = current.name if current else self._on
        self._warnings.show(current.warnings if current else ())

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

    def _show(self) -> None:
        every, query = self._summaries or [], self._filter.value
        shown = [summary for summary in every if summary.matches(query)] if query else every
        self._name_width = min(max((len(s.name) for s in shown), default=0), _MAX_NAME_WIDTH)
        rows: list[Summary | Content] = []
        ordered = sorted(shown, key=lambda summary: _LANE_ORDER.index(summary.lane))
        for lane, group in groupby(ordered, key=lambda summary: summary.lane):
            members = list(group)
            heading = Content.assemble(lane_badge(lane), (f" {len(members):,}", "$text-muted"))
            rows += [Content(), heading, *members]
        if not rows and self._summaries is not None:
            none = f"No reviews yet. {self.key_for('new')} starts one from the present changes."
            rows = [Content(), line("No review matches." if every else none, "$text-muted")]
        self._rows.show(rows, lambda summary: summary.name == self._on)
        self._title.show(
            self._heading(every, shown), line(str(self.workspace.root.name), "$text-muted")
        )
        current = self._rows.current
        self._warnings.show(current.warnings if current else ())
        self.update_hints()

    def _heading(self, every: list[Summary], shown: list[Summary]) -> Content:
        count = counted(len(every), "review")
        facts = [f"{len(shown):,} of {count}" if len(shown) != len(every) else count]
        if yours := sum(summary.turn == "reviewer" for summary in shown):
            facts.append(f"{yours:,} for you")
        warned = sum(bool(summary.warnings) for summary in shown)
        alarm = (f"  ⚠ {warned:,} falling through" if warned else "", "bold $text-error")
        return Content.assemble(("rereview  ", "bold"), (" · ".join(facts), "$text-muted"), alarm)

    def _row(self, summary: Summary, width: int) -> Content:
        def cell(text: str, cells: int, style: str = "") -> Content:
            return line(text, style).truncate(cells, ellipsis=True, pad=True) + "  "

        name_width = min(self._name_width, width // 3 + 4)
        name = (
            summary.name
            if len(summary.name) <= name_width
            else "…" + summary.name[1 - name_width :]
        )
        yours = summary.turn == "reviewer"
        turn = "your turn" if yours else (summary.worker or "worker") if summary.turn else ""
        opened = f"{summary.open_findings} open" if summary.open_findings else ""
        cells = [
            cell(name, name_width, "bold"),
            cell(turn, 10, "$text-primary" if yours else "$text-accent"),
            cell(opened, 8, "$text-warning"),
        ]
        if width >= _ROOM_FOR_DETAIL:
            cells += [
                cell(
                    f"{summary.undecided} to decide" if summary.undecided else "",
                    13,
                    "$text-warning",
                ),
                cell(summary.version or "", 3, "$text-muted"),
                cell(counted(summary.rounds, "round") if summary.rounds else "", 9, "$text-muted"),
                cell(_age(self.workspace.now() - summary.updated), 4, "$text-muted"),
            ]
        codes = ", ".join(dict.fromkeys(warning.code for warning in summary.warnings))
        alarm = (f"⚠ {codes}  " if codes else "", "bold $text-error")
        flag = (f"({summary.flag})  " if summary.flag else "", "bold $text-warning")
        return Content.assemble(*cells, alarm, flag, line(summary.title))


def _age(seconds: float) -> str:
    return next((f"{seconds // size:.0f}{unit}" for size, unit in _AGES if seconds >= size), "now")
