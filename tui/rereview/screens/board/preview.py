"""The present changes, on show before a review of them exists."""

from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from rereview.actions.board.previewing import Preview, preview_changes
from rereview.actions.diffs.seen import mark_seen
from rereview.actions.review.listing import change_mark, review_of_this_branch
from rereview.screens.base.names import class_named
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.safe import line
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.diffs.model import Diff
from rereview_core.text import counted

_NEXT_STEPS = {
    "raise": "write the finding",
    "ask": "ask the question",
    "suggest": "write the suggestion",
    "approve": "approve",
    "reject": "request changes",
    "import": "import findings",
}
_ON_LINES = ("raise", "ask", "suggest")


class PreviewScreen(Page):
    SCOPES = ("preview", "diff", *Page.SCOPES)
    AUTO_FOCUS = "DiffView"
    BLANK = True

    def __init__(self, workspace: Workspace, preview: Preview, diff: Diff) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._preview = preview
        self._leaving = False
        layout = self.shell.preferences.layout
        self.diff = DiffPane(**{name: getattr(layout, name) for name in DiffPane.LAYOUT})
        self.diff.cancel_key = self.key_for("back")
        self._title = TitleBar()
        self._show(preview, None if layout.ignore_whitespace else diff)

    def compose(self) -> ComposeResult:
        yield from (self._title, self.diff, KeyBar())

    def on_mount(self) -> None:
        mark = partial(change_mark, self.workspace)
        self.perform(mark, partial(self.follow_store, self.workspace))

    def store_changed(self) -> None:
        """Another terminal may have started this branch's review."""

        def found(name: str | None) -> None:
            if name and self.is_active and not self._leaving:
                self._go_to_desk(name, None)

        self.perform(partial(review_of_this_branch, self.workspace), found)

    def offers(self, action: str) -> bool:
        return action == "back" or super().offers(action)

    def action_diff(self, name: str) -> None:
        getattr(self.diff, f"action_{name}")()
        self.update_hints()

    def action_back(self) -> None:
        if not (self.diff.stop_waiting() or self.diff.clear_selection()):
            self.open("board", self.workspace)

    def on_diff_pane_layout_changed(self, event: DiffPane.LayoutChanged) -> None:
        self.shell.remember(**event.layout)

    @binding("c", "Raise a finding on the selected lines", "finding", call=("raise", "raise"))
    @binding("Q", "Ask a question about the selected lines", call=("ask", "ask"))
    @binding("tilde", "Suggest a replacement for the selected lines", call=("suggest", "suggest"))
    @binding("A", "Approve", "approve", call=("approve", "approve"))
    @binding("R", "Request changes", "reject", call=("reject", "reject"))
    @binding("i", "Paste or import findings", call=("import", "import"))
    @binding("enter,B", "Start the review now", "start", call=("start", None))
    def _start(self, then: str | None) -> None:
        from rereview.actions.review.starting import Proposal, propose_review
        from rereview.screens.board.starting import StartForm

        def ask(proposal: Proposal) -> None:
            form = StartForm(self.workspace, proposal, _NEXT_STEPS.get(then or "", ""))
            self.app.push_screen(form, lambda name: self._go_to_desk(name, then) if name else None)

        self.perform(partial(propose_review, self.workspace), ask, holds_keys=True)

    @binding("S", "Read the working tree again")
    def action_reload(self) -> None:
        def took(preview: Preview | None) -> None:
            if preview and preview != self._preview:
                self._show(preview, None)
            else:
                self.shell.tell("Nothing is new." if preview else "No changes are left to show.")

        self.perform(partial(preview_changes, self.workspace), took, latest="preview")

    def _show(self, preview: Preview, first: Diff | None) -> None:
        self._preview = preview
        since = preview.base_branch or preview.base[:10]
        source = partial(preview.diff, self.workspace)
        notices = [preview.notice] if preview.notice else []
        self.diff.show(source, first, caption=f"{since} → working tree", notices=notices)
        files = f"{counted(len(first.files), 'file')} · " if first else ""
        name = line(preview.branch or "detached HEAD", "bold")
        said = f"  {files}no review yet; your first finding or verdict starts it"
        self._title.show(Content.assemble(name, (said, "$text-muted")))

    def _go_to_desk(self, name: str, then: str | None) -> None:
        """With the cursor, the range and the seen marks that were made here."""
        from rereview.actions.desk.loading import Overview, first_overview

        selection, marks, read = self.diff.selection(), self.diff.seen, self.diff.diff

        def load() -> Overview:
            overview = first_overview(self.workspace, name, self.diff.ignore_whitespace)
            mark_seen(self.workspace, overview.review, marks, True)
            return overview

        def arrived(overview: Overview) -> None:
            desk = class_named("desk")(self.workspace, name, overview=overview)
            now = overview.shown.diff if overview.shown else None
            # A finding needs only its own file to be as it was read; a verdict needs them all.
            only = selection.anchor.path if selection and then in _ON_LINES else None
            same = _files(now, only) == _files(read, only)

            async def go_on() -> None:
                await desk.ready_for_keys()
                if not same:
                    self.shell.tell("The review's diff is not the one that you read. Look again.")
                elif selection:
                    desk.desk.diff.select(selection, partial(carry_on, desk))

            self.shell.replace_page(desk, go_on)

        def carry_on(desk: Page) -> None:
            if then:
                getattr(desk, f"action_{then}")()

        self._leaving = True
        self.perform(load, arrived, holds_keys=True)


def _files(diff: Diff | None, only: str | None) -> list[tuple[str, str]]:
    files = diff.files if diff else ()
    return [(file.old_blob, file.key) for file in files if only in (None, file.path)]
