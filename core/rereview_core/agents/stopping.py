"""Whether an agent that is about to stop leaves feedback unanswered."""

import shlex

from rereview_core.conversation.threads import bounced, unanswered
from rereview_core.handoff.delivery import labels_of, pending_cycles
from rereview_core.handoff.owed import due_to, present_worker
from rereview_core.lanes import SETTLED_LANES, WORKER_LANES
from rereview_core.names import same_person
from rereview_core.review.state import Review


def reason_to_go_on(review: Review, worker: str) -> str | None:
    """None if the work is another worker's, or if the next move is the reviewer's."""
    present = present_worker(review)
    if review.lane in (*SETTLED_LANES, "blocked") or (present and not same_person(present, worker)):
        return None
    sent_back = review.lane in WORKER_LANES and pending_cycles(review)
    if due_to(review, worker):
        cause = "has feedback that you have not read"
    elif unanswered(review) or not (sent_back or bounced(review)):
        return None
    elif review.open_feedback:
        cause = f"was sent back, and no version answers {labels_of(review.open_feedback)}"
    else:
        cause = "was sent back, and no version has come in since"
    return (
        f"Review {review.name} {cause}. Call rereview's `resume` tool, or run `rereview resume "
        f"{review.name} --worker {shlex.quote(worker)}`. Then fix and submit, or reply to say why "
        "not. If the user told you to leave this for now, say so and stop."
    )
