"""Rows as strips of styled cells. It does no I/O, and touches only the rows it is asked for."""

import re

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

from rereview.widgets.diffs.cells import CHANGED, FOUND, Cells, fit, flag, steady
from rereview.widgets.diffs.notes import TONE_MARKS, Note
from rereview.widgets.diffs.palette import CURSOR, PLAIN, SELECTED, Palette
from rereview.widgets.diffs.section import WHOLE, Answers, Header, Label, Row, Section
from rereview.widgets.diffs.syntax import Ink
from rereview_core.diffs.hunks import Line
from rereview_core.diffs.rows import END, Code, Gap
from rereview_core.text import counted

KIND_LETTERS = {
    "added": ("A", "+"),
    "deleted": ("D", "-"),
    "modified": ("M", "pending"),
    "renamed": ("R", "primary"),
    "retyped": ("T", "pending"),
    "unchanged": ("=", "muted"),
}

UNASKED = "◆"

_BARS = {PLAIN: " ", SELECTED: "┃", CURSOR: "▌"}
_BOTH_NUMBERS = 96  # From this width on, the unified view has room for old and new numbers.
_NO_NEWLINE = " ∅ no newline at end of file"
_MOST_PARTS = 6  # A longer line, as in minified code, wraps only on request.
_CACHED_LINES = 1_500


class Painter:
    """Call `forget` after changing any attribute but `column`."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self.width = 80
        self.wrap = False
        self.wrap_prose = True
        self.column = 0
        self.pattern: re.Pattern[str] | None = None
        self.open_note: str | None = None
        self._cells: dict[tuple[Section, int, Line], Cells] = {}
        self._prose: dict[Note | Label, list[str]] = {}

    def forget(self) -> None:
        self._cells.clear()
        self._prose.clear()

    def wraps(self, section: Section, row: Row | None = None) -> bool:
        """A unified row wraps by itself where its changed words would be out of view."""
        if self.wrap or (self.wrap_prose and section.prose):
            return True
        if not isinstance(row, Code) or not row.edit or section.split or not section.compares:
            return False
        room = self.room(section)
        if all(len(x.text) <= room and x.text.isascii() and "\t" not in x.text for x in row.lines):
            return False
        long = (c for c in self.cells(section, row) if room < c.width <= room * _MOST_PARTS)
        return any(cells.changed_end() >= room for cells in long)

    def height(self, section: Section, row: Row) -> int:
        if isinstance(row, Code):
            if not self.wraps(section, row):
                return 1
            room = self.room(section)
            return max(len(cells.breaks(room)) for cells in self.cells(section, row))
        return len(self._wrapped(section, row)) if isinstance(row, Note | Label) else 1

    def room(self, section: Section) -> int:
        """The columns that are left for a line's text."""
        width = (self.width - 2) // 2 if _two_sided(section) else self.width - 1
        return max(2, width - self._gutter(section))

    def cells(self, section: Section, row: Code) -> list[Cells]:
        return [self._line_cells(section, row, line) for line in row.lines]

    def paint(self, section: Section, row: Row, part: int, lit: int) -> Strip:
        match row:
            case Code():
                ground, segments = self._code(section, row, part, lit)
            case Header():
                ground, segments = "header", self._header(section, lit)
            case Gap():
                ground, segments = "gap", self._gap(section, row, lit)
            case Note():
                ground, segments = " ", self._note(section, row, part, lit)
            case Answers():
                ground, segments = " ", self._answers(section, row, lit)
            case Label():
                tone = "pending" if section.file.unreviewed else "muted"
                text = f"  {self._wrapped(section, row)[part]}"
                ground, segments = " ", [Segment(text, self.palette.style(tone, " ", lit))]
        bar = Segment(_BARS[lit], self.palette.style("primary", ground, lit))
        strip = Strip([bar, *(segment for segment in segments if segment.text)])
        return strip.adjust_cell_length(self.width, self.palette.style("text", ground, lit))

    def _numbers(self, section: Section) -> int:
        both = self.width >= _BOTH_NUMBERS and section.compares and not section.split
        return 2 if both else 1

    def _gutter(self, section: Section) -> int:
        """A note's mark, the line numbers, and the sign between spaces."""
        return self._numbers(section) * (section.digits + 1) + 3

    def _code(self, section: Section, row: Code, part: int, lit: int) -> tuple[str, list[Segment]]:
        if not _two_sided(section):
            line = row.new or row.old
            assert line
            numbers = (
                (line.old, line.new) if self._numbers(section) == 2 else (line.new or line.old,)
            )
            return line.sign, self._side(section, row, line, numbers, part, lit)
        halves = []
        for line, is_new in ((row.old, False), (row.new, True)):
            if line is None:
                blank = " " * (self._gutter(section) + self.room(section))
                halves.append([Segment(blank, self.palette.style("text", "absent", lit))])
            else:
                number = line.new if is_new else line.old
                halves.append(self._side(section, row, line, (number,), part, lit, is_new))
        divider = Segment("│", self.palette.style("rule"))
        return row.old.sign if row.old else "absent", [*halves[0], divider, *halves[1]]

    def _side(
        self,
        section: Section,
        row: Code,
        line: Line,
        numbers: tuple[int, ...],
        part: int,
        lit: int,
        noted: bool = True,
    ) -> list[Segment]:
        style, ink, sign = self.palette.style, self.palette.ink, line.sign
        ground = "moved" if line in section.moved else sign
        cells, room = self._line_cells(section, row, line), self.room(section)
        shown, mark = [str(number or "") for number in numbers], sign
        number = line.old if section.deleted else line.new
        tone = section.tone(number) if noted and number and section.notes else None
        if not number and section.notes:
            tone = section.tone(row.at, line.text)
        if part:
            goes_on = part < len(cells.breaks(room))
            shown, tone = [""] * len(numbers), None
            shown[-1], mark = ("↪", sign) if goes_on else ("", " ")
        digits = " ".join(number.rjust(section.digits) for number in shown)
        return [
            Segment(TONE_MARKS[tone] if tone else " ", style(tone or "text", sign, lit)),
            Segment(digits, style("text" if lit else "faint", sign, lit)),
            Segment(f" {mark} ", style(sign.strip() or "text", sign, lit, True)),
            *(
                Segment(text, ink(kind, ground, lit))
                for text, kind in self._runs(cells, part, room, self.wraps(section, row))
            ),
        ]

    def _runs(self, cells: Cells, part: int, room: int, wrap: bool) -> list[tuple[str, int]]:
        """Exactly `room` cells, with an arrow on each side where text is out of view."""
        before: list[tuple[str, int]] = []
        after: list[tuple[str, int]] = []
        if wrap:
            runs = cells.part(part, room)
        else:
            before = [("‹", Ink.SYMBOL)] if self.column and cells.width else []
            after = [("›", Ink.SYMBOL)] if cells.width > self.column + room else []
            room -= len(before) + len(after)
            runs = cells.cut(self.column + len(before), room)
        padding = " " * (room - cell_len("".join(text for text, _ in runs)))
        return [*before, *runs, (padding, Ink.PLAIN), *after]

    def _line_cells(self, section: Section, row: Code, line: Line) -> Cells:
        key = (section, section.revision, line)
        if key not in self._cells:
            if len(self._cells) > _CACHED_LINES:
                self._cells.clear()
            self._cells[key] = self._inked(section, row, line)
        return self._cells[key]

    def _inked(self, section: Section, row: Code, line: Line) -> Cells:
        text = line.text.removesuffix("\r") if section.crlf else line.text
        known = section.new.inks.get(line.new) if line.new else section.old.inks.get(line.old)
        inks = bytearray((known or b"")[: len(text)].ljust(len(text), b"\0"))
        moved = section.moved.get(line)
        for start, end in row.edit.marks(line) if row.edit and not moved else ():
            flag(inks, start, end, CHANGED)
        for match in self.pattern.finditer(text) if self.pattern else ():
            flag(inks, *match.span(), FOUND)
        if row.edit and not moved and (kept := len(text.rstrip(" \t"))) < len(text):
            text = text[:kept] + text[kept:].replace(" ", "·")
            flag(inks, kept, len(text), CHANGED)
        suffix = "" if line.newline or section.is_link(line) else _NO_NEWLINE
        if moved and moved.first:
            suffix += f"  ⇅ moved {'from' if line.new else 'to'} line {moved.other}"
        return Cells(text + suffix, inks + bytes([Ink.FAINT]) * len(suffix))

    def _header(self, section: Section, lit: int) -> list[Segment]:
        letter, colour = KIND_LETTERS[section.file.kind]
        added, removed = section.tally
        facts = [(f" +{added}", "+")] * bool(added) + [(f" −{removed}", "-")] * bool(removed)
        if WHOLE in section.opened and not section.folded:
            facts.insert(0, (" whole file", "muted"))
        if section.folded and section.file.unreviewed:
            facts.insert(0, (" not reviewed", "pending"))
        if section.folded and section.long and not section.seen:
            facts.insert(0, (" long, folded", "pending"))
        if section.fold_label:
            facts.insert(0, (f" {fit(steady(section.fold_label), self.width // 2)}", "pending"))
        if section.folded and section.unasked:
            facts.insert(0, (f" {UNASKED} unasked", "pending"))
        facts[:0] = badge(section)
        if section.seen:
            facts.insert(0, (" ✓ seen", "+"))
        room = self.width - 6 - sum(len(text) for text, _ in facts)
        path = fit(steady(section.file.path), room, keep_end=True)
        folder, slash, name = path.rpartition("/")
        pieces = [
            ("▸ " if section.folded else "▾ ", "muted"),
            (f"{letter} ", colour),
            (folder + slash, "muted"),
            (name + " " * (room - cell_len(path)), "text"),
            *facts,
        ]
        style = self.palette.style
        return [Segment(text, style(tone, "header", lit, tone == "text")) for text, tone in pieces]

    def _gap(self, section: Section, gap: Gap, lit: int) -> list[Segment]:
        if gap.seen:
            lead = "✓".rjust(self._gutter(section) - 3)
            text = f"{lead}   {counted(gap.seen, 'changed line')}, seen"
            return [Segment(text, self.palette.style("+", "gap", lit))]
        if gap.last != END:
            text = counted(gap.last - gap.first + 1, "line")
        elif section.new.lines is None:
            text = ""
        else:
            left = len(section.new.lines) - gap.first + 1
            text = counted(left, "line") if left > 0 else "end of file"
        lead = "⋯".rjust(self._gutter(section) - 3) + f"   {text}  "
        heading = fit(steady(gap.heading.rstrip("\r")), self.width - 2 - len(lead))
        return [
            Segment(lead, self.palette.style("faint", "gap", lit)),
            Segment(heading, self.palette.style("muted", "gap", lit)),
        ]

    def _answers(self, section: Section, row: Answers, lit: int) -> list[Segment]:
        text = f"↓ answers {steady(' '.join(row.labels))}" if row.labels else f"{UNASKED} unasked"
        style = self.palette.style("primary" if row.labels else "pending", " ", lit, True)
        return [Segment(fit(" " * self._indent(section) + text, self.width - 1), style)]

    def _note(self, section: Section, note: Note, part: int, lit: int) -> list[Segment]:
        style, chosen = self.palette.style, note.key == self.open_note
        indent, text = self._indent(section), self._wrapped(section, note)[part]
        label = "" if part else text[: len(_note_label(note))]
        in_title = part < len(Cells(_note_title(section, note)).breaks(self._prose_room(section)))
        colour = "muted" if note.tone == "closed" and not chosen else "text"
        rest = text[len(label) :] + " " * (self.width - indent - 3 - cell_len(text))
        return [
            Segment(" " * indent, style("text", " ", lit)),
            Segment("┃ " if chosen else "│ ", style(note.tone, "note", lit)),
            Segment(label, style(note.tone, "note", lit, True)),
            Segment(rest, style(colour, "note", lit, chosen and in_title)),
        ]

    def _indent(self, section: Section) -> int:
        """A note's text lines up with the code."""
        return self._gutter(section) - 2

    def _prose_room(self, section: Section) -> int:
        return max(2, self.width - self._indent(section) - 4)

    def _wrapped(self, section: Section, row: Note | Label) -> list[str]:
        if row not in self._prose:
            room = self._prose_room(section)
            if isinstance(row, Label):
                lines = Cells(row.text).wrapped(self.width - 4)
            elif row.key == self.open_note:
                lines = Cells(_note_title(section, row)).wrapped(room)
                lines += [part for line in _body_lines(row) for part in Cells(line).wrapped(room)]
            else:
                lines = [fit(_note_title(section, row), room)]
            self._prose[row] = lines
        return self._prose[row]


def badge(section: Section) -> list[tuple[str, str]]:
    """How many of a file's findings are not closed, if any."""
    count, tone = section.open_notes, section.tone()
    return [(f" {TONE_MARKS[tone]}{count}", tone)] if count and tone else []


def _two_sided(section: Section) -> bool:
    """A file that is all new or all gone has nothing to put in a second column."""
    return section.split and section.compares


def _note_label(note: Note) -> str:
    return f"{TONE_MARKS[note.tone]} {steady(note.label)}"


def _note_title(section: Section, note: Note) -> str:
    _, first, last = note.anchor
    lines = f"line {first}" if first == last else f"lines {first}–{last}"
    where = f"({lines}) " if first and section.lacks(last, last) else ""
    return f"{_note_label(note)} {where}{steady(note.title)}"


def _body_lines(note: Note) -> list[str]:
    body = note.body.replace("\r\n", "\n").strip("\n")
    return body.split("\n") if body else []
