"""Finding code that left its file among the lines that other files gained."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from rereview_core.review.anchors import Anchor, Location
from rereview_core.tracking.line_map import LineMap
from rereview_core.tracking.renames import only_quotes
from rereview_core.tracking.source import RowSpan, Source

# Rows on each side of an anchor that can vouch for a move.
_CONTEXT = 8
# Characters that must arrive unchanged, as against the share of the lost rows that they make up.
# A short line counts as moved if it is all that was lost, not if it is a scrap of a deleted block.
_PROOFS = ((16, 0.7), (40, 0.3), (100, 0.0))
_SIGN = _PROOFS[0][0]
_MOST_HOMES = 3
# Most of a candidate file is beside the point, so only the piece around an anchor is decided.
_MOST_OPEN_ROWS = 100
# How much more of the anchored text another file must hold than its own.
_BETTER = 0.2
_CLEAR_LEAD = 1.25
# With this much of their wording left, lines were edited where they stand, whoever has a copy.
_EDITED_IN_PLACE = 0.3


class Arrivals:
    def __init__(
        self,
        before: Mapping[str, Source],
        after: Mapping[str, Source],
        old_path: Callable[[str], str],
    ) -> None:
        self._before, self._after, self._old_path = before, after, old_path
        self._maps: dict[tuple[LineMap, str], LineMap] = {}
        self._gained_by: dict[str, list[str]] = defaultdict(list)
        self._stock: set[str] = set()  # Lines that some file had and still has prove no move.
        for path, source in after.items():
            keys, had = set(source.keys), set(before[path].keys if path in before else ())
            self._stock |= keys & had
            for key in keys - had:
                self._gained_by[key].append(path)

    def find(
        self, anchor: Anchor, lines: RowSpan, home: LineMap, home_path: str
    ) -> Location | None:
        """Where lines that `home` lost have gone; None if no other file has a sign of them."""
        rows = _lost_around(home, lines)
        lost = {home.old.keys[row] for row in rows} - self._stock
        around = (
            RowSpan(*(home.old.line_of_row[row] for row in (rows[0], rows[-1]))) if rows else lines
        )
        if home.locate(anchor, home_path).status != "gone" and (
            home.kept(around) >= _EDITED_IN_PLACE or home.is_in_place(around)
        ):
            return None
        found = []
        for path in self._likely_homes(lost, anchor.path, home_path):
            moves = self._map(home, path)
            location = moves.locate(anchor, path)
            if location.status != "gone" and moves.kept(lines) > home.kept(lines) + _BETTER:
                found.append((_size(lost & _carried(moves, around, location.anchor)), location))
        found.sort(reverse=True)
        if not found or found[0][0] < _SIGN:
            return None
        carried, location = found[0]
        proven = any(carried >= max(least, share * _size(lost)) for least, share in _PROOFS)
        if proven and all(carried >= _CLEAR_LEAD * other for other, _ in found[1:]):
            return location
        return Location(anchor, "gone", unsure=True)

    def _likely_homes(self, keys: set[str], origin: str, home_path: str) -> list[str]:
        sizes: Counter[str] = Counter()
        for key in keys:
            for path in self._gained_by.get(key, ()):
                sizes[path] += len(key)
        homes = [path for path in sizes if sizes[path] >= _SIGN and path != home_path]
        homes = [path for path in homes if not only_quotes(path, origin)]
        return sorted(homes, key=lambda path: (-sizes[path], path))[:_MOST_HOMES]

    def _map(self, home: LineMap, path: str) -> LineMap:
        """From the lines that may have left `home` to the lines that `path` may have gained."""
        if (home, path) not in self._maps:
            before, after = self._before.get(self._old_path(path), Source([])), self._after[path]
            kept = set(LineMap(before, after).settled.values())
            self._maps[home, path] = LineMap(
                home.old.without(set(home.settled)), after.without(kept), _MOST_OPEN_ROWS
            )
        return self._maps[home, path]


def _lost_around(home: LineMap, lines: RowSpan) -> range:
    """The anchor's rows, and the rows next to them that were lost as well."""

    def lost(row: int) -> bool:
        if not 0 <= row < len(home.old) or row in home.settled:
            return False
        return home.is_lost(RowSpan(home.old.line_of_row[row], home.old.line_of_row[row]))

    rows = home.rows(lines)
    above = [n for n in range(1, _CONTEXT + 1) if lost(rows.start - n)]
    below = [n for n in range(1, _CONTEXT + 1) if lost(rows.stop - 1 + n)]
    return range(rows.start - _reach(above), rows.stop + _reach(below))


def _reach(distances: list[int]) -> int:
    """How far lost rows extend, passing over a single row that found some match at home."""
    reach = 0
    for distance in distances:
        if distance <= reach + 2:
            reach = distance
    return reach


def _carried(moves: LineMap, around: RowSpan, target: Anchor) -> set[str]:
    """The rows of `around` that arrived unchanged near `target`."""
    near = range(target.first - 3 * _CONTEXT, target.last + 3 * _CONTEXT)
    return {
        moves.old.keys[row]
        for row in moves.telling_rows(around)
        if (span := moves.fate(row).span)
        and moves.old.keys[row] == moves.new.keys[span.first]
        and moves.new.line_of_row[span.first] in near
    }


def _size(keys: set[str]) -> int:
    return sum(map(len, keys))
