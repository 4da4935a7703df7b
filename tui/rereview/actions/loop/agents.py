"""Running a reviewer or a fixer, and choosing its command."""

import os
import shutil
import sysconfig
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rereview.actions.checks.consent import require_accepted
from rereview.workspace.config.settings import SHARED_CONFIG, Settings
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import MIB
from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.agents.verbs import NO_WAIT_VARIABLE, WORKER_VARIABLE
from rereview_core.errors import BadInput
from rereview_core.loop.envelopes import denied_calls, journal_in, unwrap
from rereview_core.loop.presets import Agent
from rereview_core.review.evidence import excerpt
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import counted, decode_document, decode_source, encode_source

MAX_REPLY_BYTES = 16 * MIB
_MAX_QUOTED_CHARS = 2_000
_GEMINI_UNTRUSTED = 55


class Call(NamedTuple):
    agent: Agent
    prompt: str
    seconds: float
    env: Mapping[str, str]
    cancel: threading.Event | None = None
    # Called once the agent has read the whole prompt.
    on_read: Callable[[], None] | None = None


class Said(NamedTuple):
    """What an agent printed. `text` is out of its envelope; `failure` follows the agent's name."""

    outcome: Outcome
    text: str
    failure: str
    denied: Sequence[str] = ()
    # Its own account of its steps, as JSON Lines, if it gives one.
    journal: str = ""

    @property
    def denial(self) -> str:
        """Follows the agent's name."""
        calls = excerpt(", ".join(self.denied), _MAX_QUOTED_CHARS)
        return f"was denied {counted(len(self.denied), 'tool call')}: {calls}" if calls else ""

    @property
    def last_words(self) -> str:
        streams = (self.text.strip(), decode_source(self.outcome.errors).strip())
        quoted = [excerpt(text, _MAX_QUOTED_CHARS) for text in streams if text]
        return "\n".join([*quoted, f"It {self.denial}"] if self.denied else quoted)

    def complaint(self, who: str, advice: str) -> str:
        return f"{who} {self.failure}. {advice}\n{self.last_words}".strip()


def ask(call: Call, folder: Path, *, enveloped: bool) -> Said:
    outcome = run_shell(
        call.agent.line,
        folder,
        call.seconds,
        stdin=encode_source(call.agent.worded(call.prompt)),
        env={**call.env, **_identity(call.agent)},
        split_errors=True,
        limit=MAX_REPLY_BYTES,
        cancel=call.cancel,
        on_read=call.on_read,
    )
    printed = _decoded(outcome.output)
    text, reported = unwrap(printed) if enveloped else (printed, "")
    failures = [] if outcome.passed else [ending_of(outcome, call.seconds)]
    if reported and outcome.exit_code is not None:
        failures.append(f"reported a failure ({excerpt(reported, _MAX_QUOTED_CHARS)})")
    if call.agent.preset == "gemini" and outcome.exit_code == _GEMINI_UNTRUSTED:
        failures.append(f"does not trust {folder} (start `gemini` there once, and trust it)")
    said = Said(outcome, text, " and ".join(failures))
    if not enveloped:
        return said
    journal = "" if outcome.cut else journal_in(printed)
    return said._replace(denied=denied_calls(printed), journal=journal)


def _identity(agent: Agent) -> dict[str, str]:
    """If it runs rereview itself, it does so under its own name, and so under its own limits."""
    env = {"REREVIEW_ACTOR": agent.name, WORKER_VARIABLE: agent.name}
    if agent.role != "worker":
        env[NO_WAIT_VARIABLE] = "1"
    if not shutil.which("rereview"):
        env["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    return env


def ending_of(outcome: Outcome, seconds: float) -> str:
    code = outcome.exit_code
    if code is None:
        return f"timed out after {seconds:g} s"
    return f"was ended by signal {-code}" if code < 0 else f"exited {code}"


def environment_for(review: Review, version: Version | None) -> dict[str, str]:
    if version is None:
        return {"REREVIEW_ID": review.name, "REREVIEW_BASE": review.base}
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
