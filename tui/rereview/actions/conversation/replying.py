"""Replies, questions and disputes. None needs a new version."""

from typing import NamedTuple

from rereview.actions.conversation.calling import call_reviewer
from rereview.actions.log.ledger import editing
from rereview.workspace.context import Workspace
from rereview_core.conversation.outcomes import speaks_as_worker
from rereview_core.log import drafts
from rereview_core.review.model import Reply
from rereview_core.review.state import Review


class Replied(NamedTuple):
    review: Review
    reply: Reply
    # How the reviewer was called, and what to type; empty if there was no need.
    called: str


def reply(
    workspace: Workspace,
    name: str,
    text: str,
    on: str | None = None,
    act: str = "says",
    *,
    by_worker: bool | None = None,
) -> Replied:
    """`on` is a finding's label, and `act` is "says", "asks" or "disputes".

    Without `by_worker`, the actor's part in the review so far says whose reply it is.
    """
    with editing(workspace, name) as edit:
        review = edit.review
        if by_worker is None:
            by_worker = speaks_as_worker(review, workspace.actor, act)
        edit.append(
            drafts.reply(text, review.finding(on) if on else None, act, by_worker=by_worker)
        )
    called = call_reviewer(workspace, review, workspace.actor) if by_worker else ""
    return Replied(review, review.replies[-1], called)
