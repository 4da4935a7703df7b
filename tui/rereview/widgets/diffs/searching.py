"""The keys that search a diff. `search.py` finds the matches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual.widget import Widget

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.folding import Folding
from rereview.widgets.diffs.search import Search
from rereview.widgets.diffs.view import DiffView


@dataclass
class Searching:
    pane: Widget
    view: DiffView
    work: BackgroundWork
    folding: Folding
    on_change: Callable[[], None]
    search: Search | None = None
    status: str = ""

    @binding("slash", "Search the diff")
    def action_search(self) -> None:
        from rereview.widgets.diffs.prompts import SearchPrompt

        earlier = self.search

        def finish(query: str | None) -> None:
            if query:
                typed(query)
                self._find(1, here=True)
            else:
                self._set_search(earlier)

        def typed(query: str) -> None:
            self._set_search(Search(query) if query else None)

        self.view.app.push_screen(SearchPrompt(self.pane.content_region, typed), finish)

    @binding("n", "Next match", call=("next_match", 1))
    @binding("N", "Previous match", call=("previous_match", -1))
    def _find(self, direction: int, here: bool = False) -> None:
        view, search = self.view, self.search
        if not search or not view.section:
            return
        if view.painter.pattern is None:
            self._set_search(search)
        document, again = view.document, partial(self._find, direction, here)
        if steps := search.long_work(document):
            self.work.wait_for("searching", steps, again)
            return
        cursor = Position(view.port.cursor.file, view.port.cursor.row - here)
        file = search.next_file(document, cursor, direction)
        if file is None:
            self.status = "no match"
        elif document.sections[file].folded:
            self.folding.unfold(document.sections[file], then=again)
        else:
            self.view.jump(search.next_in(document, file, cursor, direction))
            view.show_match()
            self.status = search.position(document, view.port.cursor)
        self.on_change()

    def _set_search(self, search: Search | None) -> None:
        self.search, self.status = search, ""
        self.work.stop_waiting()
        with self.view.keeping_place():
            self.view.painter.pattern = search.pattern if search else None
