"""Folding files, and showing more of their lines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.section import WHOLE, Section
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs.rows import END, Gap
from rereview_core.diffs.words import Span

_MORE_LINES = 15


@dataclass
class Folding:
    view: DiffView
    work: BackgroundWork

    @binding("O", "Whole file, or changes only")
    def action_whole_file(self) -> None:
        section = self.view.section
        if section and WHOLE in section.opened and not section.folded:
            self.unfold(section, [])
        elif section:
            self.show_seen(section)
            self.open(section, [WHOLE])

    def show_seen(self, section: Section) -> None:
        if section.hides_seen:
            with self.view.keeping_place():
                section.hides_seen = False
                section.changed()

    def more_context(self, section: Section) -> None:
        """Open the edges of the gap under the cursor, or else of those above and below it."""
        at, rows = self.view.port.cursor.row, section.rows
        above = next((row for row in rows[at::-1] if isinstance(row, Gap)), None)
        below = next((row for row in rows[at:] if isinstance(row, Gap)), None)
        if any(gap and gap.seen for gap in (above, below)):
            self.show_seen(section)
            return
        spans = []
        if above and above.last != END and above is not rows[-1]:
            spans.append((max(above.first, above.last - _MORE_LINES + 1), above.last))
        if below and (below.first > 1 or not spans):
            spans.append((below.first, min(below.last, below.first + _MORE_LINES - 1)))
        if below and below.first == 1 and below is not above:
            spans = [(max(1, below.last - _MORE_LINES + 1), below.last)]
        if spans or not section.hunks:
            self.open(section, spans or [WHOLE])

    def open(
        self, section: Section, spans: list[Span], then: Callable[[], None] | None = None
    ) -> None:
        """Show more lines of a file, loading it first if need be."""
        if not section.readable:
            self.view.notify(
                f"There are no more lines to show: {section.file.label}.", markup=False
            )
            return
        source = section.new

        def loaded(_: object) -> None:
            section.new = source
            self.unfold(section, [*section.opened, *spans], then)

        if source.lines is None:
            self.work.later("lines", partial(source.load, section.diff.contents), loaded)
        else:
            loaded(source.lines)

    def unfold(
        self,
        section: Section,
        opened: list[Span] | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Show a file, with these lines open or else those that were. A long one takes a while."""
        opened = section.opened if opened is None else opened
        if not section.is_ready(section.split, opened):
            again = partial(self.unfold, section, opened, then)
            self.work.wait_for("unfolding", section.prepare(section.split, opened), again)
            return
        if section.folded or opened != section.opened:
            with self.view.keeping_place():
                section.folded, section.opened = False, opened
                section.changed()
        if then:
            then()

    def fold(self, section: Section) -> None:
        with self.view.keeping_place():
            section.folded = True
            section.changed()
