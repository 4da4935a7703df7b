"""The keys that move through a diff."""

from dataclasses import dataclass

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.view import DiffView

_PAN_COLUMNS = 8


@dataclass
class Moving:
    view: DiffView

    @binding("j,down", "Next line", call=("line_down", 1))
    @binding("k,up", "Previous line", call=("line_up", -1))
    def _step(self, direction: int) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.step(direction)

    @binding("ctrl+d", "Half a page down", call=("half_page_down", 0.5))
    @binding("ctrl+u", "Half a page up", call=("half_page_up", -0.5))
    @binding("pagedown", "Next page", call=("next_page", 1))
    @binding("pageup", "Previous page", call=("previous_page", -1))
    def _page(self, pages: float) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.page(round(pages * max(2, port.height - 2)))

    @binding("g,home", "Top of the diff")
    def action_first_line(self) -> None:
        if self.view.section:
            self.view.jump(Position(0, 0))

    @binding("G,end", "End of the diff")
    def action_last_line(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.go_to_end()

    @binding("h,left", "Scroll left", call=("pan_left", -1))
    @binding("l,right", "Scroll right", call=("pan_right", 1))
    def _pan(self, direction: int) -> None:
        self.view.pan_to(self.view.painter.column + direction * _PAN_COLUMNS)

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
            if place := next(filter(document.starts_change, places), None):
                self.view.jump(place)

    @binding("right_curly_bracket", "Next file", "file", call=("next_file", 1))
    @binding("left_curly_bracket", "Previous file", call=("previous_file", -1))
    def _next_file(self, direction: int) -> None:
        index = self.view.port.cursor.file + direction
        if self.view.section and index < len(self.view.document.sections):
            self.view.show_file(max(0, index))

    @binding("v", "Select a range of lines")
    def action_select_range(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                self.view.range_start = None if self.view.range_start else port.cursor
