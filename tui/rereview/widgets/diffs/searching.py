"""The keys that search a diff. `search.py` finds the matches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from textual.widget import Widget

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.folding import Folding
from rereview.widgets.diffs.going import Going
from rereview.widgets.diffs.search import Search
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs.model import Match
from rereview_core.review.anchors import Anchor

_MAX_MATCHES = 2_000
_MAX_REPEATS = 100


@dataclass
class Searching:
    pane: Widget
    view: DiffView
    work: BackgroundWork
    folding: Folding
    going: Going
    on_change: Callable[[], None]
    search: Search | None = None
    status: str = ""

    @binding("slash", "Search the diff, and failing that the whole version")
    def action_search(self) -> None:
        self._ask("Search the diff", partial(self._find, 1, here=True))

    @binding("ctrl+f", "Search every file of the version")
    def action_search_version(self) -> None:
        self._ask("Search every file of the version", self._search_version)

    def _ask(self, hint: str, then: Callable[[], None]) -> None:
        from rereview.widgets.diffs.prompts import SearchPrompt

        earlier = self.search

        def finish(query: str | None) -> None:
            if query:
                typed(query)
                self.view.screen.set_focus(self.view)
                then()
            else:
                self._set_search(earlier)

        def typed(query: str) -> None:
            self._set_search(Search(query) if query else None)

        self.view.app.push_screen(SearchPrompt(self.pane.content_region, typed, hint), finish)

    def _search_version(self) -> None:
        from rereview.widgets.diffs.prompts import Matches

        search, diff = self.search, self.view.document.diff
        if not search or not diff:
            return
        found: list[Match] = []
        cursor = self.view.port.cursor

        def look() -> Iterator[float]:
            found.extend(diff.contents.search(search.query, _MAX_MATCHES))
            yield 1

        def chosen(anchor: Anchor | None) -> None:
            self.going.go_to(anchor, self.view.show_match)

        def show() -> None:
            self.status = f"{len(found):,} in the version" if found else "no match"
            # Someone who has gone on to other things must not have their keys taken by a list.
            if found and self.view.screen.is_active and cursor == self.view.port.cursor:
                changed = {file.path for file in diff.files}
                cut = len(found) == _MAX_MATCHES
                self.view.app.push_screen(Matches(search, found, changed, cut), chosen)

        self.work.wait_for("searching the version", look(), show)

    @binding("n", "Next match", call=("next_match", 1))
    @binding("N", "Previous match", call=("previous_match", -1))
    def _repeat(self, direction: int) -> None:
        for _ in range(min(self.view.take_count() or 1, _MAX_REPEATS)):
            self._find(direction)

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
        for section in document.sections:
            if section.hides_seen and search.is_in(section):
                self.folding.show_seen(section)
        cursor = Position(view.port.cursor.file, view.port.cursor.row - here)
        file = search.next_file(document, cursor, direction)
        if file is None and here:
            self._search_version()
        elif file is None:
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
