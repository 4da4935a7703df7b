"""Whether an agent that starts is to have the work, and one that stops leaves it unanswered."""

from rereview_core.agents.activity import Activity
from rereview_core.conversation.threads import bounced, questions_to_worker, unanswered
from rereview_core.handoff.delivery import labels_of, pending_cycles, resume_command
from rereview_core.handoff.owed import due_to, present_worker
from rereview_core.lanes import REVIEWER_LANES, SETTLED_LANES, WORKER_LANES
from rereview_core.names import same_person
from rereview_core.review.state import Review


def kept_by_another(review: Review, worker: str, activity: Activity | None) -> str | None:
    """What to tell an agent in place of a prompt, which would make it the worker."""
    present = present_worker(review)
    is_busy = review.lane in REVIEWER_LANES or (activity and activity.alive)
    if not (present and is_busy) or same_person(present, worker):
        return None
    return (
        f"Review {review.name} is on this branch, and {present} is its worker. Only if that is "
        f"you, or you are asked to take it over, run `{resume_command(review, worker)}`."
    )


def reason_to_go_on(review: Review, worker: str) -> str | None:
    """None if the work is another worker's, or if the next move is the reviewer's."""
    present = present_worker(review)
    if review.lane in (*SETTLED_LANES, "blocked") or (present and not same_person(present, worker)):
        return None
    sent_back = review.lane in WORKER_LANES and pending_cycles(review)
    if due_to(review, worker):
        cause = "has feedback that you have not read"
    elif questions_to_worker(review) and not unanswered(review):
        cause = "has a question that you have not answered"
    elif unanswered(review) or not (sent_back or bounced(review)):
        return None
    elif review.open_feedback:
        cause = f"was sent back, and no version answers {labels_of(review.open_feedback)}"
    else:
        cause = "was sent back, and no version has come in since"
    return (
        f"Review {review.name} {cause}. Call rereview's `resume` tool, or run "
        f"`{resume_command(review, worker)}`. Then fix and submit, or reply to say why not. If the "
        "user told you to leave this for now, say so and stop."
    )
