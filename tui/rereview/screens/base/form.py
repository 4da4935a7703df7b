"""A dialog with fields. Every keystroke is kept as a draft until the form is saved."""

import asyncio
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.desk.drafting import Drafts
from rereview.actions.monitor import Monitor
from rereview.screens.base.consent import perform_with_consent
from rereview.screens.base.dialog import Dialog
from rereview.screens.base.wording import without_flags
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import Edited, Field, LongText, ShortText
from rereview.widgets.base.key_bar import Hint
from rereview.widgets.base.safe import block
from rereview.workspace.context import Workspace
from rereview.workspace.system.desktop import edit_text
from rereview_core.errors import RereviewError

_Result = TypeVar("_Result")
# Seconds for which keys are held back for the screen below. A longer save runs a command.
_BRIEF_SAVE = 2


class Form(Dialog[_Result]):
    """Subclasses give `fields` and `work`. It is dismissed with what the work returns."""

    SCOPES: ClassVar[tuple[str, ...]] = ("form",)
    # The word for saving, in the footer.
    VERB: ClassVar[str] = "save"
    DEFAULT_CSS = """
    Form #status { display: none; height: auto; max-height: 6; margin-top: 1; overflow-y: auto; }
    Form .quoted { text-wrap: nowrap; text-overflow: ellipsis; }
    Form .said { height: auto; margin-bottom: 1; }
    """

    def __init__(
        self, heading: str, workspace: Workspace, draft: tuple[Drafts, str] | None = None
    ) -> None:
        super().__init__(heading)
        self.workspace: Workspace = workspace
        self._draft = draft
        # When the save that is under way began.
        self._saving = 0.0
        self._status = Static(id="status")
        self.self_review = ShortText("self_review", "Own work", hint="why you pass your own work")
        self.despite = ShortText("despite", "Despite", hint="why it stands all the same")

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def work(self, values: Mapping[str, str]) -> Callable[[], _Result]:
        """What saving does, to be run on a thread. May raise RereviewError at once."""
        raise NotImplementedError

    def drafted(self) -> dict[str, str]:
        """What was typed here before, and not saved."""
        return self._draft[0].values(self._draft[1]) if self._draft else {}

    def contents(self) -> ComposeResult:
        drafted = self.drafted()
        for widget in (*self.fields(), self.self_review, self.despite):
            if isinstance(widget, Field) and widget.key in drafted:
                widget.value = drafted[widget.key]
            yield widget
        # A reason from a draft must not be signed unseen.
        for reason in (self.self_review, self.despite):
            reason.display = bool(reason.value)
        if any(drafted.get(key) for key in ("title", "body", "note", "text", "message")):
            self.say("Your draft is back. ctrl+u clears a line.", "$text-warning")
        yield self._status

    def values(self) -> dict[str, str]:
        return {field.key: field.value for field in self.query(Field)}

    def hints(self) -> list[Hint]:
        hints = super().hints()
        keys = next(key.keys for key in self.actions if key.action == "save").split(",")
        text = self._long_text()
        save = Hint(keys[-1] if text and not text.enter_saves else keys[0], self.VERB, "save")
        more = [Hint("ctrl+j", "new line", "")] if text and text.enter_saves else []
        return [save, *more, *(hint for hint in hints if hint.action != "save")]

    def say(self, text: str, style: str = "$text-muted") -> None:
        self._status.display = bool(text)
        self._status.update(block(text, style) if text else Content())

    @property
    def monitor(self) -> Monitor:
        """Shows the work's progress here, and stops the work when the form closes."""

        def progress(text: str) -> None:
            self.call_later(self.say, f"{text}… {self.key_for('close')} cancels.")

        return Monitor(progress, self.closing)

    def refused(self, error: RereviewError) -> None:
        self._saving = 0.0
        labels = {field.key: field.label for field in self.query(Field)}
        self.say(without_flags(error.message, labels), "bold $text-error")
        if error.code == "self-review":
            self.self_review.take_focus()
        elif error.code == "contradicted":
            self.despite.take_focus()

    async def ready_for_keys(self) -> None:
        await super().ready_for_keys()
        while self._saving and self.is_active and time.monotonic() < self._saving + _BRIEF_SAVE:
            await asyncio.sleep(0.01)

    def on_edited(self, _event: Edited) -> None:
        if not self._saving:
            self.say("")  # It spoke of the fields as they were.
        self.keep_draft()

    def keep_draft(self, *, in_hand: bool = True) -> None:
        if self._draft and not self.closing.is_set():
            try:
                self._draft[0].keep(self._draft[1], self.values(), in_hand=in_hand)
            except RereviewError as error:
                self.say(f"The draft is not kept. {error.message}", "bold $text-error")

    def on_descendant_focus(self, _event: events.DescendantFocus) -> None:
        self.update_hints()

    @binding("enter,ctrl+s", "Save; in a text of several lines, only the second key", "save")
    def action_save(self) -> None:
        if self._saving:
            return
        try:
            work = self.work(self.values())
        except RereviewError as error:
            self.refused(error)
            return
        self._saving = time.monotonic()

        def save() -> _Result:
            result = work()
            if self._draft:
                self.closing.set()
                self._draft[0].drop(self._draft[1])
            return result

        perform_with_consent(self, self.workspace, save, self.leave)

    @binding("tab", "Next field", "next field", when=lambda self: self._shown_fields() > 1)
    def action_next_field(self) -> None:
        self.focus_next()

    @binding(
        "ctrl+o",
        "Write the text in $EDITOR",
        "$EDITOR",
        when=lambda self: self._long_text() is not None,
    )
    def action_editor(self) -> None:
        field = self._long_text() or next(iter(self.query(LongText)), None)
        if field is None:
            return
        try:
            field.value = self.shell.lend_terminal(partial(edit_text, field.value))
        except RereviewError as error:
            self.refused(error)
        self.keep_draft()

    @binding("escape", "Close, and keep the draft", "close")
    def action_close(self) -> None:
        if self.drafted():
            self.keep_draft(in_hand=False)
        self.closing.set()
        self.leave()

    def _shown_fields(self) -> int:
        return sum(field.display for field in self.query(Field))

    def _long_text(self) -> LongText | None:
        parent = self.focused.parent if self.focused else None
        return parent if isinstance(parent, LongText) else None
