"""The commands that move through a diff or open more of it. `DiffPane` adds the rest."""

from collections.abc import Callable
from functools import partial

from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.search import Search
from rereview.widgets.diffs.section import WHOLE, Section
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs.rows import END, Gap
from rereview_core.diffs.words import Span

_PAN_COLUMNS = 8
_MORE_LINES = 15


class DiffReader(BackgroundWork):
    def __init__(self, *, wrap: bool) -> None:
        super().__init__()
        self.view = DiffView(wrap=wrap, on_move=self._follow)
        self._search: Search | None = None
        self._search_status = ""

    def action_line_down(self) -> None:
        self._step(1)

    def action_line_up(self) -> None:
        self._step(-1)

    def action_half_page_down(self) -> None:
        self._page(0.5)

    def action_half_page_up(self) -> None:
        self._page(-0.5)

    def action_next_page(self) -> None:
        self._page(1)

    def action_previous_page(self) -> None:
        self._page(-1)

    def action_first_line(self) -> None:
        if self.view.section:
            self._jump(Position(0, 0))

    def action_last_line(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.go_to_end()

    def action_pan_left(self) -> None:
        self.view.pan_to(self.view.painter.column - _PAN_COLUMNS)

    def action_pan_right(self) -> None:
        self.view.pan_to(self.view.painter.column + _PAN_COLUMNS)

    def action_line_start(self) -> None:
        self.view.pan_to(0)

    def action_line_end(self) -> None:
        if self.view.section:
            self.view.pan_to_end()

    def action_next_hunk(self) -> None:
        self._next_change(1)

    def action_previous_hunk(self) -> None:
        self._next_change(-1)

    def action_next_file(self) -> None:
        self._next_file(1)

    def action_previous_file(self) -> None:
        self._next_file(-1)

    def action_select_range(self) -> None:
        if self.view.section:
            with self.view.moving() as port:
                self.view.range_start = None if self.view.range_start else port.cursor

    def action_search(self) -> None:
        from rereview.widgets.diffs.prompts import SearchPrompt

        earlier = self._search

        def finish(query: str | None) -> None:
            if query:
                typed(query)
                self._find(1, here=True)
            else:
                self._set_search(earlier)

        def typed(query: str) -> None:
            self._set_search(Search(query) if query else None)

        self.app.push_screen(SearchPrompt(self.content_region, typed), finish)

    def action_next_match(self) -> None:
        self._find(1)

    def action_previous_match(self) -> None:
        self._find(-1)

    def action_whole_file(self) -> None:
        section = self.view.section
        if section and WHOLE in section.opened and not section.folded:
            self._unfold(section, [])
        elif section:
            self._open(section, [WHOLE])

    def _more_context(self, section: Section) -> None:
        """Open the edges of the gap under the cursor, or else of those above and below it."""
        at, rows = self.view.port.cursor.row, section.rows
        above = next((row for row in rows[at::-1] if isinstance(row, Gap)), None)
        below = next((row for row in rows[at:] if isinstance(row, Gap)), None)
        spans = []
        if above and above.last != END and above is not rows[-1]:
            spans.append((max(above.first, above.last - _MORE_LINES + 1), above.last))
        if below and (below.first > 1 or not spans):
            spans.append((below.first, min(below.last, below.first + _MORE_LINES - 1)))
        if below and below.first == 1 and below is not above:
            spans = [(max(1, below.last - _MORE_LINES + 1), below.last)]
        if spans or not section.hunks:
            self._open(section, spans or [WHOLE])

    def _open(
        self, section: Section, spans: list[Span], then: Callable[[], None] | None = None
    ) -> None:
        """Show more lines of a file, loading it first if need be."""
        if not section.readable:
            self.notify(f"There are no more lines to show: {section.file.label}.", markup=False)
            return
        source = section.new

        def loaded(_: object) -> None:
            section.new = source
            self._unfold(section, [*section.opened, *spans], then)

        if source.lines is None:
            self._later("lines", partial(source.load, section.diff.contents), loaded)
        else:
            loaded(source.lines)

    def _unfold(
        self,
        section: Section,
        opened: list[Span] | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Show a file, with these lines open or else those that were. A long one takes a while."""
        opened = section.opened if opened is None else opened
        if not section.is_ready(section.split, opened):
            again = partial(self._unfold, section, opened, then)
            self._wait_for("unfolding", section.prepare(section.split, opened), again)
            return
        if section.folded or opened != section.opened:
            with self.view.keeping_place():
                section.folded, section.opened = False, opened
                section.changed()
        if then:
            then()

    def _fold(self, section: Section) -> None:
        with self.view.keeping_place():
            section.folded = True
            section.changed()

    def _step(self, direction: int) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.step(direction)

    def _page(self, pages: float) -> None:
        if self.view.section:
            with self.view.moving() as port:
                port.page(round(pages * max(2, port.height - 2)))

    def _jump(self, place: Position) -> None:
        with self.view.moving() as port:
            port.jump(place)

    def _next_change(self, direction: int) -> None:
        if self.view.section:
            document = self.view.document
            places = document.walk(self.view.port.cursor, direction)
            if place := next(filter(document.starts_change, places), None):
                self._jump(place)

    def _next_file(self, direction: int) -> None:
        index = self.view.port.cursor.file + direction
        if self.view.section and index < len(self.view.document.sections):
            self.view.show_file(max(0, index))

    def _set_search(self, search: Search | None) -> None:
        self._search, self._search_status = search, ""
        self.stop_waiting()
        with self.view.keeping_place():
            self.view.painter.pattern = search.pattern if search else None

    def _find(self, direction: int, here: bool = False) -> None:
        view, search = self.view, self._search
        if not search or not view.section:
            return
        if view.painter.pattern is None:
            self._set_search(search)
        document, again = view.document, partial(self._find, direction, here)
        if steps := search.long_work(document):
            self._wait_for("searching", steps, again)
            return
        cursor = Position(view.port.cursor.file, view.port.cursor.row - here)
        file = search.next_file(document, cursor, direction)
        if file is None:
            self._search_status = "no match"
        elif document.sections[file].folded:
            self._unfold(document.sections[file], then=again)
        else:
            self._jump(search.next_in(document, file, cursor, direction))
            view.show_match()
            self._search_status = search.position(document, view.port.cursor)
        self._follow()
