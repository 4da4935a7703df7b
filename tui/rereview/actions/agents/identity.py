"""The name that a coding agent acts under, and what rereview will not do for it."""

import os

from rereview.workspace.context import Workspace
from rereview.workspace.git.exposure import exposure
from rereview_core.agents.verbs import WORKER_VARIABLE
from rereview_core.errors import Refused
from rereview_core.names import same_person


def started_as() -> str | None:
    """The agent's name, if it was rereview that started it."""
    return os.environ.get(WORKER_VARIABLE) or None


def require_sandbox_holds(workspace: Workspace) -> None:
    """The server and the hooks run outside the agent's sandbox, and so does their git."""
    if way_out := exposure(workspace.repository):
        raise Refused(
            "sandbox", f"This would be a way out of an agent's sandbox. Tell the user: {way_out}."
        )


def as_agent(workspace: Workspace, name: str) -> Workspace:
    """Raises Refused if the agent would pass for the person at this machine."""
    workspace = workspace.acting_as(name)
    if same_person(workspace.actor, workspace.git.answer("config", "user.name") or ""):
        raise Refused(
            "no-identity",
            f"'{name}' is git's user, and an agent needs a name of its own. The user must start "
            "the server as `rereview mcp --worker NAME`.",
        )
    return workspace
