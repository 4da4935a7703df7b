"""The handoff view: exactly what the worker gets."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.handoff.prompting import hand_off, preview_handoff
from rereview.actions.log.ledger import load
from rereview.screens.base.form import Form
from rereview.screens.base.page import Page
from rereview.widgets.base.bars import NoticeBar, TitleBar
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import ShortText
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.reading import Reading
from rereview.widgets.base.safe import line, prose
from rereview.workspace.context import Workspace
from rereview.workspace.system.desktop import copy_with_programs
from rereview.workspace.system.files import write_atomically
from rereview_core.errors import Refused, RereviewError
from rereview_core.handoff.delivery import handoff_command
from rereview_core.handoff.owed import present_worker
from rereview_core.handoff.prompt import Prompt, Request
from rereview_core.names import SOME_WORKER, parse_person
from rereview_core.review.state import Review
from rereview_core.text import counted


class HandoffScreen(Page):
    SCOPES = ("handoff", *Page.SCOPES)
    DEFAULT_CSS = """
    HandoffScreen > Reading {
        height: 1fr; padding: 0 1; border: round $primary; border-title-color: $foreground;
    }
    HandoffScreen > Reading.-warned { border: heavy $error; }
    HandoffScreen > Reading > Static { max-width: 120; }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace: Workspace = workspace
        self._review_name = name
        self._request = Request("", may_wait=True)
        self._shown: tuple[Review, Prompt] | None = None
        self._handed = False
        # The text that only the terminal was asked to copy, which it may have ignored.
        self._offered = ""
        self._title, self._notices, self._text = TitleBar(), NoticeBar(), Static()
        self._page = Reading(self._text)

    def compose(self) -> ComposeResult:
        yield from (self._title, self._page, self._notices, KeyBar())

    def on_mount(self) -> None:
        self._preview()
        self.follow_store(self.workspace)

    def store_changed(self) -> None:
        # What was handed over stays on show; it is the record of what the worker has.
        if not self._handed:
            self._preview()

    @binding("y", "Copy the prompt, and record it as handed over", "copy")
    def action_copy(self) -> None:
        def copy(shown: tuple[Review, Prompt]) -> tuple[Review, Prompt] | None:
            text = shown[1].text
            sure = self.app.is_headless or copy_with_programs(text) or text == self._offered
            return self._hand_over(shown) if sure or self._handed else None

        def copied(text: str, handed: tuple[Review, Prompt] | None) -> None:
            self.app.copy_to_clipboard(text)
            size, again = counted(len(text), "character"), self.key_for("copy")
            if handed:
                self._take(handed, True)
                self.shell.tell(
                    f"{'Sent the terminal' if text == self._offered else 'Copied'} {size}."
                )
                return
            self._offered = text
            unsure = (
                f"Asked the terminal to copy {size}, which some ignore. If it pastes, press "
                f"{again} again to record it as handed over. "
                f"If not, {self.key_for('save')} saves it."
            )
            self._notices.show([unsure])

        if self._shown:
            self.perform(partial(copy, self._shown), partial(copied, self._shown[1].text))

    @binding("s", "Save the prompt to a file, and record it as handed over", "save")
    def action_save(self) -> None:
        def save(path: Path) -> tuple[Review, Prompt]:
            # Not what it was when the form opened: the page follows the store beneath it.
            shown = self._shown
            assert shown is not None
            # First, so that a prompt that could not be saved is not recorded as handed over.
            write_atomically(path, shown[1].text.encode())
            handed = self._hand_over(shown)
            self.call_later(self.shell.tell, f"Saved as {os.path.relpath(path)}.")
            return handed

        def saved(handed: tuple[Review, Prompt] | None) -> None:
            if handed:
                self._take(handed, True)

        if self._shown:
            folder = self.workspace.repository.store_folder / "handoffs"
            proposed = folder / f"{self._review_name.replace('/', '-')}.md"
            self.app.push_screen(_SaveForm(self.workspace, proposed, save), saved)

    @binding("w", "Name the worker", "worker")
    def action_worker(self) -> None:
        def named(worker: str | None) -> None:
            if worker:
                self._preview(self._request._replace(worker=worker))

        self.app.push_screen(_WorkerForm(self.workspace, self._request.worker), named)

    @binding("b", "Add the whole brief, for a worker that starts afresh", "brief")
    def action_toggle_brief(self) -> None:
        self._preview(self._request._replace(with_brief=not self._request.with_brief))

    def refused(self, error: RereviewError) -> None:
        super().refused(error)
        if error.code == "overtaken":
            self._preview()

    def _preview(self, request: Request | None = None) -> None:
        asked = self._request = request or self._request

        def build() -> tuple[Review, Prompt]:
            review = load(self.workspace, self._review_name)
            worker = asked.worker or present_worker(review) or SOME_WORKER
            return review, preview_handoff(self.workspace, review, asked._replace(worker=worker))

        self._handed = False
        self.perform(
            build, lambda shown: self._handed or self._take(shown, False), latest="preview"
        )

    def _hand_over(self, shown: tuple[Review, Prompt]) -> tuple[Review, Prompt]:
        if self._handed:
            return shown
        return hand_off(self.workspace, self._review_name, self._request, shown[1].text)

    def _take(self, shown: tuple[Review, Prompt], handed: bool) -> Prompt:
        review, prompt = self._shown = shown
        self._handed, self._request = handed, self._request._replace(worker=prompt.worker)
        has_it = handed or _has_it_all(review, prompt)
        state = (
            ("✓ handed over" if handed else "✓ delivered: nothing is owed", "bold $text-success")
            if has_it
            else ("not handed over yet", "$text-warning")
        )
        heading = line(f"{review.name} → {prompt.worker}", "bold")
        size = line(counted(len(prompt.text), "character"), "$text-muted")
        self._title.show(Content.assemble(heading, "  ", state), size)
        who = "the worker" if prompt.worker == SOME_WORKER else prompt.worker
        self._page.border_title = line(f"Exactly what {who} gets")
        self._page.set_class(bool(prompt.warnings), "-warned")
        self._text.update(prose(prompt.text))
        ways = (
            f"{self.key_for('copy')} copies it and {self.key_for('save')} saves it, "
            f"or the worker runs: {handoff_command(review, prompt.worker)}"
        )
        self._notices.show([] if has_it else [ways])
        return prompt


def _has_it_all(review: Review, prompt: Prompt) -> bool:
    """The worker may have fetched it by itself, as with `wait`."""
    last = review.last_handoff(prompt.worker)
    if last is None or last.left_out or prompt.said or prompt.warnings:
        return False
    asked = [review.brief.id, *(finding.id for finding in review.requirements)]
    return all(review.knew(last, event_id) for event_id in asked)


class _WorkerForm(Form[str]):
    def __init__(self, workspace: Workspace, worker: str) -> None:
        super().__init__("Who gets the work?", workspace)
        self._worker = worker

    def fields(self) -> ComposeResult:
        yield ShortText("worker", "Worker", hint=self._worker)

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        return partial(parse_person, values["worker"] or self._worker, "worker")


class _SaveForm(Form[tuple[Review, Prompt]]):
    def __init__(
        self, workspace: Workspace, proposed: Path, save: Callable[[Path], tuple[Review, Prompt]]
    ) -> None:
        super().__init__("Save the prompt", workspace)
        self._proposed = proposed
        self._save = save

    def fields(self) -> ComposeResult:
        yield ShortText("path", "File", os.path.relpath(self._proposed))

    def work(self, values: Mapping[str, str]) -> Callable[[], tuple[Review, Prompt]]:
        path = Path(os.path.abspath(os.path.expanduser(values["path"].strip())))
        if path.exists() and path != self._proposed:
            raise Refused("file-exists", f"{path} exists already. Choose another name.")
        return partial(self._save, path)
