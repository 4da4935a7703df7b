"""The first screen where there is no review, and starting one of the present changes."""

from collections.abc import Callable, Mapping
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from rereview.actions.desk.drafting import Drafts
from rereview.actions.review.listing import change_mark
from rereview.actions.review.starting import Proposal, propose_review
from rereview.actions.review.submitting import start_on_present_changes
from rereview.screens.base.form import Form
from rereview.screens.base.page import Page
from rereview.widgets.base.bindings import binding
from rereview.widgets.base.fields import Choice, Edited, LongText, ShortText
from rereview.widgets.base.key_bar import KeyBar
from rereview.widgets.base.safe import line, stacked
from rereview.workspace.context import Workspace
from rereview_core.review.checklist import checklist
from rereview_core.text import counted, listed

_REQUIRED, _TEXT_ONLY = "each item is a requirement", "leave it as text"


def offer_to_start(page: Page, workspace: Workspace, then: Callable[[str], None]) -> None:
    """Open the form; `then` gets the new review's name."""

    def ask(proposal: Proposal) -> None:
        page.app.push_screen(StartForm(workspace, proposal), lambda n: then(n) if n else None)

    page.perform(partial(propose_review, workspace), ask, holds_keys=True)


class StartForm(Form[str]):
    VERB = "start"

    def __init__(self, workspace: Workspace, proposal: Proposal, next_step: str = "") -> None:
        drafts = Drafts(workspace, f"new {proposal.name}")
        heading = next_step and f"Start the review, then {next_step}"
        heading = heading or "Review the present changes"
        super().__init__(heading, workspace, (drafts, "start"))
        self._proposal = proposal
        self._checklist = Choice("checklist", "Checklist", (_REQUIRED, _TEXT_ONLY), _REQUIRED)

    def fields(self) -> ComposeResult:
        proposal = self._proposal
        amounts = ((proposal.commits, "commit"), (proposal.uncommitted, "uncommitted file"))
        changes = listed(counted(count, noun) for count, noun in amounts if count)
        said = (
            f"Found {changes}."
            if changes
            else "Nothing has changed yet; a worker can start from the brief."
        )
        yield Static(line(said, "$text-muted"), classes="said")
        yield ShortText("name", "Name", proposal.name)
        yield ShortText("base", "Base", proposal.base, "the last pushed commit, or HEAD")
        yield LongText("brief", "Brief", proposal.brief, "what was asked for")
        self._checklist.display = bool(checklist(self.drafted().get("brief", proposal.brief)))
        yield self._checklist
        yield ShortText("worker", "Worker", hint="who did the work, if not you (optional)")

    @on(Edited)
    def _offer_checklist(self) -> None:
        self._checklist.display = bool(checklist(self.values()["brief"]))

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        name, base, worker = (values[key].strip() for key in ("name", "base", "worker"))
        given = (name, values["brief"], base or None, worker or None)
        required = values["checklist"] == _REQUIRED and bool(checklist(values["brief"]))
        start = partial(start_on_present_changes, require_checklist=required)
        return lambda: start(self.workspace, *given).name


class WelcomeScreen(Page):
    """With no workspace, there is no repository, and only the demo is on offer."""

    SCOPES = ("welcome", *Page.SCOPES)
    DEFAULT_CSS = """
    WelcomeScreen { align: center middle; }
    WelcomeScreen > Static { width: 68; max-width: 100%; padding: 1 3; border: round $primary; }
    WelcomeScreen > KeyBar { dock: bottom; }
    """

    def __init__(self, workspace: Workspace | None) -> None:
        super().__init__()
        self.workspace = workspace

    def compose(self) -> ComposeResult:
        promise = (
            "Nothing a reviewer said gets lost, and nothing is closed without a name and evidence."
        )
        state = (
            "This repository has no review yet."
            if self.workspace
            else "This folder is not in a git repository."
        )
        offers = [
            Content.assemble((f"{self.key_for(key.action):<7}", "bold $text-primary"), key.help)
            for key in self.offered_keys()
            if key.action in ("new", "demo")
        ]
        parts = [
            line("rereview", "bold"),
            line(promise),
            line(state, "$text-muted"),
            stacked(offers),
        ]
        yield from (Static(stacked(parts, gap=1)), KeyBar())

    def on_mount(self) -> None:
        if self.workspace:
            self.follow_store(self.workspace, change_mark(self.workspace))

    def store_changed(self) -> None:
        """Another terminal has started a review."""
        if self.workspace and self.is_active:
            self.switch_to("board", self.workspace)

    @binding("enter,n", "Review the present changes", "review", when="workspace")
    def action_new(self) -> None:
        if workspace := self.workspace:
            offer_to_start(self, workspace, partial(self.switch_to, "desk", workspace))
        else:
            self.action_demo()

    @binding("d", "Play a demo in a scratch repository", "demo")
    def action_demo(self) -> None:
        self.open("demo")
