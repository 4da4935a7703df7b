"""One file in the continuous diff: what of it is open, and its rows, built on demand."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rereview.widgets.diffs.notes import TONE_MARKS, Note, Tone
from rereview.widgets.diffs.syntax import ColouredFile
from rereview_core.diffs.changes import SUBMODULE, SYMLINK, FileChange
from rereview_core.diffs.hunks import Hunk, Line
from rereview_core.diffs.model import Diff, Tally
from rereview_core.diffs.moved import Moved, moved_lines
from rereview_core.diffs.prose import is_prose
from rereview_core.diffs.rows import END, Code, Gap, lay_out, may_go_on
from rereview_core.diffs.seen import fold_seen
from rereview_core.diffs.words import Span
from rereview_core.review.changes import Change

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
LONG = 30_000  # Lines of diff that take too long to parse in passing.
_PIECE = 64 << 10
WHOLE: Span = (1, END)


class Header(NamedTuple):
    """The first row of every file."""

    path: str


class Label(NamedTuple):
    text: str


class Answers(NamedTuple):
    """Stands above changed lines, and names the findings that they answer. With none: unasked."""

    line: int
    labels: tuple[str, ...]


Row = Header | Label | Answers | Note | Code | Gap


class Section:
    def __init__(self, diff: Diff, file: FileChange, split: bool) -> None:
        self.diff = diff
        self.file = file
        self.split = split
        self.old = ColouredFile(file.old_blob, file.old_path)
        self.new = ColouredFile(file.new_blob, file.path)
        self.notes: list[Note] = []
        self.opened: list[Span] = []  # Needs `new.lines`.
        self.changes: list[Change] = []
        self.seen = False
        self.seen_lines: list[Span] = []  # Of a file that is not seen as a whole.
        self.hides_seen = False
        self.fold_label = diff.folded.get(file.path, "")
        self.folded = self.long or bool(self.fold_label)
        self.revision = 0  # Rises whenever rows already drawn go out of date.
        self._rows: list[Row] | None = None
        self._laid_out: tuple[tuple[bool, list[Span]], list[Code | Gap]] | None = None

    @property
    def rows(self) -> list[Row]:
        if self._rows is None:
            self._rows = [Header(self.file.path), *([] if self.folded else self._body())]
        return self._rows

    @cached_property
    def hunks(self) -> list[Hunk]:
        return self.diff.hunks(self.file)

    @cached_property
    def prose(self) -> bool:
        return is_prose(self.file.path)

    @property
    def deleted(self) -> bool:
        return self.file.kind == "deleted"

    @property
    def starts_folded(self) -> bool:
        return self.seen or bool(self.fold_label) or self.is_slow()

    @property
    def open_notes(self) -> int:
        return sum(note.tone != "closed" for note in self.notes)

    @property
    def unasked(self) -> int:
        return sum(not change.answers for change in self.changes)

    def set_seen(self, whole: bool, lines: list[Span]) -> None:
        if whole != self.seen:
            self.seen = whole
            self.folded = self.starts_folded
            self.changed()
        if sorted(lines) != self.seen_lines:
            self.seen_lines, self.hides_seen = sorted(lines), bool(lines)
            self.changed()

    def line_of(self, row: Code) -> int:
        """The number that an anchor would name; 0 for a line removed from a file that stays."""
        return row.at if row.new or self.deleted else 0

    @cached_property
    def moved(self) -> dict[Line, Moved]:
        return moved_lines(self.hunks)

    @cached_property
    def tally(self) -> Tally:
        return self.diff.tally(self.file)

    @cached_property
    def crlf(self) -> bool:
        """Every line ends in CR, so one label says more than a symbol on each."""
        return _all_crlf(self.hunks)

    @cached_property
    def _not_utf8(self) -> bool:
        return _has_other_bytes(self.diff.text(self.file))

    @cached_property
    def digits(self) -> int:
        """The width of a line number."""
        ends = (max(h.old_start + h.old_count, h.new_start + h.new_count) for h in self.hunks[-1:])
        loaded = len(self.new.lines or ()) if self.opened else 0
        return max(3, len(str(max(loaded, *ends, 0))))

    @property
    def compares(self) -> bool:
        """Whether there are two different sides."""
        return "" != self.file.old_blob != self.file.new_blob != ""

    @cached_property
    def _length(self) -> int:
        return self.diff.length(self.file)

    @property
    def long(self) -> bool:
        return self.file.old_size + self.file.new_size > LONG // 2 and self._length > LONG

    @property
    def length(self) -> int:
        """About how many lines there are to search."""
        return self._length + (len(self.new.lines or ()) if self.opened else 0)

    def is_slow(self, opened: list[Span] | None = None) -> bool:
        """Whether its rows, with these lines open, take too long to build in passing."""
        lines = len(self.new.lines or ())
        spans = self.opened if opened is None else opened
        return self.long or sum(min(last, lines) - first for first, last in spans) > LONG

    def is_ready(self, split: bool, opened: list[Span]) -> bool:
        return not self.is_slow(opened) or self._kept(split, opened) is not None

    def prepare(self, split: bool, opened: list[Span]) -> Iterator[float]:
        """Steps for a thread, which make it ready. Each yields the share that is done."""
        # Not through the cached properties: in Python 3.11 those hold one lock for all files.
        if "hunks" not in self.__dict__:
            hunks = self.diff.hunks(self.file)
            yield 0.3
            moved = moved_lines(hunks)
            yield 0.6
            self._not_utf8 = _has_other_bytes(self.diff.text(self.file))
            self.crlf, self.moved, self.hunks = _all_crlf(hunks), moved, hunks
            yield 0.7
        self._laid_out = ((split, opened), self._lay_out(split, opened))

    @property
    def weight(self) -> int:
        """About how many rows it has, without building them."""
        if self._rows is not None:
            return len(self._rows)
        return 1 if self.folded else self._length + 1

    @property
    def readable(self) -> bool:
        """Whether the new side is text that can be shown whole."""
        file = self.file
        return file.content in ("text", "whitespace") and file.new_mode not in ("", SUBMODULE)

    def tone(self, line: int | None = None, removed: str | None = None) -> Tone | None:
        """The most pressing tone among the notes on a line, or on the whole file."""
        tones = {n.tone for n in self.notes if not line or n.is_on(line, removed)}
        return next((tone for tone in TONE_MARKS if tone in tones), None)

    def changed(self) -> None:
        self._rows = None
        self.__dict__.pop("digits", None)
        self.revision += 1

    def is_link(self, line: Line) -> bool:
        """Whether a line is the target of a symlink, which never ends in a newline."""
        return (self.file.new_mode if line.new else self.file.old_mode) == SYMLINK

    def release(self) -> None:
        """Free what can be built again."""
        if not self.opened and (self.folded or not self.long):
            self._rows = self._laid_out = None
            for built in ("hunks", "moved"):
                self.__dict__.pop(built, None)
            self.old, self.new = self.old.emptied(), self.new.emptied()

    def hides(self, first: int, last: int) -> bool:
        near = self.rows[self.row_of(first) : self.row_of(last) + 1]
        return any(isinstance(row, Gap) and row.first <= last and first <= row.last for row in near)

    def lacks(self, first: int, last: int) -> bool:
        """Whether any of these lines is not on show."""
        return self.hides(first, last) or not (self.hunks or self.opened)

    def row_of(self, line: int) -> int:
        """The row that shows or hides a new line, or else the last one before it."""
        rows = self.rows

        def reached(index: int) -> int:
            earlier = (rows[at] for at in range(index, -1, -1))
            return next((_first_line(row) for row in earlier if isinstance(row, Code | Gap)), 0)

        for index in reversed(range(bisect_right(range(len(rows)), line, key=reached))):
            if isinstance(row := rows[index], Gap) or (isinstance(row, Code) and self.line_of(row)):
                return index
        return next((index for index, row in enumerate(rows) if isinstance(row, Code | Gap)), 0)

    def count(self, pattern: re.Pattern[str]) -> int:
        """How many lines match. Parses nothing unless context has been opened."""
        if self.opened:
            rows = (row for row in self._code() if isinstance(row, Code))
            return sum(bool(pattern.search(line.text)) for row in rows for line in row.lines)
        found = 0
        for text in _in_pieces(self.diff.text(self.file)):
            if pattern.search(text):
                lines = text.split("\n")
                found += sum(line[:1] in "+- " and bool(pattern.search(line, 1)) for line in lines)
        return found

    def _code(self) -> list[Code | Gap]:
        return self._kept(self.split, self.opened) or self._lay_out(self.split, self.opened)

    def _kept(self, split: bool, opened: list[Span]) -> list[Code | Gap] | None:
        laid_out = self._laid_out
        return laid_out[1] if laid_out and laid_out[0] == (split, opened) else None

    def _lay_out(self, split: bool, opened: list[Span]) -> list[Code | Gap]:
        more = self.readable and bool(self.file.old_blob) and self.file.kind != "retyped"
        rows = lay_out(
            self.hunks,
            split=split,
            # A file with no hunks stays one labelled entry until it is opened.
            more=more and may_go_on(self.hunks) and bool(self.hunks or opened),
            opened=opened,
            source=self.new.lines or (),
        )
        if self.deleted:
            return [row._replace(at=at) for at, row in enumerate(rows, 1) if isinstance(row, Code)]
        return rows

    def _body(self) -> Iterable[Row]:
        if label := " · ".join(self._labels()):
            yield Label(label)
        waiting = sorted(self.notes, key=lambda note: note.anchor.last)[::-1]
        laid_out = fold_seen(self._code(), self.seen_lines) if self.hides_seen else self._code()
        shown, code = 0, self._with_answers(laid_out) if self.changes else iter(laid_out)
        for row in code:
            while waiting and waiting[-1].anchor.last <= shown:
                yield waiting.pop()
            yield row
            if not waiting:
                break
            if not isinstance(row, Answers):
                shown = row.last if isinstance(row, Gap) else row.at - (not self.line_of(row))
        yield from code
        yield from reversed(waiting)

    def _with_answers(self, rows: Iterable[Code | Gap]) -> Iterator[Answers | Code | Gap]:
        """Changes that stand together and answer the same findings share one row."""
        if not self.changes[0].first:
            yield Answers(0, self.changes[0].answers)
            yield from rows
            return
        ahead, said = self.changes[::-1], None
        for row in rows:
            if isinstance(row, Gap):
                said = None
            elif row.edit:
                while ahead and max(ahead[-1].first, ahead[-1].last) < row.at:
                    ahead.pop()
                if ahead and ahead[-1].first <= row.at and ahead[-1].answers != said:
                    said = ahead[-1].answers
                    yield Answers(row.at, said)
            yield row

    def _labels(self) -> Iterable[str]:
        if self.file.label:
            yield self.file.label
        if self.crlf:
            yield "CRLF line endings"
        if self._not_utf8:
            yield "not UTF-8: other bytes are shown as \\xNN"


def _all_crlf(hunks: list[Hunk]) -> bool:
    lines = (line.text for hunk in hunks for line in hunk.lines if line.newline)
    return {text[-1:] == "\r" for text in lines} == {True}


def _has_other_bytes(text: str) -> bool:
    return not text.isascii() and any(map(_NOT_UTF8.search, _in_pieces(text)))


def _in_pieces(text: str) -> Iterator[str]:
    """Runs of whole lines. No other thread gets a turn while a pattern reads one."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _first_line(row: Code | Gap) -> int:
    return row.first if isinstance(row, Gap) else row.at
