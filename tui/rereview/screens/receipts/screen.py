"""A review's receipts, pass by pass, with every check and its reason."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from rereview.actions.receipts import of_review
from rereview.screens.base.form import Form
from rereview.screens.base.page import Page
from rereview.screens.base.questions import Notice
from rereview.screens.receipts.text import STYLES, ReceiptEntry, details, draw_entry, rows_of
from rereview.widgets.base.bars import TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import ShortText
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import block, line
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Mismatch, RereviewError
from rereview_core.receipts.comment import verify_command
from rereview_core.receipts.report import Report

_SIDE_BY_SIDE = 130


class ReceiptsScreen(Page):
    SCOPES = ("receipts", *Page.SCOPES)
    DEFAULT_CSS = """
    ReceiptsScreen #passes, ReceiptsScreen #checks {
        border: round $foreground 25%; border-title-color: $text-muted; background: $background;
    }
    ReceiptsScreen #passes:focus, ReceiptsScreen #checks:focus {
        border: round $primary; border-title-color: $text-primary;
    }
    ReceiptsScreen #passes { width: 66; }
    ReceiptsScreen #checks { width: 1fr; height: 1fr; padding: 0 1; scrollbar-gutter: stable; }
    ReceiptsScreen.narrow > Horizontal { layout: vertical; }
    ReceiptsScreen.narrow #passes { width: 1fr; height: auto; max-height: 7; }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._review = name
        self._reports: list[Report] = []
        self._title = TitleBar()
        self._passes: RowList[ReceiptEntry] = RowList(draw_entry, id="passes")
        self._text = Static(line("Verifying…", "$text-muted"))
        self._checks = Reading(self._text, id="checks")

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self._passes, self._checks)
        yield KeyBar()

    def on_mount(self) -> None:
        self._passes.border_title, self._checks.border_title = "Passes", "Checks"
        self._show_title("", "")
        self.follow_store(self.workspace, self.workspace.store.position())
        self.action_verify()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _SIDE_BY_SIDE, "narrow")
        self.call_after_refresh(self._show_details)

    def on_row_list_moved(self) -> None:
        self._show_details()
        self._checks.scroll_home(animate=False)

    def store_changed(self) -> None:
        self.action_verify()

    @binding(
        "e", "Export the chain as a bundle that verifies anywhere", "export", when="_passes.current"
    )
    def action_export(self) -> None:
        def exported(said: str | None) -> None:
            if said:
                self.app.push_screen(Notice("Exported", said))

        if self.offers("export"):
            self.app.push_screen(ExportForm(self.workspace, self._review), exported)

    @binding("y", "Copy the tracker comment", "copy comment", when="_passes.current")
    def action_copy_comment(self) -> None:
        def copy(comment: of_review.Comment) -> None:
            self.shell.copy(comment.text)
            self.shell.tell("The tracker comment is copied.")

        self.perform(partial(of_review.receipt_comment, self.workspace, self._review), copy)

    @binding("r", "Verify again", "verify")
    def action_verify(self) -> None:
        work = partial(of_review.verify_review, self.workspace, self._review)
        self.perform(work, self._show, self._show_failure, latest="verify")

    @binding("tab", "Switch between the passes and the checks", "pane")
    def action_switch_pane(self) -> None:
        self.focus_next()

    @binding("j", "Next pass, or scroll the checks")
    def action_down(self) -> None:
        (self.focused or self._passes).action_scroll_down()

    @binding("k", "Previous pass, or scroll the checks")
    def action_up(self) -> None:
        (self.focused or self._passes).action_scroll_up()

    def _show(self, reports: list[Report]) -> None:
        if reports == self._reports:
            return
        self._reports, rows = reports, rows_of(reports)
        entries = [row for row in rows if isinstance(row, ReceiptEntry)]
        failing = [entry for entry in entries if not entry.checked.holds]
        chosen = failing[:1] or entries[-1:]
        self._passes.show(rows, lambda entry: entry is chosen[0])
        last = reports[-1]
        # A rejection verifies too, so the green word never stands without the verdict.
        verdict = f" · last verdict: {last.passes[-1].verdict}" if last.verified else ""
        self._show_title(last.headline() + verdict, STYLES["proved" if last.verified else "failed"])
        self._show_details()
        self.update_hints()

    def _show_failure(self, error: RereviewError) -> None:
        self._reports = []
        self._passes.show([], lambda _: True)
        self._show_title("✗ Mismatch" if isinstance(error, Mismatch) else "", STYLES["failed"])
        style = "$text-muted" if error.code == "no-receipt" else STYLES["failed"]
        self._text.update(block(error.message, style))
        self.update_hints()

    def _show_title(self, headline: str, style: str) -> None:
        self._title.show(line(f"Receipts of {self._review}  ", "bold") + line(headline, style))

    def _show_details(self) -> None:
        if not self._reports:
            return
        entry, width = self._passes.current, self._checks.scrollable_content_region.width
        report, checked = (entry.report, entry.checked) if entry else (self._reports[-1], None)
        self._text.update(details(report, checked, width))


class ExportForm(Form[str]):
    """Dismissed with what to tell the user."""

    VERB = "export"

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__("Export the receipts", workspace)
        self._review = name

    def fields(self) -> ComposeResult:
        yield ShortText("folder", "Folder", f"../{self._review.replace('/', '-')}-receipts")

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        if not (typed := values["folder"].strip()):
            raise BadInput("usage", "Name a folder for the bundle.")
        folder = Path(os.path.normpath(self.workspace.root / os.path.expanduser(typed)))

        def export() -> str:
            command = verify_command(
                of_review.export_receipts(self.workspace, self._review, folder)
            )
            return f"To verify the bundle on any machine, run this in {folder}:\n\n{command}"

        return export
