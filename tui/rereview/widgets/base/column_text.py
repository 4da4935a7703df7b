"""Text for a narrow pane, where lists and code need their wrapped lines indented."""

import re

from textual.content import Content
from textual.widgets import Static

from rereview.widgets.base.safe import stacked

_MARK = re.compile(r"[+│-] (?:[-*] | *)|\s*(?:[-*•☐☑✓]|\d+[.)]) ")


class ColumnText(Static):
    def __init__(self) -> None:
        super().__init__()
        self._whole = Content()
        self._wrapped_at = 0

    def show(self, text: Content) -> None:
        self._whole, self._wrapped_at = text, self.size.width
        rows = text.split(allow_blank=True)
        self.update(stacked(hanging(row, self._wrapped_at) for row in rows))

    def on_resize(self) -> None:
        if self.size.width != self._wrapped_at:
            self.show(self._whole)


def hanging(row: Content, width: int) -> Content:
    mark = _MARK.match(row.plain)
    if mark is None or row.cell_length <= width or mark.end() > width // 2:
        return row
    indent = mark.end()
    return row[:indent] + Content("\n" + " " * indent).join(row[indent:].wrap(width - indent))
