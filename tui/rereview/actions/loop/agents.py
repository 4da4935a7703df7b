"""Running a reviewer or a fixer, and choosing its command."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rereview.actions.checks.consent import require_accepted
from rereview.workspace.config.settings import SHARED_CONFIG, Settings
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import MIB
from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.errors import BadInput
from rereview_core.loop.envelopes import unwrap
from rereview_core.loop.presets import Agent
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import decode_document, decode_source, encode_source

MAX_REPLY_BYTES = 16 * MIB
_MAX_QUOTED_CHARS = 2_000


class Call(NamedTuple):
    agent: Agent
    prompt: str
    seconds: float
    env: Mapping[str, str]
    cancel: threading.Event | None = None


class Said(NamedTuple):
    """What an agent printed. `text` is out of its envelope; `failure` follows the agent's name."""

    outcome: Outcome
    text: str
    failure: str

    @property
    def last_words(self) -> str:
        streams = (self.text.strip(), decode_source(self.outcome.errors).strip())
        return "\n".join(excerpt(text, _MAX_QUOTED_CHARS) for text in streams if text)

    def complaint(self, who: str, advice: str) -> str:
        return f"{who} {self.failure}. {advice}\n{self.last_words}".strip()


def ask(call: Call, folder: Path, *, enveloped: bool) -> Said:
    outcome = run_shell(
        call.agent.line,
        folder,
        call.seconds,
        stdin=encode_source(call.prompt),
        # If it runs rereview itself, it does so under its own name, and so under its own limits.
        env={**call.env, "REREVIEW_ACTOR": call.agent.name},
        split_errors=True,
        limit=MAX_REPLY_BYTES,
        cancel=call.cancel,
    )
    text, reported = _decoded(outcome.output), ""
    if enveloped:
        text, reported = unwrap(text)
    failures = [] if outcome.passed else [ending_of(outcome, call.seconds)]
    if reported and outcome.exit_code is not None:
        failures.append(f"reported a failure ({excerpt(reported, _MAX_QUOTED_CHARS)})")
    return Said(outcome, text, " and ".join(failures))


def ending_of(outcome: Outcome, seconds: float) -> str:
    code = outcome.exit_code
    if code is None:
        return f"timed out after {seconds:g} s"
    return f"was ended by signal {-code}" if code < 0 else f"exited {code}"


def environment_for(review: Review, version: Version) -> dict[str, str]:
    work = version.work
    return {"REREVIEW_ID": review.name, "REREVIEW_BASE": work.base, "REREVIEW_HEAD": work.head}


def chosen_commands(
    workspace: Workspace, settings: Settings, key: str, typed: Sequence[str | None]
) -> list[str]:
    """What the user typed, or else the setting `key`, which may need accepting."""
    if given := [command for command in typed if command is not None]:
        if not all(command.strip() for command in given):
            raise BadInput("usage", f"An empty command was given for `{key}`. Give a shell line.")
        return given
    value = getattr(settings, key)
    commands = [line for line in ([value] if isinstance(value, str) else value) if line.strip()]
    for command in commands if key in settings.shared else ():
        require_accepted(workspace, command, f"`{key}` in {SHARED_CONFIG}")
    return commands


def _decoded(output: bytes) -> str:
    try:
        return decode_document(output, "The reply")
    except BadInput:
        return output.decode("utf-8", "replace")  # One stray byte in a log line spoils no reply.
