"""Running an action that runs commands."""

import sys
from collections.abc import Callable
from typing import TypeVar

from rereview.actions.checks.consent import NotAccepted, accept_command
from rereview.actions.monitor import Monitor
from rereview.commands.base.reply import agrees, tell_progress
from rereview.workspace.context import Workspace
from rereview.workspace.system.interrupts import stopping_on_signals

_Result = TypeVar("_Result")


def monitored(action: Callable[[Monitor], _Result]) -> _Result:
    """With progress on a terminal. A signal ends the running command, and nothing is recorded."""
    with stopping_on_signals() as cancel:
        monitor = Monitor(cancel=cancel)
        return action(monitor._replace(progress=tell_progress) if sys.stderr.isatty() else monitor)


def with_consent(workspace: Workspace, action: Callable[[], _Result]) -> _Result:
    """On a terminal, show each command that is not accepted yet, and go on after a yes."""
    while True:
        try:
            return action()
        except NotAccepted as refusal:
            if not agrees(f"From {refusal.origin}:\n\n    {refusal.command}\n\nRun it?"):
                raise
            accept_command(workspace, refusal.command)
