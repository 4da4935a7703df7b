"""A worker's wait for the reviewer's word."""

import os
import threading
import time
from typing import NamedTuple

from rereview.actions.agents.identity import started_as
from rereview.actions.agents.runs import waiting
from rereview.actions.conversation.calling import call_reviewer
from rereview.actions.handoff.prompting import Delivery, Measure, prepare_handoff
from rereview.actions.log.ledger import load
from rereview.actions.monitor import Monitor
from rereview.actions.review.listing import change_mark
from rereview.actions.versions.taking import workspace_of
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.conversation.outcomes import Outcome, outcome_for, reason_to_call
from rereview_core.errors import BadInput, Cancelled
from rereview_core.handoff.budget import AGENT_CHARS
from rereview_core.handoff.delivery import resume_command, wait_command
from rereview_core.handoff.owed import present_worker, replaced_by
from rereview_core.handoff.prompt import Request
from rereview_core.lanes import SETTLED_LANES
from rereview_core.names import SOME_WORKER, parse_person
from rereview_core.review.state import Review

_POLL_SECONDS = 0.05


class Waited(NamedTuple):
    outcome: Outcome
    review: Review
    worker: str
    # What the worker is to read.
    text: str
    # None after a time-out, and for a worker that was replaced.
    delivery: Delivery | None = None

    def record(self) -> None:
        """Call it once the last byte of `text` has been written to the worker."""
        if self.delivery:
            self.delivery.record()


def wait(
    workspace: Workspace,
    name: str,
    worker: str | None = None,
    seconds: float | None = None,
    max_chars: int = AGENT_CHARS,
    monitor: Monitor | None = None,
    measure: Measure = len,
) -> Waited:
    """Call the reviewer if it is their turn, and block until the worker has something to hear.

    Nothing is recorded, so a wait that is killed loses nothing. The monitor is told how the
    reviewer was called; its `cancel` raises Cancelled.
    """
    check_patience(seconds)
    progress, cancel = monitor or Monitor()
    cancel = cancel or threading.Event()
    deadline = None if seconds is None else time.monotonic() + seconds
    mark, review = change_mark(workspace), load(workspace, name)
    worker = waiting_worker(workspace, review, worker)
    if not workspace.actor_was_named:
        workspace = workspace.acting_as(worker)
    request = Request(worker, max_chars, may_wait=True, continuing=True)
    if os.environ.get("REREVIEW_NO_WAIT"):
        said = "A loop reviews your work once you have ended. End your turn now.\n"
        return Waited("timeout", review, worker, said)
    if outcome_for(review, worker) is None and not replaced_by(review, worker):
        called = call_reviewer(workspace, review, worker)
        if called or seconds != 0:
            progress(called or _own_turn(review, worker))
    with waiting(workspace, review.name, worker):
        while True:
            # A delivery would take the work back from the other worker.
            if review.lane not in SETTLED_LANES and (other := replaced_by(review, worker)):
                return Waited("message", review, worker, _replaced(review, worker, other))
            if outcome := outcome_for(review, worker):
                lead = _changed_since(workspace, review) if outcome == "approved" else ""
                asked = request._replace(lead=lead)
                delivery = prepare_handoff(workspace, review.name, asked, measure)
                review = delivery.review
                if outcome := outcome_for(review, worker):
                    return Waited(outcome, review, worker, delivery.prompt.text, delivery)
            while (now := change_mark(workspace)) == mark:
                if deadline is not None and time.monotonic() >= deadline:
                    return Waited("timeout", review, worker, _timed_out(review, worker))
                if cancel.wait(_POLL_SECONDS):
                    raise Cancelled
            mark, review = now, load(workspace, review.name)


def check_patience(seconds: float | None) -> None:
    if seconds is not None and not seconds >= 0:
        raise BadInput("usage", f"--timeout is {seconds}. Give a number of seconds, 0 or more.")


def waiting_worker(workspace: Workspace, review: Review, named: str | None) -> str:
    """Git's user is never taken for the worker, and neither is a reviewer who only looks on."""
    if named is None:
        named = started_as()
    if named is not None:
        return parse_person(named, "worker")
    present, version = present_worker(review), review.latest_version
    if workspace.actor_was_named:
        actor = workspace.actor
        if review.is_worker(actor) or (not present and (not version or version.actor == actor)):
            return actor
    return present or SOME_WORKER


def _changed_since(workspace: Workspace, review: Review) -> str:
    """An approval is of one version's files, and the worker may have gone on editing."""
    version = review.latest_version
    if version is None or review.mirrored or review.lane == "done":
        return ""
    there = workspace_of(workspace, review)
    if there is None or take_snapshot(there.repository).tree == version.work.tree:
        return ""
    return (
        f"**The files in the worktree differ from {version.label}, and only {version.label} is "
        "approved. Submit again to have the rest reviewed.**"
    )


def _own_turn(review: Review, worker: str) -> str:
    if review.lane == "blocked":
        return f"{review.name} is blocked, so nobody is reviewing it."
    return (
        f"Nothing of {review.name} is with the reviewer: it is your turn. "
        f"`{resume_command(review, worker)}` says what is left to do."
    )


def _replaced(review: Review, worker: str, other: str) -> str:
    return (
        f"# {review.name}: handed to {other}\n\nThis is no approval. {other} has the work now, so "
        f"stop. Only if you are asked to take it back, run `{resume_command(review, worker)}`.\n"
    )


def _timed_out(review: Review, worker: str) -> str:
    again = f"The reviewer has not answered. To wait on, run `{wait_command(review, worker)}`."
    said = again if reason_to_call(review) else _own_turn(review, worker)
    return f"# {review.name}: no word yet\n\nThis is no approval. {said}\n"
