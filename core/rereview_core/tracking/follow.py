"""Following anchors through a change of many files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from rereview_core.anchors import Anchor, Location
from rereview_core.text import decode_source, source_lines
from rereview_core.tracking.line_map import LineMap, lines_of
from rereview_core.tracking.other_files import Arrivals, Renames, path_likeness
from rereview_core.tracking.source import Source

LARGEST_FILE = 8 << 20
LARGEST_OTHER_FILE = 1 << 20

# Given content ids and a size limit, the content of those that are files within the limit.
Reader = Callable[[Iterable[str], int], Mapping[str, bytes]]


class Follower:
    """`old` and `new` give the content id of each changed or anchored path that exists."""

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str], read: Reader) -> None:
        self._old, self._new, self._read = old, new, read
        self._sources: dict[str, Source] = {}
        self._maps: dict[str, LineMap] = {}
        self._removed = sorted(old.keys() - new.keys())
        self._added = sorted(new.keys() - old.keys())

    def follow(self, anchors: Sequence[Anchor]) -> list[Location]:
        homes = {path: self._new_path(path) for path in {a.path for a in anchors}}
        edited = {a.path for a in anchors if a.first and self._edited(a.path, homes[a.path] or "")}
        ids = {self._old[path] for path in edited}
        ids |= {self._new[home] for path in edited if (home := homes[path])}
        self._sources = self._load(ids, LARGEST_FILE)
        return [self._locate(anchor, homes[anchor.path]) for anchor in anchors]

    def _edited(self, path: str, home: str) -> bool:
        return path in self._old and self._old[path] != self._new.get(home)

    def _locate(self, anchor: Anchor, home: str | None) -> Location:
        path = anchor.path
        if path not in self._old:
            came_back = home and not anchor.first
            return Location(anchor, "changed" if came_back else "gone")
        if home and not self._edited(path, home):
            return Location(anchor._replace(path=home), "same" if home == path else "moved")
        if anchor.first:
            return self._locate_lines(anchor, home)
        return Location(Anchor(home), "changed") if home else Location(anchor, "gone")

    def _locate_lines(self, anchor: Anchor, home: str | None) -> Location:
        old = self._sources.get(self._old[anchor.path])
        new = self._sources.get(self._new[home]) if home else Source([])
        if old is None or new is None:
            return Location(anchor, "gone", unsure=True)
        if anchor.path not in self._maps:
            self._maps[anchor.path] = LineMap(old, new)
        line_map = self._maps[anchor.path]
        location = line_map.locate(anchor, home or anchor.path)
        lines = lines_of(anchor, len(old.lines))
        if not lines or line_map.share_left(lines) >= 0.5:
            return location
        elsewhere = self._arrivals.find(anchor, lines, line_map, home or "")
        if elsewhere is None or (elsewhere.unsure and location.status != "gone"):
            return location
        return elsewhere

    def _new_path(self, path: str) -> str | None:
        if path in self._new:
            return path
        if path not in self._old or not self._added:
            return None
        return self._pure_renames.get(path) or self._renames.new_path(path)

    @cached_property
    def _pure_renames(self) -> dict[str, str]:
        removed: dict[str, list[str]] = {}
        for path in self._removed:
            removed.setdefault(self._old[path], []).append(path)
        pairs = [(old, new) for new in self._added for old in removed.get(self._new[new], ())]
        renames: dict[str, str] = {}
        taken = set()
        for old, new in sorted(pairs, key=lambda pair: path_likeness(*pair), reverse=True):
            if old not in renames and new not in taken:
                renames[old] = new
                taken.add(new)
        return renames

    @cached_property
    def _renames(self) -> Renames:
        taken = set(self._pure_renames.values())
        removed = [path for path in self._removed if path not in self._pure_renames]
        return Renames(*self._files(removed, [path for path in self._added if path not in taken]))

    @cached_property
    def _arrivals(self) -> Arrivals:
        taken = set(self._pure_renames.values())
        paths = [
            p for p in sorted(self._new) if self._new[p] != self._old.get(p) and p not in taken
        ]
        return Arrivals(*self._files([path for path in paths if path in self._old], paths))

    def _files(
        self, old_paths: Sequence[str], new_paths: Sequence[str]
    ) -> tuple[dict[str, Source], dict[str, Source]]:
        old = {path: self._old[path] for path in old_paths}
        new = {path: self._new[path] for path in new_paths}
        sources = self._load({*old.values(), *new.values()}, LARGEST_OTHER_FILE)
        return (
            {path: sources[id_] for path, id_ in old.items() if id_ in sources},
            {path: sources[id_] for path, id_ in new.items() if id_ in sources},
        )

    def _load(self, ids: Iterable[str], largest: int) -> dict[str, Source]:
        contents = self._read(ids, largest)
        return {id_: Source(source_lines(decode_source(data))) for id_, data in contents.items()}
