"""No command from a file, an import or another clone runs before the user has accepted it."""

import shlex
from collections.abc import Sequence

from rereview.workspace.config.settings import (
    SHARED_CONFIG,
    Settings,
    add_to_setting,
    read_settings,
)
from rereview.workspace.context import Workspace
from rereview_core.checks.commands import commands_of, proofs_of
from rereview_core.checks.proof_patterns import check_pattern, matches
from rereview_core.errors import Refused
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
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


def accept_pattern(workspace: Workspace, pattern: str) -> None:
    """It goes into the user's own `proof_patterns`, where it can be seen and taken out again."""
    check_pattern(pattern)
    add_to_setting(workspace.repository, "proof_patterns", pattern)


def is_accepted(workspace: Workspace, command: str) -> bool:
    return workspace.local_data("accepted").get(command).get("command") == command


def require_accepted(workspace: Workspace, command: str, origin: str) -> None:
    if not is_accepted(workspace, command):
        raise NotAccepted(command, origin)


def unaccepted_setup(workspace: Workspace, settings: Settings) -> NotAccepted | None:
    setup = settings.setup if "setup" in settings.shared else ""
    if not setup or is_accepted(workspace, setup):
        return None
    return NotAccepted(setup, f"`setup` in {SHARED_CONFIG}")


def require_setup_accepted(workspace: Workspace, settings: Settings) -> None:
    if refusal := unaccepted_setup(workspace, settings):
        raise refusal


def may_run(
    workspace: Workspace, settings: Settings, review: Review, finding: Finding, command: str
) -> bool:
    """It is accepted itself, or is a worker's proof that one of the user's patterns covers."""
    is_proof = command in proofs_of(review, finding, review.version())
    patterns = settings.proof_patterns if is_proof else ()
    return is_accepted(workspace, command) or any(matches(one, command) for one in patterns)


def unaccepted(
    workspace: Workspace, review: Review, version: Version, labels: Sequence[str] = ()
) -> list[NotAccepted]:
    """What a check of this version would not run, each command once."""
    settings = read_settings(workspace.repository, version.work.base)
    findings = [*map(review.finding, labels)] or review.findings.values()
    asked = [(finding, commands_of(review, finding, version)) for finding in findings]
    found: dict[str, NotAccepted] = {}
    if any(commands for _, commands in asked) and (setup := unaccepted_setup(workspace, settings)):
        found[setup.command] = setup
    for finding, commands in asked:
        for command, source in commands.items():
            if not may_run(workspace, settings, review, finding, command):
                found.setdefault(command, NotAccepted(command, f"{finding.label}'s {source}"))
    return list(found.values())
