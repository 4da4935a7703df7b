"""Starting an agent or a loop that outlives the app, and stopping it."""

import threading
import time
from collections.abc import Sequence

from rereview.actions.agents.runs import RunNote, activity_of
from rereview.actions.agents.sending import plan_sending, require_no_agent
from rereview.actions.log.ledger import load
from rereview.actions.loop.plan import LoopOptions, plan_loop
from rereview.actions.loop.progress import loop_is_running, loop_progress, take_over
from rereview.workspace.context import Workspace
from rereview.workspace.system.detached import start_detached
from rereview_core.agents.activity import Activity
from rereview_core.errors import NotFound, Unavailable
from rereview_core.text import decode_source


def send_to_agent(
    workspace: Workspace, name: str, command: str | None = None, worker: str | None = None
) -> Activity | None:
    """Returns once the agent has started. The arguments are those of `plan_sending`."""
    review, agent, _ = plan_sending(workspace, name, command, worker)
    chosen = [] if command is None else [f"--agent={command}"]
    words = ["agent", "send", f"--worker={agent.name}", *chosen]
    return _start(RunNote(workspace, review.name, "agent"), words)


def start_loop(
    workspace: Workspace, name: str, reviewer: str | None = None, fix: str | None = None
) -> Activity | None:
    """What is not given comes from the settings. Raises NotAccepted as `plan_loop` does."""
    review = load(workspace, name)
    plan_loop(workspace, review, LoopOptions(reviewer, fix))
    if loop_progress(workspace, review):
        raise loop_is_running(review)
    require_no_agent(workspace, review)
    given = {"reviewer": reviewer, "fix": fix}
    words = [f"--{flag}={line}" for flag, line in given.items() if line is not None]
    return _start(RunNote(workspace, review.name, "loop"), ["loop", *words])


def stop_background(workspace: Workspace, name: str, cancel: threading.Event | None = None) -> None:
    """End the review's loop, or the agent that it was sent to, and wait until it is gone."""
    review = load(workspace, name)
    note = RunNote(workspace, review.name, "agent")
    if loop_progress(workspace, review):
        take_over(workspace, review, cancel)
    elif not note.going:
        raise NotFound("no-agent", f"rereview is running no agent or loop on {review.name}.")
    elif not note.stop(cancel):
        raise Unavailable(
            "agent-running", f"The agent on {review.name} was asked to stop, and has not yet."
        )


def _start(note: RunNote, words: Sequence[str]) -> Activity | None:
    workspace, log = note.workspace, note.path("log")
    named = [f"--as={workspace.actor}"] if workspace.actor_was_named else []
    note.forget()
    process = start_detached([*words, *named, note.name], workspace.root, log)
    while process.poll() is None and note.read() is None:
        time.sleep(0.02)
    if note.read() is None:
        said = decode_source(log.read_bytes()).strip().removeprefix("error: ")
        raise Unavailable("not-started", f"The {note.kind} did not start. {said}")
    return activity_of(workspace, note.name, 0)
