"""The transitions that a finding allows. None is chosen until the reviewer chooses."""

from collections.abc import Mapping

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from rereview.widgets.base.safe import stacked
from rereview_core.review.transitions import Transition


class TransitionPicker(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "TransitionPicker { height: auto; text-wrap: nowrap; }"

    class Clicked(Message):
        def __init__(self, digit: int) -> None:
            super().__init__()
            self.digit = digit

    def __init__(self) -> None:
        super().__init__()
        self._transitions: Mapping[int, Transition] = {}
        self._chosen: Transition | None = None

    def show(self, transitions: Mapping[int, Transition], chosen: Transition | None = None) -> None:
        resized = transitions != self._transitions
        self._transitions, self._chosen = transitions, chosen
        self.refresh(layout=resized)

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for digit, cell in next(iter(self._rows(self.size.width)[event.y :]), ()):
            edge += cell.cell_length
            if event.x < edge:
                self.post_message(self.Clicked(digit))
                return

    def get_content_height(self, _container: Size, _viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        rows = self._rows(self.size.width)
        return stacked(Content().join(cell for _, cell in row) for row in rows)

    def _rows(self, width: int) -> list[list[tuple[int, Content]]]:
        rows: list[list[tuple[int, Content]]] = [[]]
        for digit, transition in self._transitions.items():
            cell = Content.assemble(" ", (str(digit), "bold $text-primary"), f" {transition.name} ")
            if transition == self._chosen:
                colour = "error" if transition.to_open else "success"
                cell = Content.styled(
                    f"[{digit} {transition.name}]", f"bold reverse $text-{colour}"
                )
            if rows[-1] and sum(c.cell_length for _, c in rows[-1]) + cell.cell_length > width:
                rows.append([])
            rows[-1].append((digit, cell))
        return rows
