"""Replying to the worker, with the whole thread in sight."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.conversation.replying import reply
from rereview.screens.desk.review_form import DockedForm
from rereview.screens.desk.state import Desk
from rereview.widgets.base.fields import Choice, Edited, LongText
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.safe import line, stacked
from rereview.widgets.desk.finding_detail import thread_rows, title_of
from rereview_core.conversation.threads import unanswered
from rereview_core.review.model import Finding
from rereview_core.review.state import Review

_REVIEW = "the review"


class ReplyForm(DockedForm):
    VERB = "send"
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = "ReplyForm Reading { max-height: 25vh; padding: 0 1; }"

    def __init__(self, desk: Desk, finding: Finding | None) -> None:
        super().__init__("Reply", desk, f"reply {finding.id if finding else ''}".strip())
        self._finding = finding
        asked = {said.finding for said in unanswered(self.review)}
        general = finding is None or (None in asked and finding.id not in asked)
        places = [finding.label, _REVIEW] if finding else [_REVIEW]
        self._on = Choice("on", "On", places, places[-general])
        self._thread = Static()

    def fields(self) -> ComposeResult:
        yield Reading(self._thread, can_focus=False)
        yield LongText("text", "Reply", hint="the worker gets it at once", enter_saves=True)
        yield self._on

    def on_mount(self) -> None:
        self._show_thread()

    def on_edited(self, _event: Edited) -> None:
        self._show_thread()

    def work(self, values: Mapping[str, str]) -> Callable[[], Review]:
        label = None if values["on"] == _REVIEW else values["on"]
        given = (self.review.name, values["text"], label)
        return lambda: reply(self.workspace, *given, by_worker=False).review

    def _show_thread(self) -> None:
        finding = None if self._on.value == _REVIEW else self._finding
        rows = thread_rows(self.review, finding) or [line("Nothing was said yet.", "$text-muted")]
        self._thread.update(
            stacked([title_of(finding).stylize("bold"), *rows] if finding else rows)
        )
        self.call_after_refresh(self.query_one(Reading).scroll_end, animate=False)
