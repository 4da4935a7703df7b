"""Revising the brief."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult

from rereview.actions.starting import revise_brief
from rereview.screens.review_form import ReviewForm, Sitting
from rereview.widgets.fields import LongText
from rereview_core.review import Review
from rereview_core.text import visible


class BriefForm(ReviewForm):
    DEFAULT_CSS = "BriefForm LongText > TextArea { min-height: 10; max-height: 70vh; }"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(f"Revise brief {sitting.review.brief.label}", sitting, "edit_brief")

    def fields(self) -> ComposeResult:
        yield LongText("text", "Brief", self.review.brief.text)

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        text = None if values["text"] == visible(self.review.brief.text) else values["text"]
        return lambda: revise_brief(self.workspace, self.review.name, text)[0]
