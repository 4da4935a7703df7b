"""No command from a file, an import or another clone runs before the user has accepted it."""

import shlex

from rereview.workspace.context import Workspace
from rereview_core.errors import Refused
from rereview_core.text import visible


class NotAccepted(Refused):
    """A face may show `command`, call `accept_command` on a yes, and try again."""

    def __init__(self, command: str, origin: str) -> None:
        super().__init__(
            "command-not-accepted",
            f"This command comes from {origin}, and you have not accepted it. Read it, and if it "
            f"is safe, run: rereview accept {shlex.quote(visible(command))}",
        )
        self.command = command
        self.origin = origin


def accept_command(workspace: Workspace, command: str) -> None:
    if command and not is_accepted(workspace, command):
        workspace.local_data("accepted").put(command, {"command": command})


def is_accepted(workspace: Workspace, command: str) -> bool:
    return workspace.local_data("accepted").get(command).get("command") == command


def require_accepted(workspace: Workspace, command: str, origin: str) -> None:
    if not is_accepted(workspace, command):
        raise NotAccepted(command, origin)
