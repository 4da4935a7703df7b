"""The diff's scroll bar. It works from estimates, since files out of view have no rows yet."""

from bisect import bisect_right
from itertools import accumulate

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip

from rereview.widgets.diffs.canvas import Canvas
from rereview.widgets.diffs.document import Document, Position
from rereview.widgets.diffs.view import DiffView


class DiffScrollbar(Canvas):
    DEFAULT_CSS = "DiffScrollbar { width: 1; height: 1fr; }"

    def __init__(self, view: DiffView) -> None:
        super().__init__()
        self._view = view
        self._thumb = range(0)
        self._starts = [0]
        self._cells: list[Strip] = []
        self._measured: tuple[Document, int] | None = None

    def follow(self) -> None:
        thumb = self._find_thumb()
        if {*thumb} != {*self._thumb}:
            self.refresh(*(Region(0, y, 1, 1) for y in {*thumb} ^ {*self._thumb}))
            self._thumb = thumb

    def size_changed(self) -> None:
        self._thumb = self._find_thumb()

    def draw(self, y: int) -> Strip:
        return self._cells[y in self._thumb]

    def palette_changed(self) -> None:
        self._cells = [Strip([Segment(cell, self.palette.style("faint"))], 1) for cell in " ▐"]

    def wheel(self, down: int, right: int) -> None:
        self._view.wheel(down, right)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._drag(event.y)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event.y)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag(self, y: int) -> None:
        if not self._thumb:
            return
        share = max(0.0, min(1.0, y / max(1, self.size.height - 1)))
        target = share * (self._starts[-1] - 1)
        file = bisect_right(self._starts, target) - 1
        within = (target - self._starts[file]) / (self._starts[file + 1] - self._starts[file])
        row = int(within * len(self._view.document.sections[file].rows))
        with self._view.moving() as port:
            port.put(Position(file, row), y)

    def _find_thumb(self) -> range:
        document, slots, height = self._view.document, self._view.port.slots, self.size.height
        if not slots:
            return range(0)
        if self._measured != (document, self._view.revision):
            self._measured = (document, self._view.revision)
            self._starts = [0, *accumulate(section.weight for section in document.sections)]
        top, bottom = slots[0].place, slots[-1].place
        at_start, at_end = top == (0, 0), document.step(bottom, 1) is None
        if at_start and at_end:
            return range(0)
        size = max(1, min(height - 2, round(height * (self._share(bottom) - self._share(top)))))
        start = max(1, min(round(height * self._share(top)), height - size - 1))
        start = 0 if at_start else height - size if at_end else start
        return range(start, start + size)

    def _share(self, place: Position) -> float:
        start, end = self._starts[place.file : place.file + 2]
        within = place.row / len(self._view.document.sections[place.file].rows)
        return (start + within * (end - start)) / self._starts[-1]
