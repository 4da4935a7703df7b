"""The text behind an import, with each line marked by the finding that it belongs to."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from textual.content import Content

from rereview.widgets.base.row_list import RowList
from rereview_core.text import visible_line

# Stands for a finding's number on the lines of a passage that is in none.
SET_ASIDE = 0


class TextRow(NamedTuple):
    line: int
    text: str
    is_first: bool


class ImportText(RowList[TextRow]):
    """Lines are wrapped, not cut: the reviewer is checking that nothing was missed."""

    def __init__(self) -> None:
        super().__init__(self._row, id="text")
        self._lines: Sequence[str] = ()
        self._owners: dict[int, int] = {}
        self._selected = 0
        self._wrapped_to = 0

    def show_lines(self, lines: Sequence[str]) -> None:
        if lines != self._lines:
            self._lines = lines
            self._wrap(0)

    def mark(self, owners: dict[int, int], selected: int) -> None:
        """`owners` gives, for a line, the number of its finding."""
        self._owners, self._selected = owners, selected
        self.refresh()

    def go_to(self, line: int) -> None:
        """With the line near the top, so that what follows it can be read."""
        if self.select(lambda row: row.line == line):
            self.scroll_to(y=max(0, self._cursor - 2), animate=False, immediate=True)

    def on_resize(self) -> None:
        if self.size.width != self._wrapped_to:
            self._wrap(self.current.line if self.current else 0)

    def _wrap(self, line: int) -> None:
        self._wrapped_to = self.size.width
        width = max(20, self.size.width - 8)
        rows = [
            TextRow(number, piece, not at)
            for number, text in enumerate(self._lines, 1)
            for at, piece in enumerate(_pieces(visible_line(text.expandtabs(4)), width))
        ]
        self.show(rows, lambda row: row.line == line)

    def _row(self, row: TextRow, _width: int) -> Content:
        owner = self._owners.get(row.line)
        if owner is None:
            return Content.styled(f"      {row.text}", "dim")
        starts = row.is_first and self._owners.get(row.line - 1) != owner
        style = "bold $text-primary" if owner == self._selected else "dim"
        bar = "┃" if owner == self._selected else "│"
        return Content.assemble((f"{owner if starts and owner else '':>3} {bar} ", style), row.text)


def _pieces(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    if cell_len(text) > len(text) or len(text) > 5000:
        return chop_cells(text, width)
    return wrap(text, width, break_on_hyphens=False) or [""]
