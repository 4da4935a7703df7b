"""Finding a file under a new name, and code in another file."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from rereview_core.anchors import Anchor, Location
from rereview_core.tracking.line_map import LineMap
from rereview_core.tracking.source import Source, Span

_WORD = re.compile(r"\w+")
_RENAME_SIMILARITY = 0.45
_SAME_NAME_BONUS = 0.2
# Rows on each side of an anchor that vouch for a move.
_CONTEXT = 8
# Characters that must arrive unchanged, so that a stock line is not taken for a move.
_LEAST_CARRIED = 40
_MOST_HOMES = 3
_CLEAR_LEAD = 1.25


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def path_likeness(old: str, new: str) -> tuple[bool, int]:
    """Sorts higher the more two paths share; breaks ties between files of equal content."""
    return file_name(old) == file_name(new), len({*_WORD.findall(old)} & {*_WORD.findall(new)})


class Renames:
    """Pairs removed files with added ones that hold much the same pairs of words."""

    def __init__(self, removed: Mapping[str, Source], added: Mapping[str, Source]) -> None:
        self._removed, self._added = _Phrases(removed), _Phrases(added)

    def new_path(self, path: str) -> str | None:
        """The added file most like `path`, unless another removed file has a better claim."""
        for candidate in self._added.most_like(path, self._removed.of.get(path, set()))[:3]:
            if self._removed.most_like(candidate, self._added.of[candidate])[:1] == [path]:
                return candidate
        return None


class _Phrases:
    def __init__(self, files: Mapping[str, Source]) -> None:
        self.of = {path: self._phrases(source) for path, source in files.items()}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for path, phrases in self.of.items():
            for phrase in phrases:
                self._holders[phrase].append(path)

    @staticmethod
    def _phrases(source: Source) -> set[str]:
        words = _WORD.findall("\n".join(source.lines))
        return {*map(" ".join, zip(words, words[1:], strict=False))}

    def most_like(self, path: str, phrases: set[str]) -> list[str]:
        shared: Counter[str] = Counter()
        for phrase in phrases:
            shared.update(self._holders.get(phrase, ()))
        scores = {
            other: 2 * count / (len(phrases) + len(self.of[other]))
            + _SAME_NAME_BONUS * (file_name(other) == file_name(path))
            for other, count in shared.items()
        }
        alike = sorted(other for other in scores if scores[other] >= _RENAME_SIMILARITY)
        return sorted(alike, key=lambda o: (scores[o], path_likeness(path, o)), reverse=True)


class Arrivals:
    """The lines that files gained, where code that left its own file may be."""

    def __init__(self, before: Mapping[str, Source], after: Mapping[str, Source]) -> None:
        self._before, self._after = before, after
        self._maps: dict[tuple[LineMap, str], LineMap] = {}

    @cached_property
    def _gained_by(self) -> dict[str, list[str]]:
        gained_by = defaultdict(list)
        for path, source in self._after.items():
            gained = Counter(source.keys)
            if path in self._before:
                gained -= Counter(self._before[path].keys)
            for key in gained:
                gained_by[key].append(path)
        return gained_by

    def find(self, anchor: Anchor, lines: Span, home: LineMap, home_path: str) -> Location | None:
        """Where lines that `home` lost have gone; None if no other file has a sign of them."""
        rows = home.rows(lines)
        around = range(max(0, rows.start - _CONTEXT), min(len(home.old), rows.stop + _CONTEXT))
        lost = [row for row in around if row in rows or not home.fate(row).span]
        found = []
        for path in self._likely_homes({home.old.keys[row] for row in lost}, home_path):
            moves = self._map(home, path)
            location = moves.locate(anchor, path)
            if location.status != "gone" and moves.share_left(lines) > home.share_left(lines):
                found.append((_carried(moves, lines), location))
        found = sorted((pair for pair in found if pair[0] >= _LEAST_CARRIED), reverse=True)
        if len(found) > 1 and found[0][0] < _CLEAR_LEAD * found[1][0]:
            return Location(anchor, "gone", unsure=True)
        return found[0][1] if found else None

    def _likely_homes(self, keys: set[str], home_path: str) -> list[str]:
        carried: Counter[str] = Counter()
        for key in keys:
            for path in self._gained_by.get(key, ()):
                carried[path] += len(key)
        homes = [p for p, size in carried.items() if size >= _LEAST_CARRIED and p != home_path]
        return sorted(homes, key=lambda path: (-carried[path], path))[:_MOST_HOMES]

    def _map(self, home: LineMap, path: str) -> LineMap:
        """From the lines that may have left `home` to the lines that `path` may have gained."""
        if (home, path) not in self._maps:
            after = self._after[path]
            kept = LineMap(self._before.get(path, Source([])), after).settled.values()
            self._maps[home, path] = LineMap(
                home.old.without(set(home.settled)), after.without(set(kept))
            )
        return self._maps[home, path]


def _carried(moves: LineMap, lines: Span) -> int:
    """Characters that made the move unchanged, in these lines and in step with them."""
    rows = moves.rows(lines)
    spans = [span for row in rows if (span := moves.fate(row).span)]
    if not spans:
        return 0
    top, bottom = moves.new.line_of_row[min(spans).first], moves.new.line_of_row[max(spans).last]
    keys = set()
    for row in moves.rows(Span(lines.first - _CONTEXT, lines.last + _CONTEXT)):
        span = moves.fate(row).span
        if span and moves.old.keys[row] == moves.new.keys[span.first]:
            if top - 2 * _CONTEXT <= moves.new.line_of_row[span.first] <= bottom + 2 * _CONTEXT:
                keys.add(moves.old.keys[row])
    return sum(map(len, keys))
