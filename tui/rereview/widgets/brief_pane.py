"""The brief, under what changed in it."""

import re

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.widgets.reading import Reading
from rereview.widgets.safe import diff_lines, line, prose, stacked
from rereview_core.model import Brief
from rereview_core.review import Review
from rereview_core.revisions import text_changes
from rereview_core.rounds import brief_to_compare

_BULLET = re.compile(r"[+-] (?:[-*] )?|\s*(?:[-*]|\d+[.)]) ")


class BriefPane(Reading):
    DEFAULT_CSS = "BriefPane { padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Brief"
        self._text, self._whole = Static(), Content()
        self._shown: tuple[Brief | None, Brief] | None = None

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, review: Review) -> None:
        before, brief = brief_to_compare(review), review.brief
        if (before, brief) == self._shown:
            return
        self._shown = (before, brief)
        self.border_title = line(f"Brief {brief.label}{' (changed)' if before else ''}")
        parts = [_changes(before, brief)] if before else []
        parts.append(prose(brief.text.strip()))
        for title, text in (("Plan", brief.plan), ("Rules", brief.rules)):
            if text.strip():
                parts += [Content.styled(f"── {title}", "$text-muted"), prose(text.strip())]
        self._whole = stacked(parts, gap=1)
        self.on_resize()

    def on_resize(self) -> None:
        # One column is kept for the scrollbar, so that its coming changes no line.
        if (width := self.size.width - 1) > 0:
            rows = self._whole.split(allow_blank=True)
            self._text.update(stacked(_hanging(row, width) for row in rows))


def _hanging(row: Content, width: int) -> Content:
    """In a narrow pane, a list is only a list if an item's later lines are indented."""
    bullet = _BULLET.match(row.plain)
    if bullet is None or row.cell_length <= width or bullet.end() > width // 2:
        return row
    indent = bullet.end()
    return row[:indent] + Content("\n" + " " * indent).join(row[indent:].wrap(width - indent))


def _changes(before: Brief, after: Brief) -> Content:
    rows = [
        f"{row[0]} {row[1:]}"
        for old, new in zip(before.content, after.content, strict=True)
        for row in text_changes(old, new, context=0)
        if not row.startswith("@")
    ]
    heading = line(f"Changed since {before.label}", "bold $text-warning")
    return stacked([heading, diff_lines(rows), Content.styled("─" * 8, "$text-muted")])
