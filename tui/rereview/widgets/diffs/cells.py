"""A line of outside text as terminal cells: made visible, tabs expanded, cut by column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from rich.cells import cell_len, get_character_cell_size

from rereview.widgets.diffs.syntax import Ink
from rereview_core.text import visible_line

TAB = 4
CHANGED, FOUND = 16, 32  # Flags on an ink.

_WITH_FLAG = {flag: bytes(ink | flag for ink in range(256)) for flag in (CHANGED, FOUND)}
# Terminals disagree on the width of emoji built with these, and the others take no room at all.
_UNSTEADY = re.compile(
    "[\u00ad\u034f\u115f\u1160\u180e\u200d\u2061-\u2064\u20e3\u3164\ufe00-\ufe0f\uffa0"
    "\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)
_SHORT = {"\u200d": "‿", "\ufe0f": "˚"}
_PIECES = re.compile(r"[ -~]+|.", re.DOTALL)


def steady(text: str) -> str:
    """Text for one line, whose width every terminal agrees on."""
    return _UNSTEADY.sub(lambda m: _SHORT.get(m[0], f"<U+{ord(m[0]):04X}>"), visible_line(text))


def fit(text: str, width: int, *, keep_end: bool = False) -> str:
    """Shorten steady text to `width` cells, with an ellipsis where it was cut."""
    if cell_len(text) <= width:
        return text
    ordered = text[::-1] if keep_end else text
    widths = list(accumulate(map(get_character_cell_size, ordered)))
    kept = ordered[: bisect_right(widths, width - 1)] + "…" * (width > 0)
    return kept[::-1] if keep_end else kept


def flag(inks: bytearray, start: int, end: int, which: int) -> None:
    inks[start:end] = inks[start:end].translate(_WITH_FLAG[which])


class Cells:
    """`inks` holds one byte for each character of `source`."""

    def __init__(self, source: str, inks: bytes | bytearray | None = None) -> None:
        self.text, self._inks = source, inks or bytes(len(source))
        if not (source.isascii() and source.isprintable()):
            self.text, self._inks = _displayed(source, self._inks)
        self._columns: Sequence[int] = range(len(self.text) + 1)
        if not self.text.isascii():
            self._columns = [0, *accumulate(map(get_character_cell_size, self.text))]
        self.width = self._columns[-1]
        self._breaks: dict[int, list[int]] = {}

    def first_found(self) -> int | None:
        """The column of the first search match."""
        return next((self._columns[i] for i, ink in enumerate(self._inks) if ink & FOUND), None)

    def changed_end(self) -> int:
        """The column after the last changed word, or 0."""
        ends = (index for index in range(len(self._inks), 0, -1) if self._inks[index - 1] & CHANGED)
        return self._columns[next(ends, 0)]

    def breaks(self, width: int) -> list[int]:
        """The column at which each wrapped part starts."""
        if width not in self._breaks:
            self._breaks[width] = list(self._wrap(max(width, 2)))
        return self._breaks[width]

    def wrapped(self, width: int) -> list[str]:
        parts = (self.part(index, width) for index in range(len(self.breaks(width))))
        return ["".join(text for text, _ in runs) for runs in parts]

    def part(self, index: int, width: int) -> list[tuple[str, int]]:
        starts = [*self.breaks(width)[index : index + 2], self.width, self.width]
        return self.cut(starts[0], min(width, starts[1] - starts[0]))

    def cut(self, column: int, width: int) -> list[tuple[str, int]]:
        """Runs of text with their ink, at most `width` cells in all."""
        if column >= self.width:
            return []
        start = self._index_at(self._columns[bisect_left(self._columns, column)])
        end = self._index_at(column + width)
        # Half of a wide character cannot be drawn.
        runs = [(" ", 0)] if width and self._columns[start] > column else []
        for ink, group in groupby(self._inks[start:end]):
            stop = start + len(bytes(group))
            runs.append((self.text[start:stop], ink))
            start = stop
        return runs

    def _index_at(self, column: int) -> int:
        """Past any combining marks, which stay with the character before them."""
        return bisect_right(self._columns, column) - 1 if column else 0

    def _wrap(self, width: int) -> Iterator[int]:
        start = 0
        yield 0
        while self.width - self._columns[start] > width:
            end = self._index_at(self._columns[start] + width)
            start = self.text.rfind(" ", (start + end) // 2, end) + 1 or end
            yield self._columns[start]


def _displayed(source: str, inks: bytes | bytearray) -> tuple[str, bytes]:
    pieces, shown_inks = [], bytearray()
    column = 0
    for match in _PIECES.finditer(source):
        piece, ink = match[0], inks[match.start()]
        if piece == "\t":
            shown = ("→" if ink & CHANGED else " ").ljust(TAB - column % TAB)
        elif piece.isprintable() and not _UNSTEADY.match(piece):
            shown = piece
        elif (shown := steady(piece)) != piece:
            ink = ink & (CHANGED | FOUND) | (Ink.FAINT if piece in _SHORT else Ink.SYMBOL)
        pieces.append(shown)
        shown_inks += inks[slice(*match.span())] if shown == piece else bytes([ink]) * len(shown)
        column += len(shown) if shown.isascii() else cell_len(shown)
    return "".join(pieces), bytes(shown_inks)
