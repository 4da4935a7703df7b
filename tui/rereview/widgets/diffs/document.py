"""All files of a diff as one run of rows, and the ways to move through it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from rereview.widgets.diffs.notes import Note, Selection
from rereview.widgets.diffs.section import Answers, Header, Row, Section
from rereview_core.diffs.changes import FileChange
from rereview_core.diffs.model import Diff
from rereview_core.diffs.rows import Code, Gap
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import Change

_KEPT_FILES = 48
_NEARBY_ROWS = 200


class Position(NamedTuple):
    file: int
    row: int


class Bookmark(NamedTuple):
    """A place that can be found again after the rows have changed."""

    path: str
    row: Row


class Document:
    def __init__(self, diff: Diff | None = None, split: bool = False) -> None:
        self.diff = diff
        self.split = split
        self.sections = [Section(diff, file, split) for file in diff.files] if diff else []
        self._by_path = {section.file.path: index for index, section in enumerate(self.sections)}
        self._notes: dict[str, list[Note]] = {}
        self._used: dict[int, None] = {}

    def __getitem__(self, place: Position) -> Row:
        return self.sections[place.file].rows[place.row]

    def index_of(self, path: str) -> int | None:
        return self._by_path.get(path)

    def add(self, diff: Diff, file: FileChange) -> int:
        """Append a file that is not part of the change."""
        if file.path not in self._by_path:
            self._by_path[file.path] = len(self.sections)
            self.sections.append(Section(diff, file, self.split))
            self.sections[-1].notes = self._notes.get(file.path, [])
        return self._by_path[file.path]

    def inherit(self, earlier: Document) -> None:
        """Keep what was opened in the files that are still the same."""
        for index, section in enumerate(self.sections):
            at = earlier.index_of(section.file.path)
            if at is not None and (was := earlier.sections[at]).file.key == section.file.key:
                section.new, section.opened = was.new, was.opened
                section.seen, section.folded = was.seen, was.folded or section.is_slow()
                section.fold_label = was.fold_label
                if at in earlier._used:
                    self._used[index] = None

    def set_split(self, split: bool) -> None:
        self.split = split
        for section in self.sections:
            section.split = split
            section.changed()

    def set_notes(self, notes: Sequence[Note]) -> None:
        self._notes = {}
        for note in notes:
            self._notes.setdefault(note.anchor.path, []).append(note)
        for section in self.sections:
            if section.notes != (own := self._notes.get(section.file.path, [])):
                section.notes = own
                section.changed()

    def set_changes(self, changes: Sequence[Change]) -> None:
        by_path: dict[str, list[Change]] = {}
        for change in changes:
            by_path.setdefault(change.path, []).append(change)
        for section in self.sections:
            if section.changes != (own := by_path.get(section.file.path, [])):
                section.changes = own
                section.changed()

    def set_folded(self, labels: Mapping[str, str]) -> None:
        """Beside those that the diff itself has a label for."""
        for section in self.sections:
            path = section.file.path
            label = " · ".join(filter(None, (section.diff.folded.get(path), labels.get(path))))
            if section.fold_label != label:
                section.fold_label = label
                section.folded = section.starts_folded
                section.changed()

    def first_to_read(self) -> int:
        """The first file that is open, or else the first that is not seen."""
        sections = self.sections
        return min(range(len(sections)), key=lambda at: (sections[at].seen, sections[at].folded))

    def use(self, files: range) -> None:
        """Note which files are in view, and free those that were left longest ago."""
        for index in files:
            self._used.pop(index, None)
            self._used[index] = None
        while len(self._used) > len(files) + _KEPT_FILES:
            oldest = next(iter(self._used))
            del self._used[oldest]
            self.sections[oldest].release()

    def last(self) -> Position:
        return Position(len(self.sections) - 1, len(self.sections[-1].rows) - 1)

    def step(self, place: Position, direction: int) -> Position | None:
        file, row = place.file, place.row + direction
        if 0 <= row < len(self.sections[file].rows):
            return Position(file, row)
        file += direction
        if not 0 <= file < len(self.sections):
            return None
        return Position(file, 0 if direction > 0 else len(self.sections[file].rows) - 1)

    def walk(self, place: Position, direction: int) -> Iterator[Position]:
        while following := self.step(place, direction):
            yield (place := following)

    def starts_change(self, place: Position) -> bool:
        """The first row of an edit, or the header of an unseen file that shows none."""
        section, row = self.sections[place.file], self[place]
        if isinstance(row, Header):
            return not section.seen if section.folded else not section.hunks
        if not isinstance(row, Code) or not row.edit:
            return False
        earlier = (section.rows[index] for index in range(place.row - 1, -1, -1))
        before = next(row for row in earlier if not isinstance(row, Note | Answers))
        return not isinstance(before, Code) or before.edit is not row.edit

    def next_unasked(self, cursor: Position, direction: int) -> Position | None:
        """Goes round at either end. A folded file's header stands for its changes."""
        total = len(self.sections)
        for step in range(total + 1):
            file = (cursor.file + step * direction) % total
            places = [Position(file, row) for row in _unasked_rows(self.sections[file])]
            if not step:
                places = [place for place in places if (place.row - cursor.row) * direction > 0]
            if places:
                return places[0 if direction > 0 else -1]
        return None

    def first_change(self, file: int) -> Position:
        places = (Position(file, row) for row in range(len(self.sections[file].rows)))
        return next(filter(self.starts_change, places), Position(file, 0))

    def bookmark(self, place: Position) -> Bookmark:
        return Bookmark(self.sections[place.file].file.path, self[place])

    def find(self, bookmark: Bookmark) -> Position | None:
        file = self.index_of(bookmark.path)
        if file is None:
            return None
        section, wanted = self.sections[file], bookmark.row
        rows, nearest = section.rows, _nearest(section, wanted)
        start = max(0, nearest - _NEARBY_ROWS)
        order = chain(range(start, len(rows)), range(start))
        return Position(
            file, next((at for at in order if _is_same(rows[at], wanted)), 0) or nearest
        )

    def selection(self, start: Position, cursor: Position) -> Selection | None:
        """The lines between two places of one file."""
        section = self.sections[cursor.file]
        first, last = sorted((start.row, cursor.row))
        rows = [row for row in section.rows[first : last + 1] if isinstance(row, Code)]
        path = section.file.path
        if kept := [row.new for row in rows if row.new]:
            text = "\n".join(line.text for line in kept)
            return Selection(Anchor(path, kept[0].new, kept[-1].new), text)
        text = "\n".join(row.old.text for row in rows if row.old)
        if rows and section.deleted:
            return Selection(Anchor(path, rows[0].at, rows[-1].at), text, True, deleted=True)
        if rows:
            end = max((h.new_start + h.new_count - 1 for h in section.hunks), default=0)
            line = max(0, min(rows[0].at, end))
            return Selection(Anchor(path, line, line), text, removed=True)
        row = self[cursor]
        if isinstance(row, Gap):
            return None
        if isinstance(row, Answers) and row.line:
            below = Position(cursor.file, cursor.row + 1)
            return self.selection(below, below)
        anchor = row.anchor if isinstance(row, Note) else Anchor(path)
        return Selection(anchor, "", deleted=section.deleted)


def _unasked_rows(section: Section) -> list[int]:
    """The row under each mark, which is the change's first."""
    if not section.unasked:
        return []
    rows = section.rows
    marks = (at for at, row in enumerate(rows) if isinstance(row, Answers) and not row.labels)
    return [min(at + 1, len(rows) - 1) for at in marks] or [0]


def _is_same(row: Row, wanted: Row) -> bool:
    if isinstance(row, Code) and isinstance(wanted, Code):
        return row.new == wanted.new if wanted.new else row.old == wanted.old
    if isinstance(row, Note) and isinstance(wanted, Note):
        return row.key == wanted.key
    return type(row) is type(wanted) and row == wanted


def _nearest(section: Section, wanted: Row) -> int:
    match wanted:
        case Code(at=line) | Gap(first=line) | Answers(line=line):
            return section.row_of(line)
        case Note(anchor=Anchor(last=line)) if line:
            return section.row_of(line)
    return 0
