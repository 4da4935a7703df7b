"""Going to a place in the version, whether or not the diff shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.folding import Folding
from rereview.widgets.diffs.notes import Note, Selection
from rereview.widgets.diffs.section import WHOLE, Section
from rereview.widgets.diffs.view import DiffView, shows_prose
from rereview_core.diffs.changes import FileChange
from rereview_core.diffs.model import Diff
from rereview_core.diffs.prose import Heading, headings
from rereview_core.diffs.rows import CONTEXT, Code
from rereview_core.errors import NotFound
from rereview_core.review.anchors import Anchor

_OUTLINED_FILES = 50


@dataclass
class Going:
    view: DiffView
    work: BackgroundWork
    folding: Folding
    # While the diff is being read, the last place that was asked for waits here.
    reading: bool = False
    after_reading: Callable[[], None] | None = None

    def reveal(self, anchor: Anchor, then: Callable[[], None] | None = None) -> None:
        self._with_file(anchor.path, partial(self._reveal, anchor, then))

    def select(self, selection: Selection, then: Callable[[], None]) -> None:
        def mark_range() -> None:
            file = self.view.port.cursor.file
            section, (_, first, last) = self.view.document.sections[file], selection.anchor
            rows = [section.row_of(first), section.row_of(last)]
            if selection.removed and not selection.deleted:
                rows = _removed_rows(section, selection) or rows
            if first or selection.removed:
                with self.view.moving() as port:
                    self.view.range_start = Position(file, rows[0]) if rows[0] < rows[-1] else None
                    port.go(Position(file, rows[-1]))
            else:
                self.view.jump(Position(file, 0))
            then()

        self.reveal(selection.anchor, mark_range)

    def go_to(self, anchor: Anchor | None, then: Callable[[], None] | None = None) -> None:
        """The user chose a place, so the next key is for the diff."""
        if anchor:
            self.view.screen.set_focus(self.view)
            self.reveal(anchor, then)

    @binding("F", "Go to any file by name")
    def action_find_file(self) -> None:
        from rereview.widgets.diffs.prompts import FileFinder

        if diff := self.view.document.diff:
            finder = FileFinder([file.path for file in diff.files])
            self.view.app.push_screen(finder, self.go_to)
            self.work.later("paths", diff.contents.paths, finder.add_unchanged)

    @binding("number_sign", "Go to a heading of the prose", "outline", when=shows_prose)
    def action_outline(self) -> None:
        from rereview.widgets.diffs.prompts import Outline

        here, every = self.view.section, self.view.document.sections
        sections = [s for s in ([here] if here and here.prose else every) if s.prose and s.readable]
        if not sections:
            self.view.notify("This diff has no Markdown or other prose to outline.")
            return
        chosen = self.view.selected_lines()
        outline = Outline(chosen.anchor if chosen else None)
        self.view.app.push_screen(outline, self.go_to)
        self.work.later("outline", partial(_outlines, sections[:_OUTLINED_FILES]), outline.take)

    def _with_file(self, path: str, then: Callable[[int], None]) -> None:
        """Call `then` with the file's index, once the diff and the file are there."""
        document = self.view.document
        self.work.drop("lines")
        self.work.stop_waiting()

        def add(found: tuple[Diff, FileChange]) -> None:
            with self.view.keeping_place():
                index = document.add(*found)
            then(index)

        if self.reading or document.diff is None:
            self.after_reading = partial(self._with_file, path, then)
        elif (index := document.index_of(path)) is not None:
            then(index)
        elif renamed := document.diff.file(path):
            self._with_file(renamed.path, then)
        else:
            self.work.later("lines", partial(_beyond, document.diff, path), add)

    def _reveal(self, anchor: Anchor, then: Callable[[], None] | None, index: int) -> None:
        section = self.view.document.sections[index]
        if section.folded:
            self.folding.unfold(section, then=partial(self._reveal, anchor, then, index))
            return

        def arrive() -> None:
            self._arrive(anchor, index)
            if then:
                then()

        if anchor.first and section.hides(anchor.first, anchor.last):
            self.folding.show_seen(section)
        if section.readable and section.file.kind == "unchanged" and not section.opened:
            self.folding.open(section, [WHOLE], arrive)
        elif section.readable and anchor.first and section.lacks(anchor.first, anchor.last):
            self.folding.open(section, [(anchor.first - CONTEXT, anchor.last + CONTEXT)], arrive)
        else:
            arrive()

    def _arrive(self, anchor: Anchor, index: int) -> None:
        view = self.view
        row = view.document[view.port.cursor]
        if isinstance(row, Note) and row.anchor == anchor:
            return
        if not anchor.first:
            view.show_file(index)
            return
        with view.moving() as port:
            view.range_start = None
            port.jump(Position(index, view.document.sections[index].row_of(anchor.first)))


def _beyond(diff: Diff, path: str) -> tuple[Diff, FileChange]:
    """A file that did not change here; or one that an earlier version deleted, with that diff."""
    try:
        return diff, diff.contents.unchanged(path)
    except NotFound:
        whole = diff.since_base(path) if diff.since_base else None
        if whole and (file := whole.file(path)):
            return whole, file
        raise


def _removed_rows(section: Section, selection: Selection) -> list[int]:
    wanted, line = selection.text.split("\n"), selection.anchor.first
    near = {
        index: row.old.text
        for index, row in enumerate(section.rows)
        if isinstance(row, Code) and row.old and not row.new and 0 <= row.at - line <= 1
    }
    texts, count = [*near.values()], len(wanted)
    start = next((at for at in range(len(texts)) if texts[at : at + count] == wanted), len(texts))
    return [*near][start : start + count]


def _outlines(sections: Sequence[Section]) -> list[tuple[str, Heading, bool]]:
    """Each heading with its file, and whether a line changed between it and the next."""
    found = []
    for section in sections:
        path, lines = section.file.path, section.new.load(section.diff.contents)
        listed, edited = headings(path, lines), set()
        for hunk in section.diff.hunks(section.file) if section.compares else ():
            at = hunk.new_start
            for line in hunk.lines:
                at = line.new or at
                if line.sign != " ":
                    edited.add(at)
        ends = [*(heading.line for heading in listed[1:]), len(lines) + 1]
        for heading, end in zip(listed, ends, strict=False):
            found.append((path, heading, not edited.isdisjoint(range(heading.line, end))))
    return found
