"""The footer: as many keys as fit, and always the way to the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.widget import Widget

_ALWAYS = ("help", "close")


class Hint(NamedTuple):
    key: str
    label: str
    action: str

    @property
    def width(self) -> int:
        return len(self.key) + len(self.label) + 3


class KeyBar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyBar { height: 1; padding: 0 1; background: $panel; }"

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.refresh()

    def render(self) -> Content:
        return Content("  ").join(
            Content.assemble((hint.key, "bold $text-primary"), f" {hint.label}")
            for hint in self._fitting()
        )

    async def on_click(self, event: events.Click) -> None:
        left = event.x - self.gutter.left
        for hint in self._fitting():
            if 0 <= left < hint.width:
                await self.screen.run_action(hint.action)
                return
            left -= hint.width

    def _fitting(self) -> list[Hint]:
        hints = list(self._hints)
        spare = [hint for hint in hints if hint.action not in _ALWAYS]
        while spare and sum(hint.width for hint in hints) - 2 > self.size.width:
            hints.remove(spare.pop())
        return hints
