"""The diff pane, as its owner sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from rereview.widgets.base.bindings import adopt, binding
from rereview.widgets.base.box import Box
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.cells import fit, steady
from rereview.widgets.diffs.document import Document
from rereview.widgets.diffs.folding import Folding
from rereview.widgets.diffs.frame import Frame
from rereview.widgets.diffs.going import Going
from rereview.widgets.diffs.lookahead import Lookahead
from rereview.widgets.diffs.moving import Moving
from rereview.widgets.diffs.notes import Note, Selection
from rereview.widgets.diffs.scrollbar import DiffScrollbar
from rereview.widgets.diffs.searching import Searching
from rereview.widgets.diffs.section import Header
from rereview.widgets.diffs.seeing import Seeing
from rereview.widgets.diffs.tree import FileTree
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs.model import Diff
from rereview_core.diffs.rows import Gap
from rereview_core.errors import RereviewError
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import Change
from rereview_core.text import counted

_ROOM_FOR_TREE = 100


class DiffPane(Frame):
    PARTS = (Moving, Searching, Folding, Seeing, Going)
    # The settings that it takes, and reports in `LayoutChanged`.
    LAYOUT = ("split", "wrap", "tree", "ignore_whitespace")
    DEFAULT_CSS = """
    DiffPane {
        layout: horizontal; width: 1fr; height: 1fr; background: $background;
        border: round $foreground 25%;
        border-title-color: $foreground 70%; border-subtitle-color: $foreground 60%;
    }
    DiffPane:focus-within { border: round $primary; border-title-color: $foreground; }
    DiffPane > .notices {
        dock: top; padding: 0 1; color: $text-warning; background: $warning 12%;
    }
    """

    class SeenToggled(Message):
        def __init__(self, keys: Sequence[str], seen: bool) -> None:
            super().__init__()
            self.keys = keys
            self.key = keys[0]
            self.seen = seen

    class NoteSelected(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    class LayoutChanged(Message):
        def __init__(self, split: bool, wrap: bool, tree: bool, ignore_whitespace: bool) -> None:
            super().__init__()
            self.split = split
            self.wrap = wrap
            self.tree = tree
            self.ignore_whitespace = ignore_whitespace

        @property
        def layout(self) -> dict[str, bool]:
            return {name: getattr(self, name) for name in DiffPane.LAYOUT}

    def __init__(
        self,
        *,
        split: bool = False,
        wrap: bool = False,
        tree: bool = True,
        ignore_whitespace: bool = False,
    ) -> None:
        super().__init__()
        self.view = DiffView(wrap=wrap, on_move=self._follow)
        self._work = BackgroundWork(self, self._follow)
        view, work = self.view, self._work
        folding = self._folding = Folding(view, work)
        going = self._going = Going(view, work, folding)
        self._moving = Moving(view, going)
        self._searching = Searching(self, view, work, folding, going, self._follow)
        self._seeing = Seeing(view, work, lambda *said: self.post_message(self.SeenToggled(*said)))
        adopt(self, self._moving, self._searching, folding, self._seeing, going)
        self.view.document.split = split
        self.ignore_whitespace = ignore_whitespace
        self.cancel_key = "esc"  # Whichever key has the owner call `stop_waiting`.
        self._wants_tree = tree
        self._insists_on_tree = False
        self._files = FileTree(self.view)
        # `side` is for the owner to mount elsewhere. After `offer_side`, the tree is there.
        self._side_files = FileTree(self.view, ruled=False)
        self.side = Box(self._side_files, id="files")
        self.side.border_title = "Files"
        self._side_has_room = False
        self._gauge = DiffScrollbar(self.view)
        self._banner = Static(classes="notices")
        self._files.display = self.side.display = self._banner.display = False
        self._lookahead = Lookahead(self.view)
        self._source: Callable[[bool], Diff] | None = None
        self._caption = ""
        self._notes: Sequence[Note] = ()
        self._changes: Sequence[Change] = ()
        self._folded: Mapping[str, str] = {}

    def compose(self) -> ComposeResult:
        yield from (self._banner, self._files, self.view, self._gauge)

    @property
    def diff(self) -> Diff | None:
        return self.view.document.diff

    def show(
        self,
        source: Callable[[bool], Diff],
        first: Diff | None = None,
        *,
        caption: str = "",
        notices: Sequence[str] = (),
    ) -> None:
        """Show `source(ignore_whitespace)`, which runs on a thread unless `first` is its result."""
        self._source, self._caption = source, caption
        self._banner.display = bool(notices)
        self._banner.update(Content("\n".join(f"⚠ {steady(notice)}" for notice in notices)))
        if first is None:
            self._read()
        else:
            self._work.drop("diff")
            self._take(first)

    def stop_waiting(self) -> bool:
        """Cancel the long work. False if there was none."""
        return self._work.stop_waiting()

    def on_unmount(self) -> None:
        self.stop_waiting()

    def offer_side(self, has_room: bool) -> None:
        self._side_has_room = has_room
        self._follow()

    def set_notes(self, notes: Sequence[Note]) -> None:
        if list(notes) != self._notes:
            self._notes = list(notes)
            with self.view.keeping_place():
                self.view.document.set_notes(notes)

    def select_note(self, key: str | None) -> None:
        """Highlight one note and show its body; `reveal` moves there."""
        if key != self.view.painter.open_note:
            with self.view.keeping_place():
                self.view.painter.open_note = key

    def note_at_cursor(self) -> Note | None:
        """The note that the cursor is on, or else the first one on the cursor's line."""
        section, chosen = self.view.section, self.selection()
        if not section or not chosen:
            return None
        if isinstance(row := self.view.document[self.view.port.cursor], Note):
            return row
        line = chosen.anchor.first
        return next((n for n in section.notes if n.anchor.first <= line <= n.anchor.last), None)

    def set_changes(self, changes: Sequence[Change]) -> None:
        """Mark each with the findings that it answers, or as unasked."""
        if list(changes) != list(self._changes):
            self._changes = list(changes)
            with self.view.keeping_place():
                self.view.document.set_changes(changes)

    def set_folded(self, labels: Mapping[str, str]) -> None:
        """These paths start folded, and their headers say why."""
        if labels != self._folded:
            self._folded = dict(labels)
            with self.view.keeping_place():
                self.view.document.set_folded(labels)

    def set_seen(self, keys: Iterable[str]) -> None:
        """Keys are those of `SeenToggled`. What was seen is folded."""
        self._seeing.take(keys)

    @property
    def seen(self) -> set[str]:
        return self._seeing.marks

    def unseen_paths(self) -> list[str]:
        files = self.diff.files if self.diff else ()
        return [file.path for file in files if file.key not in self.seen]

    def reveal(self, anchor: Anchor) -> None:
        """Move to lines of the new version, whether or not the diff shows them."""
        self._going.reveal(anchor)

    def select(self, selection: Selection, then: Callable[[], None]) -> None:
        """Put the cursor and the range where another pane had them."""
        self._going.select(selection, then)

    def selection(self) -> Selection | None:
        """The selected range, or else the cursor's line. A file's header gives the whole file."""
        return self.view.selected_lines()

    def clear_selection(self) -> bool:
        """Drop the count, the range or the search's highlights. False if there was none."""
        if self.view.take_count():
            return True
        if self.view.range_start:
            self._moving.action_select_range()
        elif self.view.painter.pattern:
            with self.view.keeping_place():
                self.view.painter.pattern = None
        else:
            return False
        return True

    @binding("o", "Show more context, or unfold")
    def action_expand(self) -> None:
        if not (section := self.view.section):
            return
        row = self.view.document[self.view.port.cursor]
        if isinstance(row, Note):
            self._toggle_note(row)
        elif section.folded:
            self._folding.unfold(section)
        else:
            self._folding.more_context(section)

    @binding("s", "Side by side, or unified")
    def action_toggle_split(self) -> None:
        split = not self.view.document.split
        for section in self.view.document.sections:
            if not section.folded and not section.is_ready(split, section.opened):
                steps = section.prepare(split, section.opened)
                self._work.wait_for("laying out", steps, self.action_toggle_split)
                return
        with self.view.keeping_place():
            self.view.document.set_split(split)
        self._announce_layout()

    @binding("w", "Wrap long lines")
    def action_toggle_wrap(self) -> None:
        painter, section = self.view.painter, self.view.section
        with self.view.keeping_place():
            if section and section.prose:
                painter.wrap_prose = not painter.wraps(section)
                painter.wrap &= painter.wrap_prose
            else:
                painter.wrap = not painter.wrap
            painter.column = 0
        self._announce_layout()

    @binding("W", "Ignore whitespace")
    def action_toggle_whitespace(self) -> None:
        self.ignore_whitespace = not self.ignore_whitespace
        self._read()
        self._announce_layout()

    @binding("t", "Show or hide the file tree")
    def action_toggle_tree(self) -> None:
        self._wants_tree = self._insists_on_tree = not (self._files.display or self.side.display)
        self._follow()
        self._announce_layout()

    def on_resize(self) -> None:
        self._follow()

    def on_diff_view_row_clicked(self, event: DiffView.RowClicked) -> None:
        event.stop()
        if not (section := self.view.section):
            return
        match self.view.document[self.view.port.cursor]:
            case Header() if not section.folded:
                self._folding.fold(section)
            case Header() | Gap() | Note():
                self.action_expand()

    def _toggle_note(self, note: Note) -> None:
        opening = note.key != self.view.painter.open_note
        self.select_note(note.key if opening else None)
        if opening:
            with self.view.moving() as port:
                port.go(port.cursor)
            self.post_message(self.NoteSelected(note.key))

    def _announce_layout(self) -> None:
        split, wrap = self.view.document.split, self.view.painter.wrap
        self.post_message(self.LayoutChanged(split, wrap, self._wants_tree, self.ignore_whitespace))

    def _read(self) -> None:
        if self._source:
            self._going.reading = True
            self.view.placeholder = "Reading the diff…"
            self.view.refresh()
            self._follow()
            source = partial(self._source, self.ignore_whitespace)
            self._work.later("diff", source, self._take, self._fail)

    def _fail(self, error: RereviewError) -> None:
        """The earlier diff must not stay on show under the new caption."""
        self._take(None)
        self.view.placeholder = f"⚠ {error.message}"

    def _take(self, diff: Diff | None) -> None:
        view, waiting = self.view, self._going.after_reading
        self._going.reading, self._going.after_reading = False, None
        view.placeholder = "No changes."
        if diff is not self.diff:
            here, chosen = view.section, self.selection()
            lost = here and (here.file.kind == "unchanged" or (here.is_slow() and not here.folded))
            if not waiting and chosen and lost:
                waiting = partial(self.reveal, chosen.anchor)
            self.stop_waiting()
            self._work.drop("lines")
            document = Document(diff, view.document.split)
            document.inherit(view.document)
            document.set_notes(self._notes)
            document.set_changes(self._changes)
            document.set_folded(self._folded)
            with view.keeping_place():
                view.document = document
                self._seeing.apply()
        view.refresh()
        self._follow()
        if waiting and diff:
            waiting()

    def _follow(self) -> None:
        """Bring everything around the diff up to date with it."""
        document, slots = self.view.document, self.view.port.slots
        aside = self._side_has_room
        roomy = (aside or self.size.width >= _ROOM_FOR_TREE) and len(document.sections) > 1
        listed = self._wants_tree and (roomy or self._insists_on_tree)
        self._files.display, self.side.display = listed and not aside, listed and aside
        self._files.follow()
        if self.side.display:
            self._side_files.follow()
            self.side.styles.height = self._side_files.rows + 2
        self._gauge.follow()
        if slots:
            first, last = slots[0].place.file, slots[-1].place.file
            document.use(range(max(0, first - 1), min(last + 3, len(document.sections))))
        self.set_titles(self._title(), self._status())
        if self.size:
            self._lookahead.wake()

    def _title(self) -> str:
        parts = [steady(self._caption)] if self._caption else []
        if (section := self.view.section) and self.diff:
            number, total = self.view.port.cursor.file + 1, len(self.diff.files)
            count = f"{number}/{total}" if number <= total else "not changed"
            room = (self.size.width or 80) - 4 - cell_len(" · ".join([*parts, "", count]))
            parts += [fit(steady(section.file.path), max(12, room), keep_end=True), count]
        return " · ".join(parts)

    def _status(self) -> str:
        view, parts = self.view, []
        if view.count:
            parts.append(f"count {view.count}")
        if self._going.reading:
            parts.append("reading…")
        if self._work.waiting_for:
            parts.append(f"{self._work.waiting_for} {self.cancel_key} cancels")
        if view.range_start and (chosen := self.selection()):
            parts.append(f"{_extent(chosen)} selected")
        if (search := self._searching.search) and view.painter.pattern:
            parts.append(f"/{fit(steady(search.query), 20)} {self._searching.status}".rstrip())
        if view.painter.column:
            parts.append(f"column {view.painter.column + 1}")
        if self.ignore_whitespace:
            parts.append("whitespace ignored")
        if self.seen and (seen := sum(section.seen for section in view.document.sections)):
            parts.append(f"{seen} of {len(view.document.sections)} seen")
        return " · ".join(parts)


def _extent(chosen: Selection) -> str:
    if not chosen.anchor.first and not chosen.removed:
        return "whole file"
    return counted(chosen.text.count("\n") + 1, "removed line" if chosen.removed else "line")
