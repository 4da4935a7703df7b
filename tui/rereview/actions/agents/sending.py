"""Running the user's coding agent on a review's handoff."""

import math
import threading
from typing import NamedTuple

from rereview.actions.agents.runs import RunNote, StopSignal
from rereview.actions.handoff.prompting import prepare_handoff
from rereview.actions.log.ledger import load
from rereview.actions.loop.agents import Call, Said, ask, chosen_commands, environment_for
from rereview.actions.loop.progress import loop_is_running, loop_progress
from rereview.actions.versions.taking import workspace_of
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview_core.agents.activity import Run
from rereview_core.errors import BadInput, Cancelled, Refused
from rereview_core.handoff.prompt import Request
from rereview_core.log.rules import check_not_ended
from rereview_core.loop.presets import PRESETS, Agent, agent_for
from rereview_core.names import parse_person
from rereview_core.review.state import Review
from rereview_core.text import listed


class Sending(NamedTuple):
    """Who is to get the handoff, and in which worktree."""

    review: Review
    agent: Agent
    home: Workspace


def plan_sending(
    workspace: Workspace, name: str, command: str | None = None, worker: str | None = None
) -> Sending:
    """`command` is a preset's name or a shell line; without it, the `agent` setting is."""
    review = load(workspace, name)
    check_not_ended(review)
    settings = read_settings(workspace.repository, review.base)
    commands = chosen_commands(workspace, settings, "agent", [command])
    if not commands:
        raise BadInput(
            "no-agent",
            f'No coding agent is set. Put `agent = "claude"` into '
            f"{workspace.repository.store_folder / 'config.toml'}. It may be "
            f"{listed([*PRESETS, 'a shell command that reads the prompt'], 'or')}.",
        )
    named = None if worker is None else parse_person(worker, "worker")
    agent = agent_for(commands[0], "worker", named)
    home = workspace_of(workspace, review)
    if home is None:
        raise Refused(
            "not-checked-out",
            f"No worktree has {review.branch or 'the work'} checked out, so the agent has nowhere "
            "to work. Switch to it, or make one with `git worktree add`.",
        )
    if loop_progress(workspace, review):
        raise loop_is_running(review)
    require_no_agent(workspace, review)
    return Sending(review, agent, home)


def require_no_agent(workspace: Workspace, review: Review) -> None:
    """Two agents in one worktree would undo each other's edits."""
    if (run := RunNote(workspace, review.name, "wait").read()) and run.going:
        raise Refused(
            "agent-waiting",
            f"{run.who} is waiting on {review.name}, and gets your verdict and replies by itself.",
        )
    if RunNote(workspace, review.name, "agent").going:
        raise _is_running(review)


def run_agent(sending: Sending, cancel: threading.Event | None = None) -> Run:
    """Run the agent to its end. The handoff is recorded once the agent has read all of it."""
    review, agent, home = sending
    note = RunNote(home, review.name, "agent")
    # Each run may be a new session, which knows nothing of the last.
    request = Request(agent.name, with_brief=True, may_wait=True)
    delivery = prepare_handoff(home, review.name, request)
    read = threading.Event()

    def on_read() -> None:
        delivery.record()
        read.set()

    with note.held(agent.name) as alone:
        if not alone:
            raise _is_running(review)
        env = environment_for(review, review.latest_version)
        # It may wait for a person, so it has no time limit.
        call = Call(agent, delivery.prompt.text, math.inf, env, StopSignal(note, cancel), on_read)
        try:
            said = ask(call, home.root, enveloped=agent.is_preset)
        except Cancelled:
            note.end("was stopped")
        else:
            trouble = _trouble(said, review, load(home, review.name), read=read.is_set())
            note.end(trouble, said.last_words, said.outcome.exit_code)
    run = note.read()
    assert run is not None
    return run


def _trouble(said: Said, before: Review, after: Review, *, read: bool) -> str:
    if not read:
        return f"{said.failure or 'exited 0'} without reading the handoff"
    if said.failure:
        return said.failure
    spoke = any(reply.by_worker for reply in after.replies[len(before.replies) :])
    if spoke or len(after.versions) > len(before.versions):
        return ""
    return "exited 0 without submitting or replying"


def _is_running(review: Review) -> Refused:
    return Refused(
        "agent-running",
        f"An agent is running on {review.name} already. Wait for it, or end it with "
        f"`rereview agent send {review.name} --stop`.",
    )
