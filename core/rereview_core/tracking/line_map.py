"""Where the lines of one text are in another."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from rereview_core.review.anchors import Anchor, Location
from rereview_core.tracking.exact import settled_rows
from rereview_core.tracking.source import Fate, RowSpan, Source

# More open rows than this are decided in pieces, each against the new rows nearest to it.
MOST_OPEN_ROWS = 1500
_PIECE = 60
_PIECE_OVERLAP = 15
_MOST_NEW_ROWS = 4000
# Rows from elsewhere that may come between two parts of a range before it counts as torn apart.
_INTRUDERS = 3
# A range is gone when less of its text than this is left: a brace or two do not keep it alive.
_LEAST_LEFT = 0.15
_WELL_KEPT = 0.7
_RANGE_ENDS = 200


class LineMap:
    """Answers from the diff where it can. No answer depends on what was asked before."""

    def __init__(self, old: Source, new: Source, most_open: int = MOST_OPEN_ROWS) -> None:
        self.old, self.new = old, new
        self._most_open = most_open
        self.settled = settled_rows(old.keys, new.keys)
        self._taken = sorted(self.settled.values())
        self._open = [row for row in range(len(old)) if row not in self.settled]
        self._decided: dict[int, Fate] = {}

    def rows(self, lines: RowSpan) -> range:
        line_of_row = self.old.line_of_row
        return range(bisect_left(line_of_row, lines.first), bisect_right(line_of_row, lines.last))

    def telling_rows(self, lines: RowSpan) -> list[int]:
        """The rows by which a range is judged: of a very long one, its ends and settled rows."""
        rows = self.rows(lines)
        middle = rows[_RANGE_ENDS:-_RANGE_ENDS]
        return [row for row in rows if row not in middle or row in self.settled]

    def fate(self, row: int) -> Fate:
        if row in self.settled:
            return Fate(RowSpan(self.settled[row], self.settled[row]))
        if row not in self._decided:
            self._decide_around(row)
        return self._decided[row]

    def kept(self, lines: RowSpan) -> float:
        """How much of these lines' wording is in their counterparts, from 0 to 1."""
        rows = self.telling_rows(lines)
        kept = sum(len(self.old.keys[row]) * self._words_kept(row) for row in rows)
        return kept / self._size(rows) if rows else float(bool(self._follow(lines).span))

    def is_lost(self, lines: RowSpan) -> bool:
        """Whether so little is left here that another file may hold a better match."""
        return self.kept(lines) < _WELL_KEPT

    def is_in_place(self, lines: RowSpan) -> bool:
        """Whether each row has a counterpart, with nothing but those between its neighbours."""
        rows = self.rows(lines)
        around = range(max(0, rows.start - 1), min(len(self.old), rows.stop + 1))
        spans = [self.fate(row).span for row in around[: 2 * _RANGE_ENDS]]
        return all(a and b and a.first <= b.first <= a.last + 1 for a, b in pairwise(spans))

    def _words_kept(self, row: int) -> float:
        span = self.fate(row).span
        if not span or self.old.keys[row] == self.new.keys[span.first]:
            return float(bool(span))
        words = self.old.words(RowSpan(row, row))
        return len(words & self.new.words(span)) / len(words) if words else 1.0

    def locate(self, anchor: Anchor, new_path: str) -> Location:
        lines = lines_of(anchor, len(self.old.lines))
        span, unsure = self._follow(lines) if lines else Fate(None)
        if not lines or not span:
            return Location(anchor, "gone", unsure)
        found = Anchor(new_path, span.first + 1, span.last + 1)
        if not self._same_text(lines, span):
            return Location(found, "changed")
        stayed = new_path == anchor.path and span == lines
        return Location(anchor, "same") if stayed else Location(found, "moved")

    def _same_text(self, old: RowSpan, new: RowSpan) -> bool:
        before = self.old.lines[old.first : old.last + 1]
        return new.first >= 0 and before == self.new.lines[new.first : new.last + 1]

    def _follow(self, lines: RowSpan) -> Fate:
        rows = self.telling_rows(lines)
        if not rows:
            return self._follow_blank(lines, self.rows(lines).start)
        spans = {row: span for row in rows if (span := self.fate(row).span)}
        part = max(self._parts(spans), key=self._size, default=[])
        if self._size(spans) <= _LEAST_LEFT * self._size(rows):
            return Fate(None, any(self.fate(row).unsure for row in rows))
        longest = max(part, key=lambda row: len(self.old.keys[row]))
        offset = self.new.line_of_row[spans[longest].first] - self.old.line_of_row[longest]
        if self._same_text(lines, shifted := RowSpan(lines.first + offset, lines.last + offset)):
            return Fate(shifted)
        first = self.new.line_of_row[min(spans[row].first for row in part)]
        last = self.new.line_of_row[max(spans[row].last for row in part)]
        above = self.old.line_of_row[rows[0]] - lines.first
        below = lines.last - self.old.line_of_row[rows[-1]]
        return Fate(
            RowSpan(first - self._blanks(first, -1, above), last + self._blanks(last, 1, below))
        )

    def _parts(self, spans: dict[int, RowSpan]) -> list[list[int]]:
        """The rows of a range, grouped by where they went."""
        parts: list[list[int]] = []
        reached = 0
        for row in sorted(spans, key=spans.__getitem__):
            between = bisect_left(self._taken, spans[row].first) - bisect_right(
                self._taken, reached
            )
            if not parts or between > _INTRUDERS:
                parts.append([])
            parts[-1].append(row)
            reached = max(reached, spans[row].last)
        return parts

    def _follow_blank(self, lines: RowSpan, row_below: int) -> Fate:
        """Blank lines keep their distance from the row below them, or else from the row above."""
        for row, step in ((row_below, -1), (row_below - 1, 1)):
            if 0 <= row < len(self.old) and (span := self.fate(row).span):
                line = self.old.line_of_row[row]
                image = self.new.line_of_row[span.first if step < 0 else span.last]
                near, far = sorted((abs(line - lines.first), abs(line - lines.last)))
                far = self._blanks(image, step, far)
                if far >= near:
                    return Fate(RowSpan(*sorted((image + step * near, image + step * far))))
        return Fate(None)

    def _blanks(self, line: int, step: int, most: int) -> int:
        """How many blank new lines, up to `most`, lie next to `line`."""
        lines = self.new.lines
        for count in range(most):
            beside = line + step * (count + 1)
            if not 0 <= beside < len(lines) or lines[beside].strip():
                return count
        return most

    def _size(self, rows: Iterable[int]) -> int:
        return sum(len(self.old.keys[row]) for row in rows)

    def _decide_around(self, row: int) -> None:
        taken = set(self._taken)
        new_rows = [image for image in range(len(self.new)) if image not in taken]
        if not new_rows:
            self._decided = dict.fromkeys(self._open, Fate(None))
            return
        from rereview_core.tracking.assignment import assign  # Imports rapidfuzz.

        wanted = rows = self._open
        if len(rows) > self._most_open:
            start = bisect_left(rows, row) // _PIECE * _PIECE
            wanted = rows[start : start + _PIECE]
            rows = rows[max(0, start - _PIECE_OVERLAP) : start + _PIECE + _PIECE_OVERLAP]
        nearest = self._nearest(new_rows, rows[len(rows) // 2])
        if len(nearest) < len(new_rows):
            keys = {self.old.keys[open_row] for open_row in rows}
            equal = [image for image in new_rows if self.new.keys[image] in keys]
            nearest = sorted({*nearest, *equal[:_MOST_NEW_ROWS]})
        fates = assign(self.old, self.new, self.settled, rows, nearest)
        for decided in wanted:
            unseen = len(nearest) < len(new_rows) and not fates[decided].span
            self._decided[decided] = Fate(None, unsure=True) if unseen else fates[decided]

    def _nearest(self, new_rows: list[int], row: int) -> list[int]:
        """The open new rows around the place that the settled rows suggest for `row`."""
        known = {-1: -1, **self.settled, len(self.old): len(self.new)}
        above, below = max(r for r in known if r < row), min(r for r in known if r > row)
        place = known[above] + (known[below] - known[above]) * (row - above) // (below - above)
        start = bisect_left(new_rows, place) - _MOST_NEW_ROWS // 2
        start = max(0, min(start, len(new_rows) - _MOST_NEW_ROWS))
        return new_rows[start : start + _MOST_NEW_ROWS]


def lines_of(anchor: Anchor, line_count: int) -> RowSpan | None:
    """The lines of an anchor that exist in its file."""
    if not 1 <= anchor.first <= line_count:
        return None
    return RowSpan(anchor.first - 1, min(max(anchor.first, anchor.last), line_count) - 1)
