"""Revising the brief."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult

from rereview.actions.review.starting import revise_brief
from rereview.screens.desk.review_form import ReviewForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import LongText
from rereview_core.review.state import Review
from rereview_core.text import visible


class BriefForm(ReviewForm):
    DEFAULT_CSS = "BriefForm LongText > TextArea { min-height: 10; max-height: 70vh; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__(f"Revise brief {desk.review.brief.label}", desk, "edit_brief")

    def fields(self) -> ComposeResult:
        yield LongText("text", "Brief", self.review.brief.text)

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        text = None if values["text"] == visible(self.review.brief.text) else values["text"]
        return lambda: revise_brief(self.workspace, self.review.name, text)[0]
