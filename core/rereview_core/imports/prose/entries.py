"""What one block of a review says of itself: its label, severity, fields, place and status."""

import re
from functools import cached_property

from rereview_core.imports import cues
from rereview_core.imports.labels import GRADE, Label, field_of, is_filler, label_of, severity_in
from rereview_core.imports.places import place_in, without_leading_place
from rereview_core.imports.prose.outline import Block

_MARK = re.compile(
    rf"(?i)[(\[](?:severity:? )?(?:{GRADE})(?: (?:priority|severity|risk"
    rf"|issue))?(?:[,;/ ]*[—–,;/-][^()\[\]]{{0,30}})?[)\]]"
    rf"|[—–-] (?:{GRADE})$|[🔴🟠🟡]"
)
_SUBJECT_COLUMN = re.compile(r"(?i)finding|issue|problem|title|description|summary|concern|comment")
_STATUS_COLUMN = re.compile(r"(?i)status|result|verdict|resol|state|fixed|outcome|disposition")


class Entry:
    def __init__(self, block: Block) -> None:
        self.block = block

    @cached_property
    def lead(self) -> str:
        """The words that say what it is about."""
        cells = [(name, cell) for name, cell in self.block.cells if cell]
        said = [c for name, c in cells if _SUBJECT_COLUMN.search(name) and label_of(c).rest[3:]]
        longest = max((cell for _, cell in cells), key=lambda cell: cell.count(" "), default="")
        return next(iter(said), longest) or self.block.text

    @cached_property
    def label(self) -> Label:
        label = label_of(without_leading_place(self.lead))
        if not self.block.cells:
            return label
        first = self.block.cells[0][1].strip("*# ")
        code = label_of(first).code if " " not in first else ""
        return label._replace(code=label.code or code, number=first if first.isdecimal() else "")

    @cached_property
    def fields(self) -> dict[str, str]:
        """The first value of each kind, from the lines right under it."""
        below = [
            b
            for child in self.block.children
            for b in (child, *child.children * (child.kind == "caption"))
        ]
        found = ((cues.field_kind(b.text), b.text) for b in reversed(below) if b.kind != "heading")
        return {kind: (field_of(text) or ("", ""))[1] for kind, text in found if kind}

    @property
    def is_record(self) -> bool:
        """It has the fields of a finding."""
        kinds = self.fields.keys() & {"place", "fault", "fix", "severity"}
        return len(kinds) > 1 or bool(kinds - {"fault"})

    @cached_property
    def severity(self) -> str | None:
        """Only marks count: "the high-water mark is too low" says nothing of severity."""
        cells = [
            cell for _, cell in self.block.cells if re.match(r"\W*\w", cell) and is_filler(cell)
        ]
        marks = [
            match[0]
            for match in _MARK.finditer(self.lead.partition(". ")[0][:300].replace("**", ""))
        ]
        marks = [] if self.block.kind == "paragraph" else marks
        stated = severity_in(self.fields.get("severity", "")[:30]) or self.label.severity
        return stated or next(filter(None, map(severity_in, [*cells, *marks])), None)

    @property
    def is_marked(self) -> bool:
        """It has a severity or a label, and says something."""
        is_marked = self.severity or self.label.code or self.label.is_named
        says = not is_filler(self.label.rest) or (self.label.code and self.block.children)
        return bool(is_marked and says)

    @cached_property
    def has_place(self) -> bool:
        """Lines anywhere in it, or a file in its own words."""
        place = place_in(self.block.words)
        return bool(place and (place.first or (self.block.is_item and place_in(self.lead))))

    @cached_property
    def status(self) -> cues.Status:
        """By its status field or column, or else by how it opens."""
        cells = [cell for name, cell in self.block.cells if _STATUS_COLUMN.search(name)]
        for stated in (self.fields.get("status", ""), *cells):
            if (
                status := "open"
                if "⚠" in stated[:3]
                else cues.status_of(re.split(r" [—–-] |[.;] ", stated)[0])
            ):
                return status
        head, stop, rest = self.block.text.partition(". ")
        is_short = len(head) < 24 or head.count("**") == 2 or len(rest) < 30
        status = cues.status_of(head + stop + (rest.partition(". ")[0] if is_short else ""))
        # Of a defect, a tick or "confirmed" may as well mean that it was reproduced.
        is_ticked = re.match(r"\W{0,3}[✅✓✔☑]", self.block.text)
        return ("fixed" if is_ticked else "") if status == "passed" and self.severity else status

    @property
    def names_subject(self) -> bool:
        """Whether it is a row of a table that has a column such as "Issue"."""
        return any(_SUBJECT_COLUMN.search(name) for name, _ in self.block.cells)

    @property
    def is_count(self) -> bool:
        """Such as "Minor: 2 issues", or a row of a table of totals."""
        is_total = any(
            re.fullmatch(r"(?i)\W*(?:count|total)\W*", name) for name, _ in self.block.cells
        )
        return is_total or is_filler(self.block.words)

    @cached_property
    def finds_fault(self) -> bool:
        words = self.block.words
        if cues.praises(self.lead) and not cues.asks(words):
            return False
        return cues.complains(words) or cues.asks(words)
