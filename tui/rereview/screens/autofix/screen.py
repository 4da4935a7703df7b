"""One finding's autofix: run it, read its diff and its gate's output, and apply it or not."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from rereview.actions.autofix import running
from rereview.actions.log.ledger import load
from rereview.screens.autofix.form import AutofixForm
from rereview.screens.base.page import Page
from rereview.screens.base.questions import Question
from rereview.widgets.base.bars import TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.row_list import RowList
from rereview.widgets.base.safe import block, line, stacked
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.context import Workspace
from rereview_core.autofix.attempts import Attempt, attempts_at, plain_output, was_applied
from rereview_core.diffs.model import Diff
from rereview_core.errors import RereviewError
from rereview_core.receipts.bindings import short_hash
from rereview_core.review.state import Review

_SIDE_BY_SIDE = 150
_PASSED, _FAILED = ("✓ passed", "$text-success"), ("✗ failed", "$text-error")
_DOUBTS = {
    "gate-failed": "Its gate failed, so it is no evidence of a fix.",
    "untrusted": "It was signed with a key that is not trusted here.",
}


class AutofixScreen(Page):
    SCOPES = ("autofix", "diff", *Page.SCOPES)
    DEFAULT_CSS = """
    AutofixScreen #attempts, AutofixScreen #gate {
        border: round $foreground 25%; border-title-color: $text-muted; background: $background;
    }
    AutofixScreen #gate:focus { border: round $primary; border-title-color: $text-primary; }
    AutofixScreen #attempts { height: auto; max-height: 5; }
    /* Test runners rule their output to 80 columns. */
    AutofixScreen #gate {
        width: 86; height: 1fr; padding: 0 1; border-subtitle-color: $text-muted;
    }
    AutofixScreen.narrow > Horizontal { layout: vertical; }
    AutofixScreen.narrow #gate { width: 1fr; height: auto; max-height: 45%; }
    AutofixScreen.empty #attempts, AutofixScreen.empty DiffPane { display: none; }
    AutofixScreen.empty #gate { width: 1fr; height: 1fr; max-height: 100%; }
    """

    def __init__(self, workspace: Workspace, name: str, label: str) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._name_of_review, self._label = name, label
        self._review = Review()
        self._defaults = running.AutofixOptions()
        self._attempts: list[Attempt] = []
        self._applying = False
        self._title = TitleBar()
        self._rows: RowList[Attempt] = RowList(self._draw, id="attempts")
        self._rows.can_focus = False
        layout = self.shell.preferences.layout
        self._diff = DiffPane(split=layout.split, wrap=layout.wrap, tree=False)
        self._diff.cancel_key = self.key_for("back")
        self._output = Static()
        self._gate = Reading(self._output, id="gate")
        self.add_class("empty")

    def compose(self) -> ComposeResult:
        yield from (self._title, self._rows, Horizontal(self._diff, self._gate), KeyBar())

    def on_mount(self) -> None:
        self._rows.border_title = "Attempts"
        self.follow_store(self.workspace, self.workspace.store.position())
        self.store_changed()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _SIDE_BY_SIDE, "narrow")

    def on_row_list_moved(self) -> None:
        self._read_attempt()

    def store_changed(self) -> None:
        def read() -> tuple[Review, running.AutofixOptions]:
            review = load(self.workspace, self._name_of_review)
            review.finding(self._label)
            return review, running.default_remedy(self.workspace, review)

        self.perform(read, lambda found: self._show(*found), latest="review")

    def offers(self, action: str) -> bool:
        return bool(self._attempts) if action.startswith("diff(") else super().offers(action)

    @property
    def _can_run(self) -> bool:
        return bool(self._review.versions) and self._review.finding(self._label).open

    @binding("a", "Apply this fix to the working tree", "apply", when="_rows.current")
    def action_apply(self) -> None:
        if attempt := self._rows.current:
            self._apply(attempt, force=False)

    @binding("r", "Run a fix and its gate, in a worktree of their own", "run", when="_can_run")
    def action_run(self) -> None:
        if self._can_run:
            finding = self._review.finding(self._label)
            form = AutofixForm(self.workspace, self._review, finding, self._defaults)
            self.app.push_screen(form, lambda _: self.store_changed())

    @binding(
        "K",
        "Earlier attempt",
        "earlier",
        when=lambda self: self._attempts[1:],
        call=("earlier", -1),
    )
    @binding("J", "Later attempt", "later", when=lambda self: self._attempts[1:], call=("later", 1))
    def _move(self, distance: int) -> None:
        self._rows.move(distance)

    @binding("tab", "Switch between the diff and the gate's output", "pane", when="_rows.current")
    def action_switch_pane(self) -> None:
        if self._attempts:
            self.set_focus(self._diff.view if self.focused is self._gate else self._gate)

    def action_diff(self, name: str) -> None:
        if self._diff.diff:
            getattr(self._diff, f"action_{name}")()

    def action_back(self) -> None:
        if not (self._diff.stop_waiting() or self._diff.clear_selection()):
            super().action_back()

    def _apply(self, attempt: Attempt, *, force: bool) -> None:
        def applied(_result: object) -> None:
            self._applying = False
            self.shell.tell(f"Applied. Submit the working tree, and then assess {self._label}.")
            super(AutofixScreen, self).action_back()

        def failed(error: RereviewError) -> None:
            self._applying = False
            if error.code not in _DOUBTS:
                self.refused(error)
                return
            question = Question("Apply it anyway?", _DOUBTS[error.code], "apply")
            self.app.push_screen(question, answered)

        def answered(yes: bool | None) -> None:
            if yes:
                self._apply(attempt, force=True)

        if not self._applying:
            self._applying = True
            subject = self.workspace, self._name_of_review, self._label, attempt.number
            self.perform(partial(running.apply_autofix, *subject, force=force), applied, failed)

    def _show(self, review: Review, defaults: running.AutofixOptions) -> None:
        first, before = not self._review.events, self._attempts
        finding = review.finding(self._label)
        self._review, self._defaults = review, defaults
        self._attempts = attempts = attempts_at(review, finding)
        heading = line(f"Autofix {finding.label}  ", "bold") + line(finding.title)
        self._title.show(heading, line(f"{finding.severity} · {finding.state}", "$text-muted"))
        self.set_class(not attempts, "empty")
        if len(attempts) != len(before):
            self._rows.show(attempts, lambda attempt: attempt is attempts[-1])
            self._read_attempt()
            self.set_focus(self._diff.view)
        elif not attempts:
            self._output.update(block(self._when_empty(), "$text-muted"))
        self._rows.refresh()
        self.update_hints()
        if first and not attempts:
            self.action_run()

    def _when_empty(self) -> str:
        if not self._can_run:
            return "An autofix needs an open finding, and a version to work on."
        return (
            f"No attempt yet. {self.key_for('run')} runs a fix and its gate in a worktree of "
            "their own. Your files change only if you then apply it."
        )

    def _draw(self, attempt: Attempt, _width: int) -> Content:
        autofix = attempt.autofix
        mark, style = _PASSED if autofix.gate_passed else _FAILED
        return Content.assemble(
            line(f"{attempt.number}  {autofix.commit[:10]} on {attempt.version.label}  "),
            ("applied  " if was_applied(self._review, attempt) else "", "$text-primary"),
            ("" if self._review.trusts(attempt.event) else "signer not trusted  ", "$text-warning"),
            ("test changed  " if attempt.doubt else "", "$text-warning"),
            line(f"{mark} · {autofix.gate_summary}", style),
        )

    def _read_attempt(self) -> None:
        attempt = self._rows.current
        if attempt is None:
            return
        source = partial(running.read_fix, self.workspace, attempt)
        ignoring = self._diff.ignore_whitespace

        def arrived(found: tuple[Diff, str | None]) -> None:
            caption = f"{attempt.version.label} → {attempt.autofix.commit[:10]}"
            self._diff.show(source, found[0], caption=caption)
            self._show_gate(attempt, found[1])

        self.perform(
            lambda: (source(ignoring), running.gate_output(self.workspace, attempt)),
            arrived,
            latest="attempt",
        )

    def _show_gate(self, attempt: Attempt, output: str | None) -> None:
        autofix = attempt.autofix
        said = plain_output(output or "").rstrip()
        absent = "(withheld from this clone)" if output is None else "(no output)"
        command = block(f"$ {attempt.event.data['gate']}", "bold")
        self._output.update(
            stacked([command, block(said) if said else line(absent, "$text-muted")])
        )
        self._gate.border_title = "✓ Gate passed" if autofix.gate_passed else "✗ Gate failed"
        self._gate.border_subtitle = line(f"receipt {short_hash(autofix.receipt.anchor)}")
        # Test runners sum up at the end.
        self._gate.scroll_end(animate=False)
