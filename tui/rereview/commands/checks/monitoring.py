"""Running an action that runs commands."""

import sys
from collections.abc import Callable
from typing import TypeVar

from rereview.actions.monitor import Monitor
from rereview.commands.base.reply import tell_progress
from rereview.workspace.system.interrupts import stopping_on_signals

_Result = TypeVar("_Result")


def monitored(action: Callable[[Monitor], _Result]) -> _Result:
    """With progress on a terminal. A signal ends the running command, and nothing is recorded."""
    with stopping_on_signals() as cancel:
        monitor = Monitor(cancel=cancel)
        return action(monitor._replace(progress=tell_progress) if sys.stderr.isatty() else monitor)
