"""The keys that move through a diff."""

from dataclasses import dataclass
from itertools import islice

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.going import Going
from rereview.widgets.diffs.view import DiffView, has_unasked
from rereview_core.review.anchors import Anchor

_PAN_COLUMNS = 8
_MAX_PAGES = 100  # Each line on the way is measured.


@dataclass
class Moving:
    """A count that was typed first repeats a move, or names the line for `g` and `G`."""

    view: DiffView
    going: Going

    def _times(self) -> int:
        return self.view.take_count() or 1

    def _go_to_counted_line(self) -> bool:
        line, section = self.view.take_count(), self.view.section
        if line and section:
            self.going.reveal(Anchor(section.file.path, line, line))
        return bool(line)

    @binding("j,down", "Next line", call=("line_down", 1))
    @binding("k,up", "Previous line", call=("line_up", -1))
    def _step(self, direction: int) -> None:
        times = self._times()
        if not self.view.section:
            return
        with self.view.moving() as port:
            if times == 1:
                port.step(direction)
            elif places := [*islice(self.view.document.walk(port.cursor, direction), times)]:
                port.go(places[-1])

    @binding("ctrl+d", "Half a page down", call=("half_page_down", 0.5))
    @binding("ctrl+u", "Half a page up", call=("half_page_up", -0.5))
    @binding("pagedown", "Next page", call=("next_page", 1))
    @binding("pageup", "Previous page", call=("previous_page", -1))
    def _page(self, pages: float) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.page(round(pages * min(self._times(), _MAX_PAGES) * max(2, port.height - 2)))

    @binding("g,home", "Top of the diff")
    def action_first_line(self) -> None:
        if self.view.section and not self._go_to_counted_line():
            self.view.jump(Position(0, 0))

    @binding("G,end", "End of the diff; after a count, that line of the file")
    def action_last_line(self) -> None:
        if self.view.section and not self._go_to_counted_line():
            with self.view.moving() as port:
                port.go_to_end()

    @binding("h,left", "Scroll left", call=("pan_left", -1))
    @binding("l,right", "Scroll right", call=("pan_right", 1))
    def _pan(self, direction: int) -> None:
        self.view.pan_to(self.view.painter.column + direction * self._times() * _PAN_COLUMNS)

    @binding("0", "Scroll to the start of the line")
    def action_line_start(self) -> None:
        self.view.pan_to(0)

    @binding("dollar_sign", "Scroll to the end of the line")
    def action_line_end(self) -> None:
        if self.view.section:
            self.view.pan_to_end()

    @binding("right_square_bracket", "Next change", "change", call=("next_hunk", 1))
    @binding("left_square_bracket", "Previous change", call=("previous_hunk", -1))
    def _next_change(self, direction: int) -> None:
        if self.view.section:
            document = self.view.document
            places = document.walk(self.view.port.cursor, direction)
            if starts := [*islice(filter(document.starts_change, places), self._times())]:
                self.view.jump(starts[-1])

    @binding(
        "right_parenthesis",
        "Next change that no finding asked for",
        "unasked",
        when=has_unasked,
        call=("next_unasked", 1),
    )
    @binding(
        "left_parenthesis",
        "Previous change that no finding asked for",
        call=("previous_unasked", -1),
    )
    def _next_unasked(self, direction: int) -> None:
        view = self.view
        if view.section and (place := view.document.next_unasked(view.port.cursor, direction)):
            view.screen.set_focus(view)
            view.jump(place)
        else:
            view.notify("No change in this diff is marked as unasked.")

    @binding("right_curly_bracket", "Next file", "file", call=("next_file", 1))
    @binding("left_curly_bracket", "Previous file", call=("previous_file", -1))
    def _next_file(self, direction: int) -> None:
        at, last = self.view.port.cursor.file, len(self.view.document.sections) - 1
        if self.view.section and at + direction <= last:
            self.view.show_file(max(0, min(at + direction * self._times(), last)))

    @binding("v", "Select a range of lines")
    def action_select_range(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                self.view.range_start = None if self.view.range_start else port.cursor
