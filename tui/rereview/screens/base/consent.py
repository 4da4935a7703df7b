"""Asking before a command runs that the user did not type."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rereview.actions.checks.consent import NotAccepted, accept_command
from rereview.screens.base.keyed import Keyed
from rereview.screens.base.questions import Question
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError

_Result = TypeVar("_Result")


def ask_to_run(
    screen: Keyed[Any], refusal: NotAccepted, then: Callable[[bool | None], None]
) -> None:
    said = f"It comes from {refusal.origin}, and runs with your rights.\n\n{refusal.command}"
    screen.app.push_screen(Question("Run this command?", said, "run"), then)


def perform_with_consent(
    screen: Keyed[Any],
    workspace: Workspace,
    work: Callable[[], _Result],
    then: Callable[[_Result], object],
    failed: Callable[[RereviewError], object] | None = None,
) -> None:
    """As `Keyed.perform`, but a foreign command is shown, and after a yes `work` runs again."""

    def answered(refusal: NotAccepted, yes: bool | None) -> None:
        def again() -> _Result:
            accept_command(workspace, refusal.command)
            return work()

        if yes:
            screen.perform(again, then, ask)
        else:
            (failed or screen.refused)(refusal)

    def ask(error: RereviewError) -> None:
        if not isinstance(error, NotAccepted):
            (failed or screen.refused)(error)
            return
        ask_to_run(screen, error, partial(answered, error))

    screen.perform(work, then, ask)
