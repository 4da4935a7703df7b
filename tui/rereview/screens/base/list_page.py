"""A full screen whose cursor keys move through one list."""

from typing import Any

from rereview.screens.base.page import Page
from rereview.widgets.base.row_list import RowList


class ListPage(Page):
    """Subclasses make `_rows`, and name in their scope those of these actions that they want."""

    _rows: RowList[Any]

    def action_down(self) -> None:
        self._rows.move(1)

    def action_up(self) -> None:
        self._rows.move(-1)

    def action_first(self) -> None:
        self._rows.action_scroll_home()

    def action_last(self) -> None:
        self._rows.action_scroll_end()
