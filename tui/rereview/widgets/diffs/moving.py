"""The keys that move through a diff."""

from dataclasses import dataclass

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.view import DiffView

_PAN_COLUMNS = 8


@dataclass
class Moving:
    view: DiffView

    @binding("j,down", "Next line")
    def action_line_down(self) -> None:
        self._step(1)

    @binding("k,up", "Previous line")
    def action_line_up(self) -> None:
        self._step(-1)

    @binding("ctrl+d", "Half a page down")
    def action_half_page_down(self) -> None:
        self._page(0.5)

    @binding("ctrl+u", "Half a page up")
    def action_half_page_up(self) -> None:
        self._page(-0.5)

    @binding("pagedown", "Next page")
    def action_next_page(self) -> None:
        self._page(1)

    @binding("pageup", "Previous page")
    def action_previous_page(self) -> None:
        self._page(-1)

    @binding("g,home", "Top of the diff")
    def action_first_line(self) -> None:
        if self.view.section:
            self.view.jump(Position(0, 0))

    @binding("G,end", "End of the diff")
    def action_last_line(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.go_to_end()

    @binding("h,left", "Scroll left")
    def action_pan_left(self) -> None:
        self.view.pan_to(self.view.painter.column - _PAN_COLUMNS)

    @binding("l,right", "Scroll right")
    def action_pan_right(self) -> None:
        self.view.pan_to(self.view.painter.column + _PAN_COLUMNS)

    @binding("0", "Scroll to the start of the line")
    def action_line_start(self) -> None:
        self.view.pan_to(0)

    @binding("dollar_sign", "Scroll to the end of the line")
    def action_line_end(self) -> None:
        if self.view.section:
            self.view.pan_to_end()

    @binding("right_square_bracket", "Next change", "change")
    def action_next_hunk(self) -> None:
        self._next_change(1)

    @binding("left_square_bracket", "Previous change")
    def action_previous_hunk(self) -> None:
        self._next_change(-1)

    @binding("right_curly_bracket", "Next file", "file")
    def action_next_file(self) -> None:
        self._next_file(1)

    @binding("left_curly_bracket", "Previous file")
    def action_previous_file(self) -> None:
        self._next_file(-1)

    @binding("v", "Select a range of lines")
    def action_select_range(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                self.view.range_start = None if self.view.range_start else port.cursor

    def _step(self, direction: int) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.step(direction)

    def _page(self, pages: float) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.page(round(pages * max(2, port.height - 2)))

    def _next_change(self, direction: int) -> None:
        if self.view.section:
            document = self.view.document
            places = document.walk(self.view.port.cursor, direction)
            if place := next(filter(document.starts_change, places), None):
                self.view.jump(place)

    def _next_file(self, direction: int) -> None:
        index = self.view.port.cursor.file + direction
        if self.view.section and index < len(self.view.document.sections):
            self.view.show_file(max(0, index))
