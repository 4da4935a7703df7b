"""A box over the screen."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from rereview.screens.base.keyed import Keyed
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.safe import line

_Dismissed = TypeVar("_Dismissed")


class Dialog(Keyed[_Dismissed], ModalScreen[_Dismissed]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 55%; }
    Dialog > #box {
        width: 92; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $surface; border: round $primary;
        border-title-color: $foreground; border-title-style: bold;
    }
    Dialog KeyBar { dock: bottom; margin-top: 1; padding: 0; background: $surface; }
    Dialog VerticalScroll { height: auto; max-height: 80vh; scrollbar-background: $surface; }
    """

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = line(self.heading)
            yield from self.contents()
            yield KeyBar()
