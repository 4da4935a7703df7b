"""The findings of a review, over the details of the selected one."""

from textual.app import ComposeResult
from textual.content import Content

from rereview.actions.desk.loading import Details
from rereview.actions.tracking.locations import Locations
from rereview.widgets.base.box import Box
from rereview.widgets.base.column_text import ColumnText
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import line
from rereview.widgets.desk.finding_detail import SEVERITY_STYLES, finding_detail
from rereview.widgets.diffs.notes import TONE_MARKS, Note, Tone
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import Round, awaiting_decision
from rereview_core.review.state import Review

_TONE_STYLES: dict[Tone, str] = {
    "pending": "$text-warning",
    "open": "$text-error",
    "closed": "$text-success",
}
_ROOM_FOR_TITLES = 40
_ROOM_FOR_HEADING = 135
_NOTHING_KNOWN = Details(Locations({}, {}, []), {}, [])


class FindingsPane(Box):
    DEFAULT_CSS = """
    FindingsPane > RowList { height: auto; max-height: 40%; }
    FindingsPane > Reading {
        height: 1fr; padding: 0 1; border-top: solid $foreground 25%;
        border-title-color: $foreground 70%;
    }
    """

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Findings"
        self.rows: RowList[Finding] = RowList(self._row)
        self._text = ColumnText()
        self.detail = Reading(self._text, can_focus=False)
        self.known = _NOTHING_KNOWN
        self.waiting: list[Finding] = []
        self.when_empty = ""
        self._review = Review()
        self._version: Version | None = None
        self._waiting: set[Finding] = set()
        self._detailed: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.detail)

    @property
    def selected(self) -> Finding | None:
        return self.rows.current

    def show(self, review: Review, version: Version | None) -> None:
        self._review, self._version = review, version
        self.waiting = awaiting_decision(review, version) if version else []
        self._waiting = set(self.waiting)
        findings = list(review.findings.values())
        current = Round(review, version) if version else None
        prior = current.prior if current and current.under_way else []
        rows: list[Finding | Content] = list(findings)
        if prior:
            done = len(set(prior) - self._waiting)
            roomy = self.app.size.width >= _ROOM_FOR_HEADING
            self.border_title = f"Prior{' findings' * roomy} · {done} of {len(prior)} assessed"
            earlier = set(prior)
            if new := [finding for finding in findings if finding not in earlier]:
                rows = [*prior, Content.styled(" New in this round", "$text-muted"), *new]
        else:
            opened = len(review.open_findings)
            self.border_title = f"Findings · {opened} open" if findings else "Findings"
        wanted = self.selected or next(iter(self.waiting or review.open_findings), None)
        self.rows.show(rows, lambda finding: wanted is not None and finding.id == wanted.id)
        self.rows.styles.height = len(rows)
        self.show_selected()

    def forget(self) -> None:
        self.known = _NOTHING_KNOWN

    def select(self, finding_id: str) -> None:
        self.rows.select(lambda finding: finding.id == finding_id)
        self.show_selected()

    def show_selected(self) -> None:
        finding = self.selected
        self.detail.border_title = finding.label if finding else None
        if finding is None:
            self.detail.styles.border_top = ("blank", "transparent")
            self._text.show(line(self.when_empty, "$text-muted"))
            return
        self.detail.styles.clear_rule("border_top")
        self._text.show(finding_detail(self._review, finding, self._version, self.known))
        if finding.id != self._detailed:
            self._detailed = finding.id
            self.detail.scroll_home(animate=False)

    def notes(self) -> list[Note]:
        """The findings whose code is in the version, for the diff to show at their lines."""
        return [
            Note(f.id, f.label, at.location.anchor, f.title, f.body, self._tone(f))
            for f in self._review.findings.values()
            if (at := self.known.found.placed.get(f.id)) and at.location.status != "gone"
        ]

    def _tone(self, finding: Finding) -> Tone:
        return "pending" if finding in self._waiting else "open" if finding.open else "closed"

    def _status(self, finding: Finding) -> str:
        if finding.id in self.known.doubts and finding in self._waiting:
            return "has changed"
        if finding in self._waiting:
            return "to decide" if finding.open else "to confirm"
        last = finding.latest[-1].transition if finding.latest else "open"
        return last if finding.open and not finding.contested else finding.state

    def _row(self, finding: Finding, width: int) -> Content:
        tone, status = self._tone(finding), self._status(finding)
        mark = "!" if status == "has changed" else TONE_MARKS[tone]
        label_width = len(self._review.next_label("F"))
        row = Content.assemble(
            (f"{mark} ", f"bold {_TONE_STYLES[tone]}"),
            (f"{finding.label:<{label_width}} ", "bold"),
            (f"{finding.severity:<8}", SEVERITY_STYLES[finding.severity]),
            (f"{status:<13}", _TONE_STYLES[tone]),
        )
        if width < _ROOM_FOR_TITLES:
            return row.rstrip()
        return row + line(finding.title, "" if tone != "closed" else "$text-muted")
