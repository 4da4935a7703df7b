"""Dialogs that only show something, or ask for a yes."""

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.screens.base.dialog import Dialog
from rereview.widgets.base.key_bar import Hint
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.safe import block


class Notice(Dialog[bool]):
    """`way_on` says what closing it leads to."""

    def __init__(self, heading: str, text: str | Content, way_on: str = "close") -> None:
        super().__init__(heading)
        self._text = block(text) if isinstance(text, str) else text
        self._way_on = way_on

    def contents(self) -> ComposeResult:
        yield Reading(Static(self._text))

    def hints(self) -> list[Hint]:
        return [Hint("enter", self._way_on, "answer(False)")]

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "escape", "q", "question_mark"):
            event.stop()
            self.leave(False)

    def action_answer(self, yes: bool) -> None:
        self.leave(yes)


class Question(Notice):
    """Only `y` is a yes, so that an Enter meant for the screen below agrees to nothing."""

    def hints(self) -> list[Hint]:
        return [Hint("y", self._way_on, "answer(True)"), Hint("esc", "no", "answer(False)")]

    def key_y(self, event: events.Key) -> None:
        event.stop()  # Or the screen below would get it too.
        self.leave(True)

    def key_n(self, event: events.Key) -> None:
        event.stop()
        self.leave(False)
