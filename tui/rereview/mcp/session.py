"""What the tools of one connection share: who acts, for how long, and what they answer with."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from rereview.actions.agents.identity import as_agent, require_sandbox_holds
from rereview.actions.conversation.branch import this_branch
from rereview.actions.conversation.handing_in import HandedIn
from rereview.actions.handoff.warnings import warnings_for
from rereview.results.reply import about, reply_json
from rereview.workspace.context import Workspace
from rereview_core.agents.products import PRODUCTS
from rereview_core.canonical import Json
from rereview_core.review.state import Review

# Claude Code, Codex and Gemini give a call at least 300 s. Other clients often give it 60.
PATIENT_CLIENTS = ("claude", "codex", "gemini")
LONG_WAIT_SECONDS, SHORT_WAIT_SECONDS = 240, 50


class Session:
    def __init__(self, workspace: Workspace, name: str | None, role: str) -> None:
        # Found once, or the agent could make a repository here with settings of its own.
        self._workspace = workspace
        self.name, self.role = name, role
        # A submit whose checks take longer than a call may. The next call goes on waiting for it.
        self.handing_in: Future[HandedIn] | None = None
        self.background = ThreadPoolExecutor(1)
        self.closing = threading.Event()

    def begin(self, client: str, cancel: threading.Event) -> "Call":
        product = next((name for name in PRODUCTS if name in client.lower()), "agent")
        name = self.name or (product if self.role == "worker" else f"{product}-{self.role}")
        seconds = LONG_WAIT_SECONDS if product in PATIENT_CLIENTS else SHORT_WAIT_SECONDS
        require_sandbox_holds(self._workspace)
        return Call(self, as_agent(self._workspace, name), time.monotonic() + seconds, cancel)

    def close(self) -> None:
        self.closing.set()
        self.background.shutdown()


class Answer(NamedTuple):
    """`text` is for the model, and `data` is the JSON of the command that does the same."""

    text: str
    data: Json
    # Called once the answer has been written to the client, and never otherwise.
    on_sent: Callable[[], object] | None = None


class Call(NamedTuple):
    session: Session
    workspace: Workspace
    # On the monotonic clock.
    deadline: float
    cancel: threading.Event

    def review_name(self, given: str, *, to_wait: bool = False) -> str:
        return given or this_branch(self.workspace, to_wait=to_wait)

    def answer(self, review: Review, text: str, data: Json, notices: Sequence[str] = ()) -> Answer:
        """With whatever is falling through for the review."""
        warnings = warnings_for(self.workspace, review)
        notices = [*self.workspace.notices.take(), *notices]
        said = "\n".join([*map(str, warnings), *notices, text])
        return Answer(said, reply_json(about(review, data), warnings, notices))


class Tool(BaseModel):
    """A tool's arguments. Its docstring is what the model reads about it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str = Field("", description="The review. Leave it out for this branch's.")

    def run(self, call: Call) -> Answer:
        raise NotImplementedError
