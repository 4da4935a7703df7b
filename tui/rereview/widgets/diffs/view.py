"""The continuous diff on screen: drawing, the cursor, range selection and the mouse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.segment import Segment
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from rereview.widgets.base.counting import Counting
from rereview.widgets.diffs.canvas import Canvas
from rereview.widgets.diffs.cells import Cells, steady
from rereview.widgets.diffs.document import Document, Position
from rereview.widgets.diffs.notes import Selection
from rereview.widgets.diffs.painter import Painter
from rereview.widgets.diffs.palette import CURSOR, PLAIN, SELECTED
from rereview.widgets.diffs.section import Section
from rereview.widgets.diffs.viewport import Slot, Viewport
from rereview_core.diffs.rows import Code

_WHEEL_LINES = 3
_FOLDED_IN_VIEW = 4  # Of the files that the first look passes over.
_CACHED_STRIPS = 600


class DiffView(Canvas, Counting, can_focus=True):
    """Change the rows inside `keeping_place`, and the cursor inside `moving`."""

    DEFAULT_CSS = "DiffView { width: 1fr; height: 1fr; }"

    class RowClicked(Message):
        """The cursor is on the clicked row by now."""

    def __init__(self, *, wrap: bool, on_move: Callable[[], None]) -> None:
        """`on_move` is a call and not a message, so that what it changes shares the frame."""
        super().__init__()
        self._on_move = on_move
        self.document = Document()
        self.painter = Painter(self.palette)
        self.painter.wrap = wrap
        self.port = Viewport(self.document, self._height)
        self.port.height = 24
        self.range_start: Position | None = None
        self.placeholder = ""
        self.revision = 0  # Rises whenever the rows may have changed.
        self._strips: LRUCache[tuple[Slot, int, int], Strip] = LRUCache(_CACHED_STRIPS)
        self._pressed: Position | None = None

    @property
    def section(self) -> Section | None:
        """The file under the cursor."""
        return self.document.sections[self.port.cursor.file] if self.port.slots else None

    def count_changed(self) -> None:
        self._on_move()

    def selected_lines(self) -> Selection | None:
        if not self.port.slots:
            return None
        return self.document.selection(self.range_start or self.port.cursor, self.port.cursor)

    @contextmanager
    def moving(self) -> Iterator[Viewport]:
        """Repaints as little as the move needs."""
        port = self.port
        slots, cursor, start = port.slots, port.cursor, self.range_start
        yield port
        if self.range_start and port.cursor.file != self.range_start.file:
            self._hold_in_file(self.range_start.file)
        if slots != port.slots or start != self.range_start:
            self.refresh()
        else:
            low, high = sorted((cursor, port.cursor))
            for y, slot in enumerate(slots):
                if slot.place in (low, high) or (start and low < slot.place < high):
                    self.refresh(Region(0, y, self.painter.width, 1))
        self._on_move()

    @contextmanager
    def keeping_place(self) -> Iterator[None]:
        """The cursor stays on its line of code, and that line where it is on screen."""
        port, mark, start_mark, y, part = self.port, None, None, 0, 0
        if port.slots:
            mark, y = self.document.bookmark(port.cursor), port.cursor_y
            start_mark = self.range_start and self.document.bookmark(self.range_start)
            part = port.slots[y].part
        yield
        self._forget()
        document = port.document = self.document
        place = document.find(mark) if mark else None
        self.range_start = document.find(start_mark) if start_mark else None
        if place:
            port.put(place, y, part)
        elif document.sections:
            first = document.first_to_read()
            labelled = sum(not section.seen for section in document.sections[:first])
            self._start_at(first, below=min(first, _FOLDED_IN_VIEW) if labelled else 0)
        else:
            port.slots = []
        self.call_later(self._on_move)  # We may be in the middle of a frame.

    def jump(self, place: Position) -> None:
        with self.moving() as port:
            port.jump(place)

    def show_file(self, index: int) -> None:
        with self.moving():
            self.range_start = None
            self._start_at(index)

    def pan_to(self, column: int) -> None:
        """Scroll sideways, no further than the longest line in view needs."""
        rows = (self._overhang(slot.place) for slot in self.port.slots)
        column = max(0, min(column, max(rows, default=0)))
        if column != self.painter.column:
            self.painter.column = column
            self._strips.clear()
            self.refresh()
            self._on_move()

    def pan_to_end(self) -> None:
        self.pan_to(self._overhang(self.port.cursor))

    def show_match(self) -> None:
        """Bring the search match on the cursor's row into view, however long the line."""
        place = self.port.cursor
        section = self.document.sections[place.file]
        room = self.painter.room(section)
        for cells in self._cells(place):
            if (column := cells.first_found()) is None:
                continue
            if not self.painter.wraps(section, self.document[place]):
                self.pan_to(0 if column < room * 3 // 4 else column - room // 3)
                return
            part = sum(start <= column for start in cells.breaks(room)) - 1
            if Slot(place, part) not in self.port.slots:
                with self.moving() as port:
                    port.put(place, port.height // 4, part)
            return

    def palette_changed(self) -> None:
        self.painter.palette = self.palette
        self._forget()

    def draw(self, y: int) -> Strip:
        slots = self.port.slots
        return self._strip(slots[y]) if y < len(slots) else self._empty_line(y)

    def prepare(self, slot: Slot) -> None:
        """Paint a line ahead of need. The strip keeps its terminal codes."""
        strip = self._strip(slot)
        strip.divide([strip.cell_length])
        strip.render(self.app.console)

    def size_changed(self) -> None:
        with self.keeping_place():
            self.painter.width, self.port.height = self.size.width, max(1, self.size.height)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button != 1 or not 0 <= event.y < len(self.port.slots):
            return
        with self.moving() as port:
            self.range_start = (self.range_start or port.cursor) if event.shift else None
            port.cursor = self._pressed = port.slots[event.y].place
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed is None or not self.port.slots:
            return
        with self.moving() as port:
            if not 0 <= event.y < port.height:
                port.scroll(-1 if event.y < 0 else 1)
            port.cursor = port.slots[max(0, min(event.y, len(port.slots) - 1))].place
            if port.cursor != self._pressed:
                self.range_start = self.range_start or self._pressed

    def on_mouse_up(self) -> None:
        if self._pressed is not None:
            self.release_mouse()
            self._pressed = None
            if not self.range_start:
                self.post_message(self.RowClicked())

    def wheel(self, down: int, right: int) -> None:
        if right:
            self.pan_to(self.painter.column + right * 2 * _WHEEL_LINES)
        elif self.port.slots:
            with self.moving() as port:
                port.scroll(down * _WHEEL_LINES)

    def _strip(self, slot: Slot) -> Strip:
        section = self.document.sections[slot.place.file]
        key = (slot, section.revision, self._lit(slot.place))
        if (strip := self._strips.get(key)) is None:
            row = section.rows[slot.place.row]
            strip = self._strips[key] = self.painter.paint(section, row, slot.part, key[2])
        return strip

    def _start_at(self, file: int, below: int = 0) -> None:
        """The file's header `below` the top, and the cursor on its first change."""
        self.port.put(Position(file, 0), below)
        change = self.document.first_change(file)
        if Slot(change) in self.port.slots:
            self.port.cursor = change

    def _hold_in_file(self, file: int) -> None:
        last = len(self.document.sections[file].rows) - 1
        self.port.go(Position(file, last if self.port.cursor.file > file else 0))

    def _height(self, place: Position) -> int:
        section = self.document.sections[place.file]
        return self.painter.height(section, section.rows[place.row])

    def _cells(self, place: Position) -> list[Cells]:
        section, row = self.document.sections[place.file], self.document[place]
        return self.painter.cells(section, row) if isinstance(row, Code) else []

    def _overhang(self, place: Position) -> int:
        section = self.document.sections[place.file]
        if self.painter.wraps(section, self.document[place]):
            return 0
        room = self.painter.room(section)
        return max((cells.width - room for cells in self._cells(place)), default=0)

    def _lit(self, place: Position) -> int:
        cursor, start = self.port.cursor, self.range_start
        if start and min(start, cursor) <= place <= max(start, cursor):
            return CURSOR if place == cursor != start else SELECTED
        return CURSOR if place == cursor else PLAIN

    def _forget(self) -> None:
        self.revision += 1
        self._strips.clear()
        self.painter.forget()
        self.refresh()

    def _empty_line(self, y: int) -> Strip:
        width, text = self.size.width, ""
        if not self.port.slots:
            lines = Cells(steady(self.placeholder)).wrapped(width - 4)
            index = y - (self.size.height - len(lines)) // 3
            text = lines[index].strip() if 0 <= index < len(lines) else ""
        style = self.palette.style("muted")
        return Strip([Segment(text.center(width), style)]).adjust_cell_length(width, style)


def shows_prose(holder: Widget) -> bool:
    """`holder` is the pane, or a screen that has one."""
    return any(view.section and view.section.prose for view in holder.query(DiffView))


def has_unasked(holder: Widget) -> bool:
    views = holder.query(DiffView)
    return any(section.unasked for view in views for section in view.document.sections)
