"""A pane of text in a screen whose left and right keys step through time."""

from textual.content import Content
from textual.widgets import Static

from rereview.widgets.base.reading import Reading
from rereview.widgets.base.textual_internals import rebind

# The screen's own keys. A scrolling pane would otherwise take them first.
_STEPPING = ("left", "right", "home", "end", "g", "G", "space")


class Side(Reading):
    DEFAULT_CSS = """
    Side {
        width: 1fr; height: 1fr; padding: 0 1; scrollbar-gutter: stable; background: $background;
        border: round $foreground 25%; border-title-color: $text-primary; border-title-style: bold;
    }
    Side:focus { border: round $primary; }
    """

    def __init__(self) -> None:
        self._text = Static()
        super().__init__(self._text)
        rebind(self, _STEPPING, None)

    @property
    def text_width(self) -> int:
        return self.scrollable_content_region.width

    def show(self, title: Content, text: Content) -> None:
        self.border_title = title
        self._text.update(text)
        self.scroll_home(animate=False)
