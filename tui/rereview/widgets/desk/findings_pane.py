"""The findings, those that need a person first, over the details of the selected one."""

from collections.abc import Callable, Iterator
from itertools import groupby

from textual import events, on
from textual.app import ComposeResult
from textual.content import Content

from rereview.actions.desk.details import Details
from rereview.actions.tracking.locations import Locations
from rereview.widgets.base.box import Box
from rereview.widgets.base.column_text import ColumnText
from rereview.widgets.base.markdown import markdown
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.row_list import RowList
from rereview.widgets.desk.finding_detail import (
    SEVERITY_STYLES,
    finding_detail,
    suggestion_diff,
    title_of,
)
from rereview.widgets.diffs.notes import ON_REMOVED, TONE_MARKS, Note, Tone
from rereview_core.checks.weakness import weaknesses
from rereview_core.desk.needs import NEEDS, needs_of, rank
from rereview_core.review.anchors import Anchor
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import Round, awaiting_decision
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.transitions import DECLINING, REQUIREMENT

_NEED_STYLES = {"✗": "$text-error", "!": "$text-error", "+": "$text-success", "▶": "$text-primary"}
# Below this width a state is a heading over its findings, which leaves the rows to their titles.
_ROOM_FOR_STATE = 44
_ROOM_FOR_WEIGHT = 70
_NOTHING_KNOWN = Details(Locations({}, {}, []), {}, [])


def need_style(need: str) -> str:
    return _NEED_STYLES.get(NEEDS.get(need, ""), "$text-warning")


class FindingsPane(Box):
    DEFAULT_CSS = """
    FindingsPane > RowList { height: auto; max-height: 50%; }
    FindingsPane > Reading {
        height: 1fr; padding: 0 1; border-top: solid $foreground 25%;
        border-title-color: $foreground 70%;
    }
    FindingsPane.list-first > RowList { max-height: 100%; }
    """

    def __init__(self) -> None:
        super().__init__(classes="pane")
        # Called whenever another finding is selected, or more is known of it.
        self.when_shown: Callable[[], None] = lambda: None
        self.border_title = "Findings"
        self.rows: RowList[Finding] = RowList(self._row)
        self._text = ColumnText()
        self.detail = Reading(self._text, can_focus=False)
        self.known = _NOTHING_KNOWN
        # Both in the order of the list.
        self.listed: list[Finding] = []
        self.waiting: list[Finding] = []
        # By id: why a finding needs a person, and the findings that are to be decided together.
        self.needs: dict[str, str] = {}
        self.marked: set[str] = set()
        # Whether a round is under way that has earlier findings to decide.
        self.in_round = False
        self._review = Review()
        self._version: Version | None = None
        # A finding keeps its place when it is decided, so that the list holds still.
        self._ranks: dict[str, int] = {}
        self._groups: dict[str, list[Finding]] = {}
        self._detailed: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.detail)

    @property
    def selected(self) -> Finding | None:
        return self.rows.current

    @property
    def selected_id(self) -> str | None:
        return self.selected.id if self.selected else None

    @property
    def followed(self) -> bool:
        """Whether the findings have been followed to their code in this version."""
        return self.known is not _NOTHING_KNOWN

    @property
    def to_decide(self) -> list[Finding]:
        """The marked findings, or else the selected one."""
        marked = [finding for finding in self.listed if finding.id in self.marked]
        return marked or ([self.selected] if self.selected else [])

    def show(self, review: Review, version: Version | None) -> None:
        self._review, self._version = review, version
        waiting = awaiting_decision(review, version) if version else []
        known = (self.known.touched, self.known.doubts)
        self.needs = needs_of(review, version, waiting, *known) if version else {}
        self._ranks |= {key: rank(need) for key, need in self.needs.items()}
        current = Round(review, version) if version else None
        prior = set(current.prior if current and current.under_way else ())
        self.in_round = bool(prior)
        groups: dict[str, list[Finding]] = {"": [], "The brief": [], "New in this round": []}
        for finding in sorted(review.findings.values(), key=self._place):
            new = "New in this round" if prior and finding not in prior else ""
            if not finding.dropped_by:
                groups["The brief" if finding.kind == REQUIREMENT else new].append(finding)
        self.listed = [finding for group in groups.values() for finding in group]
        undecided = set(waiting)
        self.waiting = [finding for finding in self.listed if finding in undecided]
        self.marked &= {finding.id for finding in self.listed}
        opened = f"Findings · {len(review.open_feedback)} open"
        self.border_title = (
            f"{len(prior - undecided)} of {len(prior)} assessed" if prior else opened
        )
        self._groups = groups
        self._list()
        self.show_selected()

    @on(events.Resize)
    def _list(self) -> None:
        rows: list[Finding | Content] = []
        for name, group in self._groups.items():
            rows += [_heading(name, group), *group] if name and group else self._by_state(group)
        wanted = self.selected or (None if self.waiting and not self.followed else self.first)
        self.rows.show(rows, lambda finding: wanted is not None and finding.id == wanted.id)
        if not wanted and self.waiting:
            # Which comes first is not known yet, and a selection must never move by itself.
            self.rows.deselect()
        self.rows.styles.height = len(rows)

    def _by_state(self, group: list[Finding]) -> Iterator[Finding | Content]:
        pending = {self._place(f): self.needs[f.id] for f in group if f.id in self.needs}
        for need, alike in groupby(group, lambda finding: pending.get(self._place(finding))):
            if pending and self._narrow:
                words = need or ("decided" if self.in_round else "others")
                yield Content.styled(f" ── {words}", need_style(need) if need else "$text-muted")
            yield from alike

    @property
    def _narrow(self) -> bool:
        return self.size.width < _ROOM_FOR_STATE

    @property
    def first(self) -> Finding | None:
        """The one to start with."""
        pressing = (finding for finding in self.listed if finding.id in self.needs)
        return next(pressing, None) or next((f for f in self.listed if f.open), None)

    def forget(self) -> None:
        self.known, self._ranks, self.marked = _NOTHING_KNOWN, {}, set()
        self.rows.deselect()

    def select(self, finding_id: str) -> None:
        self.rows.select(lambda finding: finding.id == finding_id)
        self.show_selected()

    def show_selected(self) -> None:
        if (finding := self.selected) is None:
            self.detail.border_title = None
            self._text.show(Content())
            self.when_shown()
            return
        self.detail.border_title = finding.label
        self.when_shown()
        self._text.show(finding_detail(self._review, finding, self._version, self.known))
        if finding.id != self._detailed:
            self._detailed = finding.id
            self.detail.scroll_home(animate=False)

    def place_of(self, finding: Finding) -> Anchor | None:
        """Where the diff has its lines, if it does."""
        if finding.about and finding.about.kind == "deleted":
            return Anchor(*finding.about[1:])
        placed = self.known.found.placed.get(finding.id)
        return placed.location.anchor if placed and placed.location.status != "gone" else None

    def notes(self) -> list[Note]:
        """For the diff to show at the findings' lines, or where those were removed."""
        notes = []
        for f in self._review.findings.values():
            at, removed = self.place_of(f), f.body if f.body.startswith(ON_REMOVED) else ""
            if not at:
                at, removed = self._removal_of(f), f.code
            if at:
                words = (title_of(f).plain, _plain_body(f))
                notes.append(Note(f.id, f.label, at, *words, self._tone(f), removed))
        return notes

    def _removal_of(self, finding: Finding) -> Anchor | None:
        path, lines = finding.anchor and finding.anchor.path, finding.code.split("\n")
        own = (c for c in self.known.changes if c.old_path == path and finding.label in c.answers)
        change = max(own, key=lambda c: sum(f"-{text}" in c.text for text in lines), default=None)
        return change.anchor if change else None

    def state_of(self, finding: Finding) -> Content:
        if need := self.needs.get(finding.id):
            return Content.styled(need, need_style(need))
        if finding.only_asked_for:
            return Content.styled("required", "$text-muted")
        if self._version and weaknesses(finding, self._version):
            return Content.styled(f"{finding.state}, weak", "$text-warning")
        last = finding.latest[-1].transition if finding.latest else "open"
        word = last if finding.open and not finding.contested else finding.state
        return Content.styled(word, "$text-error" if finding.open else "$text-success")

    def _place(self, finding: Finding) -> int:
        # Requirements stay in the brief's order.
        return 0 if finding.kind == REQUIREMENT else self._ranks.get(finding.id, len(NEEDS))

    def _tone(self, finding: Finding) -> Tone:
        return "pending" if finding.id in self.needs else "open" if finding.open else "closed"

    def _row(self, finding: Finding, width: int) -> Content:
        state = self.state_of(finding)
        need = self.needs.get(finding.id) or ("required" if finding.only_asked_for else "")
        weak = state.plain.endswith("weak")
        mark = NEEDS[need] if need else "~" if weak else TONE_MARKS[self._tone(finding)]
        mark = "-" if mark == "✓" and finding.state in (*DECLINING, "superseded") else mark
        label_width = len(self._review.next_label("F"))
        cells = [
            Content("[x]" if finding.id in self.marked else "[ ]") if self.marked else Content(),
            Content.styled(mark, f"bold {state.spans[0].style}"),
            Content.styled(finding.label.ljust(label_width), SEVERITY_STYLES[finding.severity]),
        ]
        if width >= _ROOM_FOR_WEIGHT:
            cells.append(Content.styled(finding.weight.ljust(11), "$text-muted"))
        if not self._narrow:
            cells.append(state.truncate(12, pad=True))
        elif need not in ("", "required") and finding not in self._groups[""]:
            cells.append(state)
        done = not need and not finding.open
        cells.append(title_of(finding).stylize("$text-muted") if done else title_of(finding))
        return Content(" ").join(filter(None, cells))


def _heading(name: str, group: list[Finding]) -> Content:
    met = sum(finding.state == "met" for finding in group)
    count = f" · {met} of {len(group)} met" if group[0].kind == REQUIREMENT else ""
    return Content.styled(f" ── {name}{count}", "$text-muted")


def _plain_body(finding: Finding) -> str:
    words, suggested = split_suggestion(finding.body)
    change = "" if suggested is None else suggestion_diff(finding.code, suggested).plain
    return f"{markdown(words).plain}\n{change}".strip("\n")
