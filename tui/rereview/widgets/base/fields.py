"""The labelled fields of a form. Whatever is put in one, it holds only harmless text."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from rereview.widgets.base.safe import stacked
from rereview_core.text import visible, visible_line


class Edited(Message):
    """The user changed a field."""


class Field(Horizontal):
    DEFAULT_CSS = """
    Field { height: auto; }
    Field:focus-within { color: $foreground; }  /* Without it, the label is not restyled. */
    Field > .label { width: 10; color: $text-muted; }
    Field:focus-within > .label { color: $text-primary; text-style: bold; }
    Field > Input, Field > TextArea { width: 1fr; background: $background; }
    Field > Input:focus { background-tint: $primary 12%; }
    """

    def __init__(self, key: str, label: str, control: Widget, value: str) -> None:
        super().__init__()
        self.key = key
        self.control = control
        self.label = label
        self._known = ""
        self.value = value

    @property
    def value(self) -> str:
        return self._read()

    @value.setter
    def value(self, text: str) -> None:
        self._write(text)
        self._known = self._read()

    def compose(self) -> ComposeResult:
        yield Static(Content(self.label), classes="label")
        yield self.control

    def take_focus(self) -> None:
        self.display = True
        self.screen.set_focus(self.control)

    def changed(self) -> None:
        if self.value != self._known:
            if visible(self.value) != self.value:
                self._write(self.value)
            self._known = self.value
            self.post_message(Edited())

    def _read(self) -> str:
        raise NotImplementedError

    def _write(self, text: str) -> None:
        raise NotImplementedError


class OneLine(Input):
    LEAVE_KEYS: tuple[str, ...] = ("enter",)

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)

    async def action_submit(self) -> None:
        """At once and not by a message, so that the next key finds the form saving."""
        await self.screen.run_action("save")

    def on_paste(self, event: events.Paste) -> None:
        """Input would keep the first line alone."""
        event.text = " ".join(filter(None, map(str.strip, event.text.splitlines())))
        self.call_after_refresh(self._show_cursor)

    def _show_cursor(self) -> None:
        column = self.cursor_screen_offset.x - self.content_region.x + self.scroll_offset.x
        self.scroll_to_region(Region(column, 0, 1, 1), force=True, animate=False)


class ShortText(Field):
    def __init__(
        self, key: str, label: str, value: str = "", hint: str = "", control: OneLine | None = None
    ) -> None:
        self._input = control or OneLine()
        self._input.placeholder = hint
        super().__init__(key, label, self._input, value)

    def on_input_changed(self) -> None:
        self.changed()

    def _read(self) -> str:
        return self._input.value

    def _write(self, text: str) -> None:
        self._input.value = visible_line(text)
        self._input.cursor_position = len(self._input.value)


class _MessageArea(TextArea):
    """Most messages are one line, so Enter saves. Ctrl+J starts another."""

    LEAVE_KEYS = ("enter",)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+j", "new_line", show=False)]

    def action_new_line(self) -> None:
        self.insert("\n")


class LongText(Field):
    DEFAULT_CSS = """
    LongText { margin: 1 0; }
    LongText > TextArea { height: auto; min-height: 4; max-height: 33vh; padding: 0; }
    """

    def __init__(
        self, key: str, label: str, value: str = "", hint: str = "", *, enter_saves: bool = False
    ) -> None:
        self.enter_saves = enter_saves
        kind = _MessageArea if enter_saves else TextArea
        self._area = kind(placeholder=hint, compact=True, highlight_cursor_line=False)
        super().__init__(key, label, self._area, value)

    def on_text_area_changed(self) -> None:
        self.changed()

    def _read(self) -> str:
        return self._area.text

    def _write(self, text: str) -> None:
        self._area.text = visible(text)
        if self._area.is_mounted:
            self.on_mount()

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)


class _Options(Widget, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = "_Options { width: 1fr; height: auto; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", show=False),
        Binding("left", "step(-1)", show=False),
    ]

    def __init__(self, options: Sequence[str]) -> None:
        super().__init__()
        self.options = options
        self.chosen = options[0]

    def render(self) -> Content:
        on = "bold $text-primary" + (" on $primary 25%" if self.has_focus else "")
        return stacked(
            Content("  ").join(
                Content.styled(f"● {option}", on)
                if option == self.chosen
                else Content.styled(f"○ {option}", "$text-muted")
                for option in row
            )
            for row in self._rows(self.size.width)
        )

    def get_content_height(self, _container: Size, _viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def _rows(self, width: int) -> list[list[str]]:
        """Wrapped by hand, so that a mark stays with its word."""
        rows: list[list[str]] = [[]]
        for option in self.options:
            if rows[-1] and sum(len(word) + 4 for word in (*rows[-1], option)) - 2 > width:
                rows.append([])
            rows[-1].append(option)
        return rows

    def action_step(self, distance: int) -> None:
        self.chosen = self.options[(self.options.index(self.chosen) + distance) % len(self.options)]
        self.refresh()
        if isinstance(self.parent, Field):
            self.parent.changed()

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for option in next(iter(self._rows(self.size.width)[event.y :]), ()):
            edge += len(option) + 4
            if event.x < edge:
                self.action_step(self.options.index(option) - self.options.index(self.chosen))
                return


class Choice(Field):
    """One of a few words of ours, chosen with the arrow keys."""

    def __init__(self, key: str, label: str, options: Sequence[str], value: str) -> None:
        self._options = _Options(options)
        super().__init__(key, label, self._options, value)

    def _read(self) -> str:
        return self._options.chosen

    def _write(self, text: str) -> None:
        if text in self._options.options:
            self._options.chosen = text
