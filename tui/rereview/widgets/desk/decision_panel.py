"""Under the code: what the worker said of a finding, the evidence for it, and the transitions."""

from collections.abc import Callable, Mapping, Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import diff_lines, line, stacked
from rereview.widgets.desk.transition_picker import TransitionPicker
from rereview_core.desk.decision import Item
from rereview_core.review.anchors import Anchor
from rereview_core.review.changes import Change
from rereview_core.review.model import Finding
from rereview_core.text import counted

Row = Item | Change
_SOURCES = {"worker": "the worker cites", "hunk": "changed at its lines:"}
_NONE_OFFERED = "Nothing points to evidence. After the digit, pick a change or cite lines."
_ROOM_FOR_PREVIEW = 110
_LEAD_IN = 10


class DecisionPanel(Vertical):
    """The desk shows one at rest, and the assess form another in its place."""

    DEFAULT_CSS = """
    DecisionPanel { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    DecisionPanel > Horizontal { height: 1fr; }
    DecisionPanel #grounds { width: 1fr; }
    DecisionPanel #thread { height: auto; padding: 0 1; overflow-y: auto; }
    DecisionPanel RowList { height: 1fr; background: transparent; }
    DecisionPanel #preview {
        width: 45%; height: 1fr; padding: 0 1; overflow-y: auto; border-left: solid $foreground 25%;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self, takes: Callable[[Row], bool] | None = None) -> None:
        """`takes` says whether a row is ticked. Without it nothing can be."""
        super().__init__()
        self._takes = takes
        self._several = self._lists_hunks = False
        # The keys that lead to the "list", and that take an item of a group.
        self.keys: Mapping[str, str] = {}
        self._subject = ""
        self.items: Sequence[Item] = ()
        self._hunks: Sequence[Change] = ()
        self._thread, self._preview = Static(id="thread"), Static(id="preview")
        self.rows: RowList[Row] = RowList(self._row)
        self.rows.cursor_needs_focus, self.rows.can_focus = True, takes is not None
        self.rows.box = range(1, 4)
        # At rest, called with the lines of a row that is clicked.
        self.when_clicked: Callable[[Anchor], None] = lambda _: None
        self.picker = TransitionPicker()

    def compose(self) -> ComposeResult:
        yield Horizontal(Vertical(self._thread, self.rows, id="grounds"), self._preview)
        yield self.picker

    def on_resize(self) -> None:
        self._preview.display = self.size.width >= _ROOM_FOR_PREVIEW
        self._share_rows()

    def _share_rows(self) -> None:
        """The thread has the rows that the evidence and the transitions leave."""
        room = self.size.height - 1 - max(1, len(self.items)) - bool(self._hunks)
        self._thread.styles.max_height = max(1, room)

    @on(RowList.Moved)
    @on(RowList.Chosen)
    def _follow_cursor(self, event: Message) -> None:
        if self._takes is None:
            event.stop()  # The desk would take it for news of its list of findings.
            if (row := self.rows.current) and row.anchor:
                self.when_clicked(row.anchor)

    def show_findings(self, findings: Sequence[Finding], said: Sequence[Content]) -> None:
        # The diff cannot show a commit's message, the brief or a file that is long gone.
        quoted = (finding.code for finding in findings if finding.about)
        self._subject = "\n".join(f" {text}" for code in quoted for text in code.split("\n"))
        self._thread.display = bool(said)
        self._thread.update(stacked(said))
        self._thread.scroll_home(animate=False)

    def show_evidence(self, items: Sequence[Item] | None, hunks: Sequence[Change] = ()) -> None:
        """None: it is still being gathered. `hunks` are the version's others, to pick from."""
        self.items, self._hunks, here = items or (), hunks, self.rows.current
        self._several = len({item.label for item in items or () if item.label}) > 1
        missing = "The evidence is not in yet." if items is None else _NONE_OFFERED
        rows: list[Row | Content] = [*items] if items else [line(f" {missing}", "$text-muted")]
        if hunks and not self._lists_hunks:
            more = counted(len(hunks), "other change")
            rows.append(
                line(f" {self.keys['list']} to tick or untick, also among {more}", "$text-muted")
            )
        elif hunks:
            rows += [line(" ── Other changes in this version", "$text-muted"), *hunks]
        self.rows.show(rows, lambda row: row == here)
        self._share_rows()
        self.show_preview()

    def on_descendant_focus(self) -> None:
        self._lists_hunks = True
        self.show_evidence(self.items, self._hunks)

    def add_item(self, item: Item) -> None:
        if item not in self.items:
            self.show_evidence([*self.items, item], self._hunks)

    def show_preview(self) -> None:
        """Of the row under the cursor while the list has the focus, and otherwise of all."""
        current = self.rows.current
        rows: Sequence[Row] = [current] if current and self.rows.has_focus else self.items
        texts = [text for row in rows if (text := _preview_of(row))] or [self._subject]
        self._preview.update(diff_lines("\n…\n".join(texts).split("\n")))

    def _row(self, row: Row, _width: int) -> Content:
        ticked = self._takes is not None and self._takes(row)
        box = "•" if self._takes is None else "[x]" if ticked else "[ ]"
        whose = f"{row.label} " if isinstance(row, Item) and self._several else ""
        failed = isinstance(row, Item) and row.offer and row.offer.evidence.failed
        weak = isinstance(row, Item) and row.weak
        style = "$text-error" if failed else "$text-warning" if weak else ""
        words = line(f"{box} {whose}{_describe(row)}", f"bold {style}" if ticked else style)
        key = (
            self.keys.get(row.group)
            if isinstance(row, Item) and not row.offer and not ticked
            else None
        )
        after = f"{key} ticks it" if key else _gist(_preview_of(row))
        return words + line(f"  {after}", "$text-muted")


def _describe(row: Row) -> str:
    if isinstance(row, Change):
        return str(row.anchor)
    if row.offer is None:
        return f"your selection: {row.cite}" if row.cite else f"run {row.command}"
    evidence = row.offer.evidence
    if row.edits_test:
        return f"! alters a test: {evidence.anchor}"
    if evidence.doubt:
        return f"! passes, but {evidence.doubt}: `{evidence.command}`"
    if row.offer.source == "unchanged" and evidence.path and not evidence.first:
        return f"nothing has changed for {evidence.path}"
    if row.offer.source in _SOURCES and evidence.kind == "cite":
        return f"{_SOURCES[row.offer.source]} {evidence.anchor}"
    return f"{evidence.status}: {evidence.describe()}" if evidence.status else evidence.describe()


def _preview_of(row: Row) -> str:
    return row.text if isinstance(row, Change) else row.offer.preview if row.offer else ""


def _gist(preview: str) -> str:
    """Its first added line, or else its first removed one, or else its first."""
    lines = [text for text in preview.split("\n") if text[1:].strip()]
    best = min(lines, key=lambda text: (text[0] != "+", text[0] != "-"), default="")
    removed = next((text for text in lines if text[0] == "-"), "")
    pairs = enumerate(zip(best[1:], removed[1:], strict=False))
    same = next((at for at, (new, old) in pairs if new != old), 0)
    if len(best[1 : same + 1].strip()) > _LEAD_IN:  # In a long line, what changed must show.
        best = f"+ …{best[1 + same - _LEAD_IN :]}"
    return " ".join(best.split())
