"""Following anchors through a change of many files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from rereview_core.diffs.changes import MAX_FILE_BYTES
from rereview_core.review.anchors import Anchor, Location
from rereview_core.text import decode_source, source_lines
from rereview_core.tracking.arrivals import Arrivals
from rereview_core.tracking.line_map import LineMap, lines_of
from rereview_core.tracking.renames import EditedRenames, only_quotes, pure_renames
from rereview_core.tracking.source import Source

# The most that is read of other files, smallest first, to find a renamed file or moved code.
MAX_SEARCH_BYTES = 32 << 20


class Blobs(Protocol):
    def sizes(self, ids: Iterable[str]) -> Mapping[str, int]:
        """Leaves out what has no content of its own, as a submodule."""

    def read(self, ids: Sequence[str]) -> Mapping[str, bytes]: ...


class Follower:
    """`old` and `new` give the content id of each changed or anchored path that exists."""

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str], blobs: Blobs) -> None:
        self._old, self._new, self._blobs = old, new, blobs
        self._removed = {path: old[path] for path in sorted(old.keys() - new.keys())}
        self._added = {path: new[path] for path in sorted(new.keys() - old.keys())}
        self._sources: dict[str, Source] = {}

    def follow(self, anchors: Sequence[Anchor]) -> Iterator[Location]:
        homes = {path: self._new_path(path) for path in {anchor.path for anchor in anchors}}
        edited = {a.path for a in anchors if a.first and self._edited(a.path, homes[a.path])}
        ids = {self._old[path] for path in edited}
        self._load(ids | {self._new[homes[path]] for path in edited if homes[path]})
        maps: dict[str, LineMap | None] = {}
        for anchor in anchors:
            path, home = anchor.path, homes[anchor.path]
            if not (anchor.first and path in edited):
                yield self._locate_file(anchor, home)
                continue
            if path not in maps:
                maps[path] = self._line_map(path, home)
            yield self._locate_lines(anchor, home, maps[path])

    def _edited(self, path: str, home: str) -> bool:
        return path in self._old and self._old[path] != self._new.get(home)

    def _locate_file(self, anchor: Anchor, home: str) -> Location:
        if not home or (anchor.first and anchor.path not in self._old):
            return Location(anchor, "gone")
        if self._old.get(anchor.path) != self._new[home]:
            return Location(Anchor(home), "changed")
        return Location(anchor._replace(path=home), "same" if home == anchor.path else "moved")

    def _line_map(self, path: str, home: str) -> LineMap | None:
        old = self._sources.get(self._old[path])
        new = self._sources.get(self._new[home]) if home else Source([])
        return None if old is None or new is None else LineMap(old, new)

    def _locate_lines(self, anchor: Anchor, home: str, line_map: LineMap | None) -> Location:
        if line_map is None:
            return Location(anchor, "gone", unsure=True)
        location = line_map.locate(anchor, home)
        lines = lines_of(anchor, len(line_map.old.lines))
        if not lines or not line_map.is_lost(lines):
            return location
        elsewhere = self._arrivals.find(anchor, lines, line_map, home)
        if elsewhere is None or (elsewhere.unsure and location.status != "gone"):
            return location
        return elsewhere

    def _new_path(self, path: str) -> str:
        """Empty if the file is gone."""
        if path in self._new:
            return path
        if path not in self._removed or not self._added:
            return ""
        if path in self._pure_renames:
            return self._pure_renames[path]
        found = self._edited_renames.new_path(path) or ""
        return "" if only_quotes(found, path) and not _same_stem(found, path) else found

    def _old_path(self, path: str) -> str:
        """Empty if the file is new."""
        if path in self._old:
            return path
        return (self._removed and self._edited_renames.old_path(path)) or ""

    @cached_property
    def _pure_renames(self) -> dict[str, str]:
        return pure_renames(self._removed, self._added)

    @cached_property
    def _edited_renames(self) -> EditedRenames:
        return EditedRenames(*self._searchable(self._removed, self._added))

    @cached_property
    def _arrivals(self) -> Arrivals:
        old = {path: id_ for path, id_ in self._old.items() if id_ != self._new.get(path)}
        new = {path: id_ for path, id_ in self._new.items() if id_ != self._old.get(path)}
        return Arrivals(*self._searchable(old, new), self._old_path)

    def _searchable(
        self, old: Mapping[str, str], new: Mapping[str, str]
    ) -> tuple[dict[str, Source], dict[str, Source]]:
        renamed = {*self._pure_renames, *self._pure_renames.values()}
        ids = {id_ for side in (old, new) for path, id_ in side.items() if path not in renamed}
        read = self._load(ids, MAX_SEARCH_BYTES)
        before, after = (
            {p: self._sources[id_] for p, id_ in side.items() if id_ in read and p not in renamed}
            for side in (old, new)
        )
        return before, after

    def _load(self, ids: set[str], budget: float = float("inf")) -> set[str]:
        """Put contents in `_sources`, and return the ids that were within the limits."""
        chosen = set()
        for size, id_ in sorted((size, id_) for id_, size in self._blobs.sizes(ids).items()):
            budget -= size
            if size <= MAX_FILE_BYTES and budget >= 0:
                chosen.add(id_)
        for id_, data in self._blobs.read(sorted(chosen - self._sources.keys())).items():
            self._sources[id_] = Source(source_lines(decode_source(data)))
        return chosen


def _same_stem(one: str, other: str) -> bool:
    """As when README becomes README.md."""
    return len({path.rpartition("/")[2].split(".")[0] for path in (one, other)}) == 1
