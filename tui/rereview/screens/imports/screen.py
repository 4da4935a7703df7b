"""Paste a review or a scan, see what was found in it, correct that, and record it."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from rereview.actions.imports.preview import DROPPED, Item, Preview
from rereview.actions.imports.recording import Imported, record_import, tally
from rereview.screens.base.page import Page
from rereview.screens.imports.forms import PASTED, EditForm, FixedForm, PasteForm, paste_draft
from rereview.widgets.base.bars import NoticeBar, TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import line, stacked
from rereview.widgets.desk.finding_detail import SEVERITY_STYLES
from rereview.widgets.imports.text import SET_ASIDE, ImportText
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.imports.model import AROUND, Candidate, SetAside
from rereview_core.text import counted, listed


class ImportScreen(Page):
    SCOPES = ("importing", *Page.SCOPES)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012 (Textual declares it so)
    DEFAULT_CSS = """
    ImportScreen #panes { layout: horizontal; height: 1fr; }
    ImportScreen #found, ImportScreen #text {
        border: round $foreground 25%; border-title-color: $text-muted; height: 1fr;
    }
    ImportScreen #found:focus-within, ImportScreen #text:focus {
        border: round $primary; border-title-color: $foreground; border-title-style: bold;
    }
    ImportScreen #found { width: 2fr; }
    ImportScreen #text { width: 3fr; }
    ImportScreen #items { height: 1fr; }
    ImportScreen #facts { height: auto; max-height: 50%; padding: 0 1; }
    ImportScreen.-narrow #panes { layout: vertical; }
    ImportScreen.-narrow #found, ImportScreen.-narrow #text { width: 100%; }
    """

    def __init__(self, workspace: Workspace, name: str, version_label: str | None = None) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._review_name = name
        self._version_label = version_label
        self._preview: Preview | None = None
        self._numbers: dict[Item, int] = {}
        self._rows: list[Item | SetAside] = []
        self._undo: list[list[Item]] = []
        self._recording = False
        self._list: RowList[Item | SetAside] = RowList(self._row, id="items")
        self._facts = Static(id="facts")
        self._text = ImportText()

    def compose(self) -> ComposeResult:
        yield TitleBar()
        with Container(id="panes"):
            yield Vertical(self._list, self._facts, id="found")
            yield self._text
        yield NoticeBar()
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(TitleBar).show(line(f"Import into {self._review_name}", "bold"))
        self.action_paste()

    def offers(self, action: str) -> bool:
        return self._preview is not None and super().offers(action)

    @property
    def _item(self) -> Item | None:
        row = self._list.current
        return row if isinstance(row, Item) else None

    @property
    def _aside(self) -> SetAside | None:
        row = self._list.current
        return row if isinstance(row, SetAside) else None

    @binding("c", "Make a finding of the passage that was set aside", "raise", when="_aside")
    def action_raise(self) -> None:
        if passage := self._aside:
            self._correct(lambda preview: preview.raise_at(passage.line), passage.line)

    @property
    def _can_split(self) -> bool:
        item = self._item
        return self._is_markdown or bool(item and "\n" in item.candidate.body)

    @binding("enter,ctrl+s", "Record the findings as they are shown", "record")
    def action_record(self) -> None:
        if self._preview and not self._recording:
            self._recording = True
            self.perform(partial(record_import, self.workspace, self._preview), self._recorded)

    @binding("d", "Drop the selected finding, or take it back", "drop", when="_item")
    def action_drop(self) -> None:
        if item := self._item:
            self._correct(lambda _: setattr(item, "dropped", not item.dropped))

    @binding(
        "m",
        "Merge the selected finding into the one above",
        "merge",
        when=lambda self: self._above(self._item),
    )
    def action_merge(self) -> None:
        if (item := self._item) and (above := self._above(item)):
            self._correct(lambda preview: preview.merge([above, item]), above.lines[0])

    @binding("s", "Start a finding at the line chosen in the text", "split", when="_can_split")
    def action_split(self) -> None:
        item, row = self._item, self._text.current
        if not self._in_text:
            self.set_focus(self._text)
            self.shell.tell(f"Move to where a finding starts, and press {self.key_for('split')}.")
        elif row and self._is_markdown:
            self._correct(lambda preview: preview.start_at(row.line), row.line)
        elif row and item:
            self._correct(lambda preview: preview.split(item, row.line - 1))

    @binding(
        "r",
        "Attach it to the finding that it resembles, or detach it",
        "repeat",
        when=lambda self: self._item and self._item.resembles,
    )
    def action_repeat(self) -> None:
        if (item := self._item) and item.resembles:
            label = None if item.repeats else item.resembles
            self._correct(lambda preview: preview.attach(item, label))

    @binding(
        "a",
        "Take a scan's results on unchanged lines too, or not",
        "all lines",
        when="_preview.reading.is_scan",
    )
    def action_all_lines(self) -> None:
        if self._preview and self._preview.reading.is_scan and not self._recording:
            self._preview.all_lines = not self._preview.all_lines
            self._show()

    @binding(
        "f",
        "Record, and close the findings that the scan no longer reports",
        "fixed",
        when="_preview.absent",
    )
    def action_fixed(self) -> None:
        if (preview := self._preview) and preview.absent and not self._recording:

            def ask(actor: str) -> None:
                self.app.push_screen(FixedForm(self.workspace, preview, actor), self._recorded)

            self.perform(lambda: self.workspace.actor, ask)

    @binding("e", "Edit the title and the severity", "edit", when="_item")
    def action_edit(self) -> None:
        if item := self._item:

            def edited(candidate: Candidate | None) -> None:
                if candidate:
                    self._correct(lambda _: setattr(item, "candidate", candidate))

            self.app.push_screen(EditForm(self.workspace, item.candidate), edited)

    @binding("u", "Undo the last correction", "undo", when="_undo")
    def action_undo(self) -> None:
        if self._preview and self._undo and not self._recording:
            self._preview.restore(self._undo.pop())
            self._show()

    @binding("p", "Paste another text, or name a file", "paste")
    def action_paste(self) -> None:
        form = PasteForm(self.workspace, self._review_name, self._version_label)
        self.app.push_screen(form, self._previewed)

    @binding("tab", "Switch between the findings and the text")
    def action_next_pane(self) -> None:
        self.set_focus(self._list if self._in_text else self._text)

    @binding("j,down", "Down", call=("down", 1))
    @binding("k,up", "Up", call=("up", -1))
    def _move(self, distance: int) -> None:
        (self._text if self._in_text else self._list).move(distance)

    def on_row_list_moved(self) -> None:
        row = self._text.current
        if self._in_text and row and self._is_markdown:
            self._list.select(lambda one: row.line in _lines(one))
        self._show_selected(follow=not self._in_text)

    def refused(self, error: RereviewError) -> None:
        self._recording = False
        super().refused(error)

    @property
    def _in_text(self) -> bool:
        return self.focused is self._text

    @property
    def _is_markdown(self) -> bool:
        return self._preview is not None and self._preview.is_prose

    def _above(self, item: Item | None) -> Item | None:
        if item is None or item.dropped:
            return None
        earlier = list(self._numbers)[: self._numbers[item] - 1]
        return next((other for other in reversed(earlier) if not other.dropped), None)

    def _previewed(self, preview: Preview | None) -> None:
        if preview:
            self._preview, self._undo = preview, []
            self._keep_paste(preview)
            self.set_focus(self._list)
            self._show()
        elif self._preview is None:
            self.leave()

    def _keep_paste(self, preview: Preview) -> None:
        """The form is done with its draft, but the text is safe only once it is recorded."""
        drafts, form = paste_draft(self.workspace, self._review_name)
        given = {"text": preview.text} if preview.source == PASTED else {"file": preview.source}
        self.perform(partial(drafts.keep, form, given, in_hand=False), lambda _: None)

    def _recorded(self, imported: Imported | None) -> None:
        if imported is None:
            return
        fixed = f" Closed {counted(len(imported.fixed), 'finding')}." if imported.fixed else ""
        self.shell.tell(f"Imported {tally(list(imported.findings))}.{fixed}")
        drafts, form = paste_draft(self.workspace, self._review_name)
        self.perform(partial(drafts.drop, form), self.leave, lambda _: self.leave())

    def _correct(self, change: Callable[[Preview], object], select_line: int = 0) -> None:
        if self._preview is None or self._recording:
            return
        before = self._preview.checkpoint()
        try:
            change(self._preview)
        except RereviewError as error:
            self.refused(error)
            return
        self._undo.append(before)
        self._show(select_line)

    def _show(self, select_line: int = 0) -> None:
        assert self._preview is not None
        preview, items = self._preview, self._preview.items
        self._numbers = {item: at for at, item in enumerate(items, 1)}
        passages = [p for p in preview.set_aside if p.why not in (AROUND, DROPPED)]
        at = self._rows.index(self._list.current) if self._list.current in self._rows else 0
        self._rows = [*items, *passages]
        if select_line:
            self._list.show(self._rows, lambda one: select_line in _lines(one))
        else:
            self._list.show(self._rows, lambda one: one is self._rows[min(at, len(self._rows) - 1)])
        on = f" · {preview.version.label}" if preview.version else ""
        title = line(f"Import into {self._review_name}{on}", "bold")
        self.query_one(TitleBar).show(title, line(f"read as {preview.origin}", "dim"))
        aside = f" · {len(passages):,} set aside" if passages else ""
        self.query_one("#found").border_title = line(tally(items).capitalize() + aside)
        self.query_one(NoticeBar).show(self._notices(preview))
        self._show_selected(follow=not self._in_text)

    def _notices(self, preview: Preview) -> list[str]:
        notices = preview.notices()
        if preview.left_out:
            notices.append(f"Left out: {preview.left_out_in_words()}.")
        if preview.claims:
            said = listed(f"{label} {claim.status}" for label, claim in preview.claims.items())
            notices.append(f"It says: {said}. That is noted beside each, and decides nothing.")
        if absent := preview.absent:
            gone = counted(len(absent), "open finding")
            notices.append(f"No longer reported: {gone}. {self.key_for('fixed')} closes them.")
        return notices

    def _show_selected(self, *, follow: bool) -> None:
        assert self._preview is not None
        preview, item = self._preview, self._item
        chosen, aside = self._list.current, self._aside
        why = line(f"Set aside: {aside.why}.", "$text-accent") if aside else ""
        self._facts.update(stacked(self._facts_of(preview, item)) if item else why)
        if self._is_markdown:
            self._text.border_title = line("The whole text, which the worker gets too")
            self._text.show_lines(preview.lines)
            owners = {n: at for i, at in self._numbers.items() if not i.dropped for n in i.lines}
            owners |= dict.fromkeys(_lines(aside) if aside else (), SET_ASIDE)
            self._text.mark(owners, self._numbers[item] if item else SET_ASIDE)
            if chosen and follow:
                self._text.go_to(_lines(chosen)[0])
        else:
            body = (item.candidate.body or item.candidate.title).split("\n") if item else []
            self._text.border_title = line("Its text")
            self._text.show_lines(body)
            number = self._numbers[item] if item else 0
            self._text.mark(dict.fromkeys(range(1, len(body) + 1), number), number)
        self.update_hints()

    def _facts_of(self, preview: Preview, item: Item) -> list[Content]:
        candidate = item.candidate
        place = str(candidate.anchor or "no place")
        if candidate.anchor and not preview.files.has(candidate.anchor):
            place += ", kept as text"
        facts = [line(candidate.title, "bold"), line(place, "dim")]
        if item.resembles and not item.dropped:
            known = preview.review.finding(item.resembles)
            facts.append(line(f"{preview.fate(item)}: {known.title}", "$text-accent"))
        return facts

    def _row(self, item: Item | SetAside, _width: int) -> Content:
        if isinstance(item, SetAside):
            assert self._preview is not None
            return Content.assemble(
                ("    aside    ", "dim"), line(self._preview.words_of(item), "dim")
            )
        candidate, number = item.candidate, f"{self._numbers[item]:>3} "
        if item.dropped:
            parts = (f"{number}dropped  ", "dim"), line(candidate.title, "strike dim")
            return Content.assemble(*parts)
        mark = f"= {item.repeats} " if item.repeats else f"≈ {item.resembles} "
        return Content.assemble(
            number,
            (f"{candidate.severity:<9}", SEVERITY_STYLES[candidate.severity]),
            (mark if item.resembles else "", "bold $text-accent"),
            line(candidate.title),
        )


def _lines(row: Item | SetAside) -> Sequence[int]:
    return row.lines if isinstance(row, Item) else range(row.line, row.end + 1)
