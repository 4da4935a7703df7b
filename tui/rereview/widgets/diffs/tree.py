"""The changed files by folder. It follows the diff's cursor, and a click moves the diff."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip

from rereview.widgets.diffs.canvas import Canvas
from rereview.widgets.diffs.cells import fit, steady
from rereview.widgets.diffs.painter import KIND_LETTERS, UNASKED, badge
from rereview.widgets.diffs.palette import CURSOR, PLAIN
from rereview.widgets.diffs.section import Section
from rereview.widgets.diffs.view import DiffView

_COUNTS_FROM = 30  # Narrower than this, names need all the room.


class TreeEntry(NamedTuple):
    """A file, by its index in the document, or a folder, whose `file` is None."""

    path: str
    name: str
    depth: int
    file: int | None = None


def tree_entries(listed: list[str], closed: set[str]) -> list[TreeEntry]:
    """Sorted by path. A folder that holds only a folder joins it."""
    order = sorted(range(len(listed)), key=listed.__getitem__)
    paths = [listed[index] for index in order]
    entries: list[TreeEntry] = []

    def add(files: range, prefix: str, depth: int) -> None:
        index = files.start
        while index < files.stop:
            name, slash, _ = paths[index][len(prefix) :].partition("/")
            if not slash:
                entries.append(TreeEntry(paths[index], name, depth, order[index]))
                index += 1
                continue
            start, folder = index, f"{prefix}{name}/"
            while index < files.stop and paths[index].startswith(folder):
                index += 1
            folder = _shared_folder(paths[start:index])
            entries.append(TreeEntry(folder, folder[len(prefix) :], depth))
            if folder not in closed:
                add(range(start, index), folder, depth + 1)

    add(range(len(paths)), "", 0)
    return entries


def _shared_folder(paths: list[str]) -> str:
    first, last = min(paths), max(paths)
    shared = next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), None)
    return first[: first.rindex("/", 0, shared) + 1]


class FileTree(Canvas):
    DEFAULT_CSS = "FileTree { width: 24%; min-width: 20; max-width: 38; height: 1fr; }"

    def __init__(self, view: DiffView, *, ruled: bool = True) -> None:
        """A `ruled` tree draws a line down its right edge, to part it from the diff."""
        super().__init__()
        self._ruled = ruled
        self._view = view
        self._entries: list[TreeEntry] = []
        self._collapsed: set[str] = set()
        self._listed: tuple[list[str], set[str]] = ([], set())
        self._top = 0
        self._current = -1
        self._shown = (-1, -1)
        self._strips: dict[tuple[int, bool], Strip] = {}

    @property
    def rows(self) -> int:
        return len(self._entries)

    def follow(self) -> None:
        """Catch up with the diff's rows and cursor."""
        state = (self._view.revision, self._view.port.cursor.file)
        if state == self._shown or not self.display:
            return
        relisted, top, was = state[0] != self._shown[0], self._top, self._current
        if relisted:
            self._list()
        self._shown = state
        self._find_current()
        self._scroll_to_current()
        if relisted or top != self._top:
            self.refresh()
        else:
            self.refresh(*(Region(0, y - top, self.size.width, 1) for y in (was, self._current)))

    def palette_changed(self) -> None:
        self._strips.clear()

    def size_changed(self) -> None:
        self._strips.clear()
        self.follow()
        self._scroll_to_current()

    def draw(self, y: int) -> Strip:
        self.follow()  # A frame may come between a new document and the word of it.
        index = self._top + y
        key = (min(index, len(self._entries)), index == self._current)
        if key not in self._strips:
            if len(self._strips) > 4 * self.size.height:
                self._strips.clear()
            self._strips[key] = self._strip(index, CURSOR if key[1] else PLAIN)
        return self._strips[key]

    def wheel(self, down: int, right: int) -> None:
        self._set_top(self._top + 3 * down)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        self._view.focus()
        if self._top + event.y >= len(self._entries):
            return
        entry = self._entries[self._top + event.y]
        if entry.file is not None:
            self._view.show_file(entry.file)
            return
        self._collapsed ^= {entry.path}
        self._list()
        self._find_current()
        self._set_top(self._top)
        self.refresh()

    def _list(self) -> None:
        paths = [section.file.path for section in self._view.document.sections]
        if self._listed != (paths, self._collapsed):
            self._listed = (paths, set(self._collapsed))
            self._entries = tree_entries(paths, self._collapsed)
        self._strips.clear()

    def _find_current(self) -> None:
        section = self._view.section
        path = section.file.path if section else ""
        holders = (
            index
            for index, entry in enumerate(self._entries)
            if entry.path == path or (entry.path in self._collapsed and path.startswith(entry.path))
        )
        self._current = next(holders, -1)

    def _scroll_to_current(self) -> None:
        height = self.size.height
        if height and not self._top < self._current < self._top + height - 1:
            self._top = self._current - height // 2
        self._set_top(self._top)

    def _set_top(self, top: int) -> None:
        self._top = max(0, min(top, len(self._entries) - self.size.height))

    def _strip(self, index: int, lit: int) -> Strip:
        width, style = self.size.width - 1, self.palette.style
        pieces = self._pieces(self._entries[index], width - 2) if index < len(self._entries) else []
        pieces.insert(0, ("▌" if lit else " ", "primary"))
        strip = Strip(Segment(text, style(colour, " ", lit)) for text, colour in pieces if text)
        strip = strip.adjust_cell_length(width, style("text", " ", lit))
        return Strip([*strip, Segment("│" if self._ruled else " ", style("rule"))], width + 1)

    def _pieces(self, entry: TreeEntry, width: int) -> list[tuple[str, str]]:
        indent = " " * min(2 * entry.depth, entry.depth + 2, width // 3)
        room = width - len(indent) - 2
        if entry.file is None:
            arrow = "▸" if entry.path in self._collapsed else "▾"
            return [(f"{indent}{arrow} {fit(steady(entry.name), room, keep_end=True)}", "muted")]
        section = self._view.document.sections[entry.file]
        letter, colour = ("✓", "+") if section.seen else KIND_LETTERS[section.file.kind]
        facts = self._facts(section)
        room -= sum(len(text) for text, _ in facts)
        name = _shortened(steady(entry.name), room)
        name += " " * (room - cell_len(name))
        tone = "faint" if section.seen or section.fold_label else "text"
        return [(f"{indent}{letter} ", colour), (name, tone), *facts]

    def _facts(self, section: Section) -> list[tuple[str, str]]:
        facts = [(" !", "pending")] if section.file.unreviewed else []
        facts += [(f" {UNASKED}", "pending")] * bool(section.unasked) + badge(section)
        if self.size.width >= _COUNTS_FROM:
            added, removed = section.tally
            facts += [(f" +{added}", "faint")] * bool(added)
            facts += [(f" −{removed}", "faint")] * bool(removed)
        return facts


def _shortened(name: str, room: int) -> str:
    """Cut in the middle: names that share a folder often differ only near their end."""
    if cell_len(name) <= room:
        return name
    end = fit(name, room // 2 + 1, keep_end=True)[1:]
    return fit(name, room - cell_len(end)) + end
