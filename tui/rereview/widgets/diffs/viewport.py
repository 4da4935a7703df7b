"""The window onto the document, and the cursor, which always stays inside it.

The window is held by the row at its top, not by a distance from the start. So nothing outside
it has to be parsed, wrapped or measured.
"""

from collections.abc import Callable
from typing import NamedTuple

from rereview.widgets.diffs.document import Document, Position

_MARGIN = 3


class Slot(NamedTuple):
    """One line of the screen: a row, and which part of it if it takes several lines."""

    place: Position
    part: int = 0


class Viewport:
    def __init__(self, document: Document, measure: Callable[[Position], int]) -> None:
        self.document = document
        self.height = 1
        self.cursor = Position(0, 0)
        self.slots: list[Slot] = []
        self._measure = measure

    @property
    def cursor_y(self) -> int:
        return next((y for y, slot in enumerate(self.slots) if slot.place == self.cursor), 0)

    def put(self, place: Position, y: int, part: int = 0) -> None:
        """Set the cursor, with its row as near to screen line `y` as the document allows."""
        self.cursor = place
        part = min(part, self._measure(place) - 1)
        self._fill(self._moved(Slot(place, part), -max(0, min(y, self.height - 1))))

    def go(self, place: Position) -> None:
        """Set the cursor, and scroll no more than it takes to see a little around it."""
        margin = min(_MARGIN, (self.height - 1) // 3)
        lowest = max(0, self.height - margin - self._measure(place))
        if place < self.slots[0].place or self.slots[0] > Slot(place):
            self.put(place, min(margin, lowest))
        elif place > self.slots[-1].place:
            self.put(place, lowest)
        else:
            self.cursor = place
            if (y := min(max(self.cursor_y, margin), lowest)) != self.cursor_y:
                self.put(place, y)

    def jump(self, place: Position) -> None:
        """Set the cursor; if it is out of view or low in it, bring it to the upper part."""
        if Slot(place) in self.slots[: self.height * 2 // 3]:
            self.go(place)
        else:
            self.put(place, self.height // 4)

    def go_to_end(self) -> None:
        last = self.document.last()
        self.put(last, self.height - 1, self._measure(last) - 1)

    def step(self, direction: int) -> None:
        """One row on. A row too tall for the window is scrolled through first."""
        edge = self.slots[-1 if direction > 0 else 0]
        beyond = self._moved(edge, direction)
        if edge.place == self.cursor == beyond.place and beyond != edge:
            self.scroll(direction)
        elif place := self.document.step(self.cursor, direction):
            if self._measure(place) > self.height and all(s.place != place for s in self.slots):
                self.scroll(direction)
            if self._measure(place) > self.height:
                self.cursor = place
            else:
                self.go(place)

    def scroll(self, lines: int) -> None:
        self._fill(self._moved(self.slots[0], lines))
        self.cursor = min(max(self.cursor, self.slots[0].place), self.slots[-1].place)

    def page(self, lines: int) -> None:
        """Scroll with the cursor on the same screen line; at either end, move the cursor."""
        y, top = self.cursor_y, self.slots[0]
        self.scroll(lines)
        if self.slots[0] == top:
            y = max(0, y + lines)
        self.cursor = self.slots[min(y, len(self.slots) - 1)].place

    def around(self) -> list[Slot]:
        """The page below the window, then the page above it."""
        below = self._run(self.slots[-1], self.height + 1, 1)
        return below[1:] + self._run(self.slots[0], self.height + 1, -1)[1:]

    def _fill(self, top: Slot) -> None:
        slots = self._run(top, self.height, 1)
        # At the end of the document, fill the window from above.
        self.slots = self._run(top, self.height - len(slots) + 1, -1)[:0:-1] + slots

    def _moved(self, slot: Slot, lines: int) -> Slot:
        return self._run(slot, abs(lines) + 1, 1 if lines > 0 else -1)[-1]

    def _run(self, start: Slot, count: int, direction: int) -> list[Slot]:
        """Up to `count` slots, beginning with `start`."""
        slots = [start]
        place, part = start
        parts = self._measure(place)
        while len(slots) < count:
            part += direction
            if not 0 <= part < parts:
                following = self.document.step(place, direction)
                if following is None:
                    break
                place, parts = following, self._measure(following)
                part = 0 if direction > 0 else parts - 1
            slots.append(Slot(place, part))
        return slots
