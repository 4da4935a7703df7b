"""A list that draws only the rows in view, so that ten thousand cost no more than ten."""

import sys
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

_Item = TypeVar("_Item")
# A distance that reaches the end of any list.
FAR = sys.maxsize


class RowList(ScrollView, Generic[_Item], can_focus=True):
    """`draw(item, width)` gives an item's line. A row that is Content is a heading."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"row-list--cursor"}  # noqa: RUF012 (Textual declares it so)
    DEFAULT_CSS = """
    RowList { overflow-x: hidden; text-wrap: nowrap; text-overflow: ellipsis; }
    RowList > .row-list--cursor { background: $primary 20%; text-style: bold; }
    RowList:focus > .row-list--cursor { background: $primary 35%; }
    """

    class Moved(Message):
        """The user moved the cursor."""

    class Chosen(Message):
        """The user double-clicked a row, or clicked its tick box."""

    def __init__(self, draw: Callable[[_Item, int], Content], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self.cursor_needs_focus = False
        # The columns of each row's tick box, if rows have one.
        self.box = range(0)
        self._rows: Sequence[_Item | Content] = ()
        self._cursor = -1

    @property
    def current(self) -> _Item | None:
        row = self._rows[self._cursor] if self._cursor >= 0 else None
        return None if isinstance(row, Content) else row

    def show(self, rows: Sequence[_Item | Content], on: Callable[[_Item], bool]) -> None:
        """Put the cursor on the first item that `on` accepts, or else on the first item."""
        self._rows, self._cursor = rows, -1
        self.virtual_size = Size(0, len(rows))
        if not self.select(on):
            self.select(lambda _: True)
        self.refresh()

    def deselect(self) -> None:
        self._cursor = -1
        self.refresh()

    def select(self, on: Callable[[_Item], bool]) -> bool:
        for index, row in enumerate(self._rows):
            if not isinstance(row, Content) and on(row):
                self._place(index)
                return True
        return False

    def move(self, distance: int) -> None:
        items = [at for at, row in enumerate(self._rows) if not isinstance(row, Content)]
        if items:
            here = items.index(self._cursor) if self._cursor >= 0 else -1
            self._place(items[max(0, min(len(items) - 1, here + distance))])
            self.post_message(self.Moved())

    def action_scroll_down(self) -> None:
        self.move(1)

    def action_scroll_up(self) -> None:
        self.move(-1)

    def action_page_down(self) -> None:
        self.move(self.size.height)

    def action_page_up(self) -> None:
        self.move(-self.size.height)

    def action_scroll_home(self) -> None:
        self.move(-len(self._rows))

    def action_scroll_end(self) -> None:
        self.move(len(self._rows))

    def on_resize(self) -> None:
        if self._cursor >= 0:
            self._place(self._cursor)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else -1
        if 0 <= index < len(self._rows) and not isinstance(self._rows[index], Content):
            self._place(index)
            self.post_message(self.Moved())
            if (offset and offset.x in self.box) or event.chain == 2:
                self.post_message(self.Chosen())

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        style = self.visual_style
        if index >= len(self._rows) or width < 2:
            return Strip.blank(width, style.rich_style)
        row = self._rows[index]
        if isinstance(row, Content):
            content = row
        elif index == self._cursor and (self.has_focus or not self.cursor_needs_focus):
            style = self.get_visual_style("row-list--cursor")
            content = Content.assemble(("▌", "$primary"), self._draw(row, width - 1))
        else:
            content = Content.assemble(" ", self._draw(row, width - 1))
        strips = Visual.to_strips(self, content, width, 1, style, pad=True)
        return strips[0] if strips else Strip.blank(width, style.rich_style)

    def _place(self, index: int) -> None:
        self._cursor = index
        # With the row above, which may be its heading.
        rows = Region(0, max(0, index - 1), 1, 2)
        self.scroll_to_region(rows, animate=False, immediate=True, force=True)
        self.refresh()
