"""Marking files and hunks as seen, and folding what was seen of a file that has since changed."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from rereview.widgets.base.bindings import binding
from rereview.widgets.diffs.background import BackgroundWork
from rereview.widgets.diffs.document import Position
from rereview.widgets.diffs.section import Section
from rereview.widgets.diffs.view import DiffView
from rereview_core.diffs import seen
from rereview_core.diffs.rows import Code, Gap
from rereview_core.diffs.words import Span
from rereview_core.errors import Unavailable


@dataclass
class Seeing:
    view: DiffView
    work: BackgroundWork
    announce: Callable[[list[str], bool], object]
    marks: set[str] = field(default_factory=set)
    # By the blob that was seen and the present one: the lines that are as they were.
    _untouched: dict[tuple[str, str], list[Span]] = field(default_factory=dict)

    def take(self, marks: Iterable[str]) -> None:
        if (marks := set(marks)) != self.marks:
            self.marks = marks
            self._refold()

    def apply(self) -> None:
        """Fold the document by the marks. Call it inside `keeping_place`."""
        by_path, unknown = seen.marks_by_path(self.marks), []
        for section in self.view.document.sections:
            own = by_path.get(section.file.path, set())
            whole = section.file.key in own
            section.set_seen(whole, [] if whole or not own else self._spans(section, own))
            if not whole:
                pairs = _pairs(section, own)
                unknown += [(section, pair) for pair in pairs if pair not in self._untouched]
        if unknown:
            self.work.later("seen", partial(self._compare, unknown), lambda _: self._refold())

    @binding("m", "Mark the file as seen", "seen")
    def action_toggle_seen(self) -> None:
        if not (section := self.view.section):
            return
        if section.seen:
            self._change([section.file.key, *self._own(section) - {section.file.key}], False)
        else:
            self._change([section.file.key], True)
        sections, at = self.view.document.sections, self.view.port.cursor.file
        unseen = (i for i in (*range(at, len(sections)), *range(at)) if not sections[i].seen)
        self.view.show_file(next(unseen, at))

    @binding("full_stop", "Mark the hunk as seen")
    def action_toggle_hunk_seen(self) -> None:
        if not (section := self.view.section):
            return
        hunks = {} if section.folded else seen.hunk_marks(section.file.path, section.hunks)
        if len(hunks) < 2 or section.long:
            self.action_toggle_seen()
            return
        marked = {mark for mark, span in hunks.items() if _within(span, section.seen_lines)}
        marked = set(hunks) if section.seen else marked
        line = self._line_at_cursor(section)
        here = next((mark for mark, span in hunks.items() if line <= span[1]), [*hunks][-1])
        if here in marked:
            # Its mark may be the file's, so the other hunks get marks of their own.
            self._change(self._own(section), False)
            self._change(marked - {here}, True)
        elif marked | {here} == set(hunks):
            self.action_toggle_seen()
        else:
            self._change([here], True)
            self._go_to_next_change()

    def _line_at_cursor(self, section: Section) -> int:
        rows = section.rows[self.view.port.cursor.row :]
        row = next((row for row in rows if isinstance(row, Code | Gap)), None)
        return (
            row.at if isinstance(row, Code) else row.first if row else section.hunks[-1].new_start
        )

    def _go_to_next_change(self) -> None:
        document, cursor = self.view.document, self.view.port.cursor
        places: Iterable[Position] = document.walk(cursor, 1)
        if place := next(filter(document.starts_change, places), None):
            self.view.jump(place)

    def _own(self, section: Section) -> set[str]:
        return seen.marks_by_path(self.marks).get(section.file.path, set())

    def _change(self, marks: Collection[str], on: bool) -> None:
        if marks:
            self.take(self.marks.union(marks) if on else self.marks.difference(marks))
            self.announce(list(marks), on)

    def _refold(self) -> None:
        with self.view.keeping_place():
            self.apply()

    def _spans(self, section: Section, own: set[str]) -> list[Span]:
        spans = [span for pair in _pairs(section, own) for span in self._untouched.get(pair, ())]
        if seen.has_hunk_marks(own) and not section.long:
            hunks = seen.hunk_marks(section.file.path, section.hunks)
            spans += [span for mark, span in hunks.items() if mark in own]
        return spans

    def _compare(self, unknown: list[tuple[Section, tuple[str, str]]]) -> None:
        for section, pair in unknown:
            spans: list[Span] = []
            with suppress(Unavailable):  # Git has lost what was seen, so all of it comes back.
                spans = seen.untouched_lines(section.diff.contents.hunks_between(*pair))
            self._untouched[pair] = spans


def _pairs(section: Section, own: set[str]) -> list[tuple[str, str]]:
    file = section.file
    if not own or not section.readable or file.kind in ("unchanged", "retyped"):
        return []
    return [(blob, file.new_blob) for blob in seen.seen_blobs(own)]


def _within(span: Span, spans: Iterable[Span]) -> bool:
    return any(first <= span[0] and span[1] <= last for first, last in spans)
