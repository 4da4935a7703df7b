"""What one block of a review says of itself: its label, severity, fields, place and status."""

import re
from functools import cached_property

from rereview_core.imports import cues
from rereview_core.imports.labels import GRADE, Label, field_of, is_filler, label_of, severity_in
from rereview_core.imports.places import place_in, without_leading_place
from rereview_core.imports.prose import headings
from rereview_core.imports.prose.headings import Role, field_kind, role_of
from rereview_core.imports.prose.outline import Block

# A complaint says so this early. Further on, any account has a "but" or a "never".
OPENING = 250
_MARK = re.compile(
    rf"(?i)[(\[](?:severity:? )?(?:{GRADE})(?: (?:priority|severity|risk"
    rf"|issue))?(?:[,;/ ]*[—–,;/-][^()\[\]]{{0,30}})?[)\]]"
    rf"|[—–-] (?:{GRADE})$|[🔴🟠🟡]"
)
_BOLD_MARK = re.compile(rf"(?:^|\. )\*\*((?i:{GRADE}))\*\*(?:$| [—–-])")
_TICKED = re.compile(r"\W{0,3}[✅✓✔☑]")
_STATUS_LINE = re.compile(r"^\W*([A-Za-z]+(?: [A-Za-z]+)?)\**(?:[.:]| [—–-]|$)")
_MADE = re.compile(r"(?i)\W*fix(?:es)? (?:applied|made)\W*(?::|$)")
_QUESTION = re.compile(r"(?i)wh(?:at|y)\b|how\b")
_CLAUSE_END = re.compile(r" [—–-] |[.;] ")
_FAULT_COLUMN = re.compile(r"(?i)finding|issue|problem|concern|comment|^what$")
_SUBJECT_COLUMN = re.compile(rf"{_FAULT_COLUMN.pattern}|title|description|summary")
_SEVERITY_COLUMN = re.compile(r"(?i)\W*(?:sev|prio|pri\b|level)")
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
        found = ((field_kind(b.text), b.text) for b in reversed(below) if b.kind != "heading")
        return {kind: (field_of(text) or ("", ""))[1] for kind, text in found if kind}

    @property
    def is_titled(self) -> bool:
        """It opens with a statement, which "Error handling" and "Why it matters" are not."""
        words = self.label.rest.partition(" (")[0]
        is_statement = len(words.split()) > 3 and not (is_filler(words) or _QUESTION.match(words))
        return self.block.is_section and is_statement

    def role_under(self, above: Role) -> Role:
        """What it heads. The title of a finding heads nothing, whatever words it has."""
        first = next((child for child in self.block.children if child.text), None)
        is_told = above == "findings" and first and (not first.is_item or field_kind(first.text))
        is_own = self.severity and role_of(self.block.text) not in ("findings", "earlier")
        return "unknown" if self.is_titled and (is_told or is_own) else role_of(self.block.text)

    @property
    def is_record(self) -> bool:
        """It has the fields of a finding."""
        said = {kind for kind, value in self.fields.items() if not cues.says_nothing(value)}
        return bool(said & {"place", "fix", "severity"}) or self.states_finding

    @property
    def states_finding(self) -> bool:
        """By a field such as `Problem:`, unless that says "None" or "PASS"."""
        value = self.fields.get("finding", "none")
        return not (cues.says_nothing(value) or cues.status_of(value[:20]) == "passed")

    @cached_property
    def severity(self) -> str | None:
        """Only marks count: "the high-water mark is too low" says nothing of severity."""
        marks = [cell[:30] for name, cell in self.block.cells if _SEVERITY_COLUMN.match(name)]
        marks += [cell for _, cell in self.block.cells if is_filler(cell)]
        if self.block.kind != "paragraph":
            opening = _first_sentence(self.lead[:300]).replace("**", "")
            marks += [mark[0] for mark in _MARK.finditer(opening)]
            marks += _BOLD_MARK.findall(self.lead[:1000])
        stated = severity_in(self.fields.get("severity", "")[:30]) or self.label.severity
        return stated or next(filter(None, map(severity_in, marks)), None)

    @property
    def is_marked(self) -> bool:
        """It has a severity or a label, and says something."""
        is_marked = self.severity or self.label.code or self.label.is_named
        says = not is_filler(self.label.rest) or (self.label.code and self.block.children)
        return bool(is_marked and says)

    @property
    def is_graded(self) -> bool:
        """A label such as `D1` may number anything, so it needs a complaint too."""
        return self.is_marked and bool(self.severity or self.label.is_named or self.finds_fault)

    @property
    def is_numbered(self) -> bool:
        """Or else it stands in a row of its like, as leads and folds do."""
        return bool(self.label.number) or self.block.kind in ("lead", "fold")

    @property
    def is_entry(self) -> bool:
        return bool(self.block.children and (self.is_marked or self.is_record or self.label.number))

    @cached_property
    def has_place(self) -> bool:
        """Lines anywhere in it, or a file in an item's opening."""
        place = place_in(self.block.words)
        return bool(place and (place.first or (self.block.is_item and place_in(self.lead[:100]))))

    @cached_property
    def _stated_status(self) -> cues.Status:
        """By a field, a column, a leading tick, or a first line such as "RESOLVED"."""
        stated = [self.fields.get("status", "")]
        stated += ["fixed"] * any(_MADE.match(child.text) for child in self.block.children)
        stated += [cell for name, cell in self.block.cells if _STATUS_COLUMN.search(name)]
        if self.block.is_section and self.block.children:
            stated += _STATUS_LINE.findall(self.block.children[0].text)
        for words in stated:
            if (
                status := "open"
                if "⚠" in words[:3]
                else cues.status_of(_CLAUSE_END.split(words)[0])
            ):
                return status
        return ""

    @property
    def states_status(self) -> bool:
        text = self.block.text
        return bool(self._stated_status or _TICKED.match(text) or _TICKED.match(text[-1:]))

    @cached_property
    def status(self) -> cues.Status:
        """Later sentences may well mention what passed, so only its opening counts."""
        head, stop, rest = self.block.text.partition(". ")
        is_short = len(head) < 24 or head.count("**") == 2 or len(rest) < 30
        # "Blocker: it leaks. F1 is fixed" says that of another finding.
        is_short &= not (self.severity and re.match(r"F\d", rest))
        status = cues.status_of(head + stop + (rest.partition(". ")[0] if is_short else ""))
        if status == "passed" and self.severity:
            # Of a defect, a later tick or "confirmed" may as well mean that it was reproduced.
            status = "fixed" if _TICKED.match(self.block.text) else ""
        return self._stated_status or status

    @property
    def is_open(self) -> bool:
        is_said = self.status in ("not fixed", "partly fixed", "open")
        return is_said and self.block.kind != "paragraph"

    @property
    def names_subject(self) -> bool:
        """Whether it is a row of a table that has a column such as "Issue"."""
        return any(_SUBJECT_COLUMN.search(name) for name, _ in self.block.cells)

    @property
    def is_comment_row(self) -> bool:
        """A row that has a file, and words in a column such as "Comment"."""
        said = [cell for name, cell in self.block.cells if _FAULT_COLUMN.search(name)]
        is_said = any(len(cell.split()) > 2 and not cues.commends(cell) for cell in said)
        return is_said and any(" " not in cell and place_in(cell) for _, cell in self.block.cells)

    @property
    def is_count(self) -> bool:
        """Such as "Minor: 2 issues", or a row of a table of totals."""
        is_total = any(
            re.fullmatch(r"(?i)\W*(?:count|total)\W*", name) for name, _ in self.block.cells
        )
        is_tally = self.label.severity and re.fullmatch(r"\d+(?: \(.*\))?", self.label.rest)
        return bool(is_total or is_tally) or is_filler(self.block.words)

    @property
    def says_nothing(self) -> bool:
        """Such as "Blockers: none", or a heading over "No issues found"."""
        block = self.block
        below = block.words[len(block.text) :]
        if block.is_section and is_filler(block.text) and not self.label.code:
            # In any language, a word or two under "Critical" say that there is nothing.
            return cues.says_nothing(below) or not (
                headings.word_count(below) > 3 or self.finds_fault
            )
        said = [self.label.rest, self.fields.get("finding", "")]
        if not self.is_marked:
            said += [below if block.kind == "heading" else ""]
        value = (field_of(block.text) or ("", ""))[1]
        return any(map(cues.says_nothing, said)) or bool(re.match(r"(?i)none(?:\.|$)", value))

    @cached_property
    def opens_with_fault(self) -> bool:
        opening = self.block.words[:OPENING]
        is_said = cues.complains(opening) or cues.asks(opening)
        return self.finds_fault and is_said and not cues.assures(opening)

    @property
    def first_sentence(self) -> str:
        return _first_sentence(self.block.words[:OPENING])

    @property
    def is_content(self) -> bool:
        """It opens by saying that something is in order."""
        return cues.commends(self.lead) or cues.assures(self.lead) or self.status == "passed"

    @property
    def is_metadata(self) -> bool:
        """Such as "Author: …" or "Date: …"."""
        field = field_of(self.block.text)
        return field is not None and len(field[1].split()) < 5 and not self.finds_fault

    @cached_property
    def finds_fault(self) -> bool:
        words = self.block.words
        is_content = cues.praises(_first_sentence(self.lead)) or cues.assures(self.lead)
        if is_content and not cues.asks(words):
            return False
        return cues.complains(words) or cues.asks(words)


def _first_sentence(text: str) -> str:
    """The dot after a heading's number or label ends none."""
    return re.split(r"(?<=.{8})\.\** ", text)[0]
