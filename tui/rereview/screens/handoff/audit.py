"""The audit: every rejection, whether its feedback could reach the worker, and what it said."""

from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.handoff.audit import audit
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import TitleBar, WarningBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.row_list import FAR, RowList
from rereview.widgets.base.safe import line, prose, stacked
from rereview.workspace.context import Workspace
from rereview_core.handoff.audit import Audit, Rejection
from rereview_core.handoff.records import iso_time

_STATUS_WIDTH, _DATE_WIDTH = 21, 12
_MAX_NAME_WIDTH = 64


class AuditScreen(Page):
    SCOPES = ("audit", *Page.SCOPES)
    AUTO_FOCUS = "RowList"
    DEFAULT_CSS = """
    AuditScreen > RowList { height: 2fr; padding: 0 1; }
    AuditScreen > Reading { height: 3fr; padding: 0 1; border-top: solid $panel; }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._audit: Audit | None = None
        self._only_failed = self._with_finished = False
        self._name_width = 0
        self._rows: RowList[Rejection] = RowList(self._row)
        self._detail = Static()
        self._reading = Reading(self._detail, can_focus=False)
        self._title, self._problems = TitleBar(), WarningBar()

    def compose(self) -> ComposeResult:
        yield from (self._title, self._rows, self._reading, self._problems, KeyBar())

    def on_mount(self) -> None:
        self._show()
        self.call_after_refresh(self.follow_store, self.workspace)

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.store_changed)

    def store_changed(self) -> None:
        def take(found: Audit) -> None:
            if found != self._audit:
                self._audit = found
                self._show()

        self.perform(partial(audit, self.workspace), take, latest="audit")

    def on_row_list_moved(self) -> None:
        current = self._rows.current
        self._detail.update(_detail(current) if current else "")
        self._reading.scroll_home(animate=False)

    def on_row_list_chosen(self) -> None:
        self.action_open()

    @binding("enter", "Open the review's desk", "open", when="_rows.current")
    def action_open(self) -> None:
        if current := self._rows.current:
            self.open("desk", self.workspace, current.review)

    @binding("f", "Show only what fell through, or every rejection", "only failed")
    def action_only_failed(self) -> None:
        self._only_failed = not self._only_failed
        self._show()

    @binding("a", "Show finished work too, or only what is still live", "all")
    def action_finished(self) -> None:
        self._with_finished = not self._with_finished
        self._show()

    @property
    def _in_view(self) -> Audit:
        """With no live work, the finished is all that there is to show."""
        found = self._audit or Audit([], [])
        live = [rejection for rejection in found.rejections if rejection.live]
        return found._replace(rejections=live) if live and not self._with_finished else found

    @binding(
        "n",
        "Next rejection that fell through",
        "next failed",
        when=lambda self: self._in_view.failed,
    )
    def action_next_failed(self) -> None:
        every, current = self._in_view.rejections, self._rows.current
        after = every.index(current) + 1 if current else 0
        wanted = next((r for r in (*every[after:], *every[:after]) if r.warnings), None)
        self._rows.select(lambda rejection: rejection is wanted)
        self.on_row_list_moved()

    @binding("H", "See and hand over the worker's prompt", "handoff", when="_rows.current")
    def action_handoff(self) -> None:
        if current := self._rows.current:
            self.open("handoff", self.workspace, current.review)

    @binding("J,space", "Scroll the feedback down", "read on", when="_rows.current")
    def action_read_on(self) -> None:
        self._reading.scroll_page_down(animate=False)

    @binding("K", "Scroll the feedback up")
    def action_read_back(self) -> None:
        self._reading.scroll_page_up(animate=False)

    @binding("j,down", "Next rejection", call=("down", 1))
    @binding("k,up", "Previous rejection", call=("up", -1))
    @binding("g,home", "First rejection", call=("first", -FAR))
    @binding("G,end", "Last rejection", call=("last", FAR))
    def _move(self, distance: int) -> None:
        self._rows.move(distance)

    def _show(self) -> None:
        found, before = self._in_view, self._rows.current
        shown = found.failed if self._only_failed else found.rejections
        self._name_width = min(max((len(r.review) for r in shown), default=0), _MAX_NAME_WIDTH)
        said = found.outcome if self._audit else "Reading…"
        self._rows.show(
            shown or [Content(), line(said, "$text-muted")],
            lambda rejection: before is not None and rejection.event == before.event,
        )
        hidden = len(self._audit.rejections) - len(found.rejections) if self._audit else 0
        scope = [
            "only those" if self._only_failed else "",
            f"live work; {hidden:,} more in finished work" if hidden else "",
        ]
        style = "bold $text-error" if found.failed else "$text-muted"
        self._title.show(
            Content.assemble(("Audit  ", "bold"), (said, style)),
            line(" · ".join(filter(None, scope)), "$text-muted"),
        )
        self._problems.show(found.problems)
        self.on_row_list_moved()
        self.update_hints()

    def _row(self, rejection: Rejection, width: int) -> Content:
        mark, style = ("⚠", "bold $text-error") if rejection.warnings else ("✓", "$text-success")
        room = max(8, min(self._name_width, width - _STATUS_WIDTH - _DATE_WIDTH))
        name = rejection.review
        # Its end tells the packages of one mission apart.
        name = name if len(name) <= room else f"{name[: room - 8]}…{name[-7:]}"
        facts = f"  {iso_time(rejection.time)[:10]}"
        if width - room > 3 * _STATUS_WIDTH:
            facts += f"  {' → '.join(rejection.lanes):<23}  {rejection.reviewer}"
        return Content.assemble(
            (f"{mark} {rejection.feedback}".ljust(_STATUS_WIDTH), style),
            line(name.ljust(room)),
            line(facts, "$text-muted"),
        )


def _detail(rejection: Rejection) -> Content:
    move = " → ".join(rejection.lanes)
    facts = f"{move} · {rejection.reviewer} · {iso_time(rejection.time)} · log in {rejection.log}"
    parts = [stacked([line(rejection.review, "bold"), line(facts, "$text-muted")])]
    parts += [line(str(warning), "bold $text-error") for warning in rejection.warnings]
    if rejection.served_instead and not rejection.warnings:
        held = f"The next version came from a worker who held only {rejection.served_instead}."
        parts.append(line(held, "$text-warning"))
    if rejection.text and not rejection.warnings:
        parts.append(line(f"From {rejection.source}:", "$text-muted"))
    return stacked([*parts, prose(rejection.text)] if rejection.text else parts, gap=1)
