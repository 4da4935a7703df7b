"""Searching the lines of a diff."""

import re
from bisect import bisect_left

from rereview.widgets.diff.document import Document, Place
from rereview.widgets.diff.section import Section


class Search:
    """Plain text, in any letter case unless the query holds a capital."""

    def __init__(self, query: str) -> None:
        self.query = query
        self.pattern = re.compile(re.escape(query), re.IGNORECASE if query == query.lower() else 0)
        self._counts: dict[Section, tuple[int, int]] = {}

    def next_file(self, document: Document, cursor: Place, direction: int) -> int | None:
        """The file that holds the next match, going round at either end."""
        if self._ahead(document, cursor, direction):
            return cursor.file
        total = len(document.sections)
        files = ((cursor.file + step * direction) % total for step in range(1, total + 1))
        return next((file for file in files if self._count(document.sections[file])), None)

    def next_in(self, document: Document, file: int, cursor: Place, direction: int) -> Place:
        ahead = self._ahead(document, cursor, direction) if file == cursor.file else []
        rows = ahead or document.matches(file, self.pattern) or [0]
        return Place(file, rows[0 if direction > 0 else -1])

    def position(self, document: Document, cursor: Place) -> str:
        """`3 of 41`."""
        counts = [self._count(section) for section in document.sections]
        within = bisect_left(document.matches(cursor.file, self.pattern), cursor.row)
        return f"{sum(counts[: cursor.file]) + within + 1:,} of {sum(counts):,}"

    def _ahead(self, document: Document, cursor: Place, direction: int) -> list[int]:
        rows = document.matches(cursor.file, self.pattern)
        return [row for row in rows if (row - cursor.row) * direction > 0]

    def _count(self, section: Section) -> int:
        opened = hash(tuple(section.opened))
        if section not in self._counts or self._counts[section][0] != opened:
            self._counts[section] = (opened, section.count(self.pattern))
        return self._counts[section][1]
