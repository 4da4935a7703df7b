"""The strips above and below a screen's panes."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Static

from rereview.widgets.base.safe import line, stacked
from rereview_core.handoff.warnings import FallThrough


class TitleBar(Widget):
    """What the screen is about on the left; on the right, what gives way when room is short."""

    DEFAULT_CSS = "TitleBar { height: 1; padding: 0 1; background: $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self._left = self._right = Content()

    def show(self, left: Content, right: Content | None = None) -> None:
        self._left, self._right = left, right or Content()
        self.refresh()

    def render(self) -> Content:
        gap = self.size.width - self._left.cell_length - self._right.cell_length
        if gap < 2:
            return self._left.truncate(self.size.width, ellipsis=True)
        return Content.assemble(self._left, " " * gap, self._right)


class WarningBar(Static):
    """Feedback that is falling through, in bold red. Takes no room while there is none."""

    DEFAULT_CSS = """
    WarningBar {
        display: none; height: auto; max-height: 35%; padding: 0 1; overflow-y: auto;
        color: $text-error; background: $error 14%; text-style: bold;
    }
    """

    def show(self, warnings: Sequence[FallThrough]) -> None:
        self.display = bool(warnings)
        self.update(stacked(line(str(warning)) for warning in warnings))


class StatusLine(Widget):
    """One line of news, however much there is. Takes no room while there is none."""

    DEFAULT_CSS = "StatusLine { display: none; height: 1; padding: 0 1; }"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._text = self._tail = Content()

    def show(self, text: Content, tail: str = "") -> None:
        """`tail` stays in sight when the text is cut."""
        if (text, tail) != (self._text, self._tail.plain):
            self._text, self._tail, self.display = text, Content.styled(tail, "bold"), bool(text)
            self.refresh()

    def render(self) -> Content:
        room = max(1, self.size.width - self._tail.cell_length)
        return self._text.truncate(room, ellipsis=True) + self._tail


class SummaryBar(Widget):
    """Phrases on as many lines as they need. Takes no room while there are none."""

    DEFAULT_CSS = "SummaryBar { display: none; height: auto; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._phrases: Sequence[Content] = ()
        self._tail = ""

    def show(self, phrases: Sequence[Content], tail: str) -> None:
        """`tail` is left out unless the last line has room for it."""
        if (phrases, tail) != (self._phrases, self._tail):
            self._phrases, self._tail = phrases, tail
            self.refresh(layout=True)
        self.display = bool(phrases)

    def get_content_height(self, _container: Size, _viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return stacked(self._lines(self.size.width))

    def _lines(self, width: int) -> list[Content]:
        lines = [*self._phrases[:1]] or [Content()]
        for phrase in self._phrases[1:]:
            longer = Content.assemble(lines[-1], (" · ", "$text-muted"), phrase)
            lines[-1:] = [longer] if longer.cell_length <= width else [lines[-1], phrase]
        if lines[-1].cell_length + len(self._tail) <= width:
            lines[-1] += Content.styled(self._tail, "bold")
        return lines


class NoticeBar(Static):
    """News that is no fall-through."""

    DEFAULT_CSS = """
    NoticeBar {
        display: none; height: auto; max-height: 25%; padding: 0 1; overflow-y: auto;
        color: $text-warning; background: $warning 12%;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._notices: Sequence[str] = ()

    def show(self, notices: Sequence[str]) -> None:
        if list(notices) != list(self._notices):
            self._notices = notices
            self.display = bool(notices)
            self.update(stacked(line(f"● {notice}") for notice in notices))
