"""Which panes show, how wide they are, and which of them the keys move in."""

from textual.widget import Widget

from rereview.screens.desk.state import Desk
from rereview.widgets.base.bindings import binding
from rereview.widgets.desk.brief_pane import BriefPane
from rereview.widgets.desk.findings_pane import FindingsPane
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.config.preferences import FINDINGS_PERCENT

# What the diff's keys do while another pane has the focus.
_SCROLLS = {
    "line_down": "scroll_down",
    "line_up": "scroll_up",
    "first_line": "scroll_home",
    "last_line": "scroll_end",
    **dict.fromkeys(("half_page_down", "next_page"), "page_down"),
    **dict.fromkeys(("half_page_up", "previous_page"), "page_up"),
}
_RESIZE_STEP = 5
_Pane = BriefPane | DiffPane | FindingsPane
_ROOM_FOR_DETAILS = 32


class Panes:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.zoomed: _Pane | None = None
        desk.lay_out = self.lay_out

    @property
    def pane(self) -> _Pane:
        """The pane that has the focus."""
        desk = self._desk
        if desk.page.focused is desk.brief:
            return desk.brief
        return desk.findings if desk.page.focused is desk.findings.rows else desk.diff

    def lay_out(self) -> None:
        desk, frame, zoomed = self._desk, self._desk.frame, self.zoomed
        columns = {desk.brief: frame.left, desk.diff: frame.middle, desk.findings: frame.right}
        listed = bool(desk.findings.listed) if desk.review.events else frame.expects_findings
        frame.lay_out(has_findings=listed, zoomed=columns[zoomed] if zoomed else None)
        desk.brief.display, desk.findings.display = frame.left.display, frame.right.display
        desk.below.display = bool(desk.covered) or (desk.deciding and not zoomed)
        # A form also covers the footer; the panel at rest has a border.
        desk.below.styles.height = desk.covered - 1 if desk.covered else desk.panel_rows + 2
        low = desk.page.app.size.height < _ROOM_FOR_DETAILS
        desk.findings.set_class(desk.below.display and low and not zoomed, "list-first")

    def lift_toasts(self) -> None:
        """Above all that is under the panes: warnings, progress and evidence."""
        page = self._desk.page
        below = page.size.height - page.query_one("#panes").region.bottom
        for toasts in page.query("ToastRack"):
            toasts.styles.margin = (0, 0, below, 0)

    def send(self, name: str) -> None:
        """Do one of the diff's actions, or its like in the pane that has the focus."""
        desk = self._desk
        scroll = _SCROLLS.get(name)
        if self.pane is desk.brief and name == "select_range":
            desk.brief.toggle_range()
        elif self.pane is desk.diff or scroll is None:
            before = desk.diff.note_at_cursor()
            getattr(desk.diff, f"action_{name}")()
            # The finding that the cursor comes to is the one that the next key acts on.
            if (note := desk.diff.note_at_cursor()) and note != before:
                desk.findings.select(note.key)
        elif self.pane is desk.findings and scroll.startswith("page"):
            getattr(desk.findings.detail, f"scroll_{scroll}")(animate=False)
        else:
            getattr(desk.page.focused, f"action_{scroll}")()

    @binding("tab", "Next pane")
    def action_next_pane(self) -> None:
        panes: list[_Pane] = [self._desk.diff, self._desk.findings, self._desk.brief]
        shown = [pane for pane in panes if pane.display or self.zoomed]
        shown = [pane for pane in shown if pane is not self._desk.findings or pane.listed]
        following = shown[(shown.index(self.pane) + 1) % len(shown)]
        self._enter(following, zoom=self.zoomed is not None)

    @binding("z", "Zoom the pane")
    def action_zoom(self) -> None:
        self._enter(self.pane, zoom=self.zoomed is None)

    @binding("b", "Show or fold the brief")
    def action_toggle_brief(self) -> None:
        desk = self._desk
        if self.zoomed is desk.brief:
            self._enter(desk.diff, zoom=False)
            return
        was_shown = desk.brief.display
        desk.page.shell.remember(brief=not was_shown)
        self._enter(self.pane, zoom=False)
        if not was_shown and not desk.brief.display:  # There is no room beside the others.
            self._enter(desk.brief, zoom=True)

    @binding("greater_than_sign", "Narrow the findings pane", call=("narrower", -_RESIZE_STEP))
    @binding("less_than_sign", "Widen the findings pane", call=("wider", _RESIZE_STEP))
    def _resize(self, change: int) -> None:
        percent = self._desk.page.shell.preferences.layout.findings_percent + change
        if percent in FINDINGS_PERCENT:
            self._desk.page.shell.remember(findings_percent=percent)
            self.lay_out()

    def unzoom(self) -> bool:
        """False if no pane was zoomed."""
        if not self.zoomed:
            return False
        self._enter(self.pane, zoom=False)
        return True

    def _enter(self, pane: _Pane, *, zoom: bool) -> None:
        desk = self._desk
        self.zoomed = pane if zoom else None
        self.lay_out()
        target: Widget = desk.diff.view
        if pane is desk.findings:
            target = desk.findings.rows
        elif pane is desk.brief and pane.display:
            target = desk.brief
        desk.page.set_focus(target)
