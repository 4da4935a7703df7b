"""Searching the lines of a diff."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from rereview.widgets.diffs.document import Document, Position
from rereview.widgets.diffs.section import LONG, Row, Section
from rereview_core.diffs.rows import Code
from rereview_core.diffs.words import Span


class Search:
    """Plain text, in any letter case unless the query holds a capital."""

    def __init__(self, query: str) -> None:
        self.query = query
        self.pattern = re.compile(re.escape(query), re.IGNORECASE if query == query.lower() else 0)
        # Each answer is kept with what it is true of.
        self._counts: dict[Section, tuple[list[Span], int]] = {}
        self._in_long_files: dict[Section, tuple[list[Row], list[int]]] = {}

    def long_work(self, document: Document) -> Iterator[float] | None:
        """Steps for a thread, after which the other methods are quick. None if they are now."""
        uncounted = [section for section in document.sections if not self._is_counted(section)]
        unlisted = [
            (section, section.rows)
            for section in document.sections
            if section.is_slow() and not section.folded and not self._is_listed(section)
        ]
        if not unlisted and sum(section.length for section in uncounted) <= LONG:
            return None
        return self._catch_up(uncounted, unlisted)

    def next_file(self, document: Document, cursor: Position, direction: int) -> int | None:
        """The file that holds the next match, going round at either end."""
        here = document.sections[cursor.file]
        if self._ahead(document, cursor, direction):
            return cursor.file
        # A folded file's lines lie just after its header.
        total, first = len(document.sections), 0 if here.folded and direction > 0 else 1
        files = ((cursor.file + step * direction) % total for step in range(first, total + 1))
        return next((file for file in files if self._count(document.sections[file])), None)

    def is_in(self, section: Section) -> bool:
        return bool(self._count(section))

    def next_in(self, document: Document, file: int, cursor: Position, direction: int) -> Position:
        ahead = self._ahead(document, cursor, direction) if file == cursor.file else []
        rows = ahead or self._matches(document.sections[file]) or [0]
        return Position(file, rows[0 if direction > 0 else -1])

    def position(self, document: Document, cursor: Position) -> str:
        """`3 of 41`."""
        counts = [self._count(section) for section in document.sections]
        within = bisect_left(self._matches(document.sections[cursor.file]), cursor.row)
        return f"{sum(counts[: cursor.file]) + within + 1:,} of {sum(counts):,}"

    def _catch_up(
        self, uncounted: Sequence[Section], unlisted: Sequence[tuple[Section, list[Row]]]
    ) -> Iterator[float]:
        total = sum(s.length for s in uncounted) + sum(len(rows) for _, rows in unlisted)
        done = 0
        for section in uncounted:
            yield done / total
            self._count(section)
            done += section.length
        for section, rows in unlisted:
            yield done / total
            self._in_long_files[section] = (rows, self._rows_that_match(rows))
            done += len(rows)

    def _ahead(self, document: Document, cursor: Position, direction: int) -> list[int]:
        rows = self._matches(document.sections[cursor.file])
        if direction > 0:
            return rows[bisect_right(rows, cursor.row) :]
        return rows[: bisect_left(rows, cursor.row)]

    def _matches(self, section: Section) -> list[int]:
        if self._is_listed(section):
            return self._in_long_files[section][1]
        return self._rows_that_match(section.rows)

    def _rows_that_match(self, rows: Sequence[Row]) -> list[int]:
        return [
            index
            for index, row in enumerate(rows)
            if isinstance(row, Code)
            for line in row.lines
            if self.pattern.search(line.text)
        ]

    def _is_listed(self, section: Section) -> bool:
        return section in self._in_long_files and self._in_long_files[section][0] is section.rows

    def _is_counted(self, section: Section) -> bool:
        return section in self._counts and self._counts[section][0] == section.opened

    def _count(self, section: Section) -> int:
        if not self._is_counted(section):
            self._counts[section] = (section.opened, section.count(self.pattern))
        return self._counts[section][1]
