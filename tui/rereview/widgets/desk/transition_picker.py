"""The transitions that a finding allows. None is chosen until the reviewer chooses."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from rereview.widgets.base.safe import stacked
from rereview_core.review.transitions import Transition

_COLUMNS = 2


class TransitionPicker(Widget, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = "TransitionPicker { height: auto; text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", show=False),
        Binding("up,k", "step(-1)", show=False),
        *(Binding(str(index + 1), f"pick({index})", show=False) for index in range(9)),
    ]

    def __init__(self, transitions: Sequence[Transition], picked: Callable[[], None]) -> None:
        """`picked` is called on a digit or a click, but not while the arrows pass over."""
        super().__init__()
        self._picked = picked
        self.chosen: Transition | None = None
        self._transitions = transitions
        self._rows = -(-len(transitions) // _COLUMNS)

    def action_pick(self, index: int) -> None:
        if 0 <= index < len(self._transitions):
            self.chosen = self._transitions[index]
            self.refresh()
            self._picked()

    def action_step(self, distance: int) -> None:
        at = self._transitions.index(self.chosen) + distance if self.chosen else min(distance, 0)
        self.chosen = self._transitions[at % len(self._transitions)]
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        self.action_pick(event.x * _COLUMNS // self.size.width * self._rows + event.y)

    def get_content_height(self, *_sizes: object) -> int:
        return self._rows

    def render(self) -> Content:
        width = max(1, self.size.width // _COLUMNS)
        cells = [
            self._cell(at).truncate(width - 1, ellipsis=True, pad=True)
            for at in range(len(self._transitions))
        ]
        return stacked(Content(" ").join(cells[row :: self._rows]) for row in range(self._rows))

    def _cell(self, index: int) -> Content:
        transition = self._transitions[index]
        chosen = transition == self.chosen
        colour = "error" if transition.to_open else "success"
        style = f"bold $text-{colour} on ${colour} 20%" if chosen else ""
        return Content.assemble(
            (f"{index + 1} ", "bold $text-primary" if self.has_focus else "$text-muted"),
            (f"{'●' if chosen else '○'} {transition.name}", style),
            (f" {transition.meaning}", "$text-muted"),
        )
