"""Starting and stopping a review's agent or loop, which outlive the app."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from rereview.actions.agents.background import send_to_agent, start_loop, stop_background
from rereview.actions.agents.runs import activity_of
from rereview.actions.log.ledger import load
from rereview.screens.base.form import Form
from rereview.screens.base.page import Page
from rereview.screens.base.questions import Question
from rereview.widgets.base.fields import Choice
from rereview.widgets.base.safe import line
from rereview.workspace.config.settings import Settings, read_settings
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Activity
from rereview_core.loop.presets import PRESETS

_NOBODY, _CONFIGURED = "nobody", "as configured"


def send_or_stop(page: Page, workspace: Workspace, name: str, *, loop: bool) -> None:
    """Either way it asks first: one stray key must not set an agent to work."""

    def look() -> tuple[Activity | None, Settings]:
        settings = read_settings(workspace.repository, load(workspace, name).base)
        return activity_of(workspace, name, 0), settings

    def ask(found: tuple[Activity | None, Settings]) -> None:
        now, settings = found
        if now and now.alive and now.state != "waiting":
            page.app.push_screen(Question(f"Stop the work on {name}?", now.line, "stop"), stop)
        else:
            page.app.push_screen((LoopForm if loop else SendForm)(workspace, name, settings), told)

    def stop(yes: bool | None) -> None:
        if yes:
            stopping = partial(stop_background, workspace, name, page.closing)
            page.perform(stopping, lambda _: told(f"Stopped the work on {name}."))

    def told(said: str | None) -> None:
        if said:
            page.shell.tell(said)
            page.store_changed()

    page.perform(look, ask, holds_keys=True)


class _Starting(Form[str]):
    def __init__(self, heading: str, workspace: Workspace, name: str, settings: Settings) -> None:
        super().__init__(heading, workspace)
        self.review_name, self.settings = name, settings

    def choice(self, key: str, label: str, configured: str | None) -> Choice:
        """An agent that is not configured is never chosen beforehand."""
        first = _NOBODY if not configured else configured if configured in PRESETS else _CONFIGURED
        options = list(dict.fromkeys([first, *PRESETS]))
        return Choice(key, label, options, options[0])

    def command(self, values: Mapping[str, str], key: str) -> str | None:
        """None leaves it to the setting, so that a repository's own command needs consent."""
        chosen = values[key]
        return chosen if chosen in PRESETS and chosen != getattr(self.settings, key) else None

    def configured(self, *keys: str) -> ComposeResult:
        for key in keys:
            if (command := getattr(self.settings, key)) and command not in PRESETS:
                yield Static(line(f"{key} = {command}", "$text-muted"))

    def started(self, activity: Activity | None) -> str:
        now = activity.line if activity else "it has ended already"
        return f"{self.review_name}: {now}. The board shows how it goes."


class SendForm(_Starting):
    VERB = "send"

    def __init__(self, workspace: Workspace, name: str, settings: Settings) -> None:
        super().__init__(f"Send {name} to a coding agent", workspace, name, settings)

    def fields(self) -> ComposeResult:
        said = "It gets the handoff, edits the review's worktree, and goes on if you quit."
        yield Static(line(said), classes="said")
        yield self.choice("agent", "Agent", self.settings.agent)
        yield from self.configured("agent")

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        given = (self.workspace, self.review_name, self.command(values, "agent"))
        return lambda: self.started(send_to_agent(*given))


class LoopForm(_Starting):
    VERB = "start"

    def __init__(self, workspace: Workspace, name: str, settings: Settings) -> None:
        super().__init__(f"Start the loop on {name}", workspace, name, settings)

    def fields(self) -> ComposeResult:
        said = "One agent reviews and another fixes, pass after pass. It goes on if you quit."
        yield Static(line(said), classes="said")
        yield self.choice("reviewer", "Reviewer", self.settings.reviewer)
        yield self.choice("fix", "Fixer", self.settings.fix)
        yield from self.configured("reviewer", "fix")

    def work(self, values: Mapping[str, str]) -> Callable[[], str]:
        commands = (self.command(values, "reviewer"), self.command(values, "fix"))
        return lambda: self.started(start_loop(self.workspace, self.review_name, *commands))
