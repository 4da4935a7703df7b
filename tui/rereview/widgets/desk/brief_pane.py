"""The brief, under what changed in it."""

from textual.app import ComposeResult
from textual.content import Content

from rereview.widgets.base.column_text import ColumnText
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.safe import diff_lines, line, prose, stacked
from rereview_core.review.model import Brief
from rereview_core.review.revisions import text_changes
from rereview_core.review.rounds import brief_to_compare
from rereview_core.review.state import Review


class BriefPane(Reading):
    DEFAULT_CSS = "BriefPane { padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Brief"
        self._text = ColumnText()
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
        self._text.show(stacked(parts, gap=1))


def _changes(before: Brief, after: Brief) -> Content:
    rows = [
        f"{row[0]} {row[1:]}"
        for old, new in zip(before.content, after.content, strict=True)
        for row in text_changes(old, new, context=0)
        if not row.startswith("@")
    ]
    heading = line(f"Changed since {before.label}", "bold $text-warning")
    return stacked([heading, diff_lines(rows), Content.styled("─" * 8, "$text-muted")])
