"""The brief, under what changed in it. Its lines can be picked, like those of the diff."""

import re
from typing import NamedTuple

from textual import on
from textual.content import Content
from textual.message import Message

from rereview.widgets.base.column_text import hanging
from rereview.widgets.base.markdown import markdown, markdown_lines
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import diff_lines, line, stacked
from rereview_core.desk.brief_marks import requirement_marks
from rereview_core.review.model import Brief
from rereview_core.review.revisions import text_changes
from rereview_core.review.rounds import brief_to_compare
from rereview_core.review.state import Review

_BULLET = re.compile(r"(\s*)([•☐☑] )?")


class _Row(NamedTuple):
    # Its line in the brief's text. 0 for the changes above that, and the plan and rules below.
    number: int
    text: Content


class BriefPane(RowList[_Row]):
    def __init__(self) -> None:
        super().__init__(self._row)
        self.cursor_needs_focus = True
        self.add_class("pane")
        self.border_title = "Brief"
        self._shown: tuple[Brief | None, Brief, dict[int, str]] | None = None
        self._lines: list[_Row] = []
        self._range_start = 0

    @property
    def picked(self) -> range:
        """The numbers of the selected lines, or else of the cursor's."""
        here = self.current.number if self.current else 0
        ends = [number for number in (self._range_start, here) if number]
        return range(min(ends), max(ends) + 1) if ends else range(0)

    def show_review(self, review: Review) -> None:
        before, brief = brief_to_compare(review), review.brief
        marks = requirement_marks(brief.text, review.findings.values())
        if (before, brief, marks) == self._shown:
            return
        self._shown, self._range_start = (before, brief, marks), 0
        self.border_title = line(f"Brief {brief.label}{' (changed)' if before else ''}")
        own = enumerate(markdown_lines(brief.text.rstrip()), 1)
        self._lines = _unnumbered(_changes(before, brief)) if before else []
        self._lines += [_Row(n, _marked(text, marks.get(n))) for n, text in own if text is not None]
        for title, text in (("Plan", brief.plan), ("Rules", brief.rules)):
            if text.strip():
                heading = Content.styled(f"\n── {title}\n\n", "$text-muted")
                self._lines += _unnumbered(heading + markdown(text.strip()))
        self.on_resize()

    def toggle_range(self) -> None:
        self._range_start = 0 if self._range_start else next(iter(self.picked), 0)
        self.refresh()

    def clear_range(self) -> bool:
        """False if there was none."""
        had, self._range_start = self._range_start, 0
        self.refresh()
        return bool(had)

    @on(RowList.Moved)
    @on(RowList.Chosen)
    def _keep_to_itself(self, event: Message) -> None:
        """The screen would take it for news of its list of findings."""
        event.stop()

    def on_resize(self) -> None:
        width, here = max(10, self.size.width - 2), self.current
        rows = [
            _Row(number, piece)
            for number, text in self._lines
            for row in hanging(text, width).split(allow_blank=True)
            for piece in (row.wrap(width) if row.cell_length > width else [row])
        ]
        self.show(rows, lambda row: here is not None and row.number == here.number)

    def _row(self, row: _Row, _width: int) -> Content:
        selected = self._range_start and row.number in self.picked
        return row.text.stylize("reverse") if selected else row.text


def _marked(text: Content, mark: str | None) -> Content:
    """In place of its bullet, or of the box that the brief's author drew."""
    if not mark or not (lead := _BULLET.match(text.plain)):
        return text
    style = "bold $text-success" if mark == "✓" else ""
    return Content.assemble(lead[1], (mark, style), " ", text[lead.end() :])


def _unnumbered(text: Content) -> list[_Row]:
    return [_Row(0, row) for row in text.split(allow_blank=True)]


def _changes(before: Brief, after: Brief) -> Content:
    rows = [
        f"{row[0]} {row[1:]}"
        for old, new in zip(before.content, after.content, strict=True)
        for row in text_changes(old, new, context=0)
        if not row.startswith("@")
    ]
    heading = line(f"Changed since {before.label}", "bold $text-warning")
    return stacked([heading, diff_lines(rows), Content.styled("─" * 8, "$text-muted")])
