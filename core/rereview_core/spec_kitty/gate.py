"""The gate for a work package. Anyone can write a row, so rows can shut it but never open it."""

from rereview_core.review.gate import Gate
from rereview_core.review.rounds import Obstacle
from rereview_core.review.state import Review
from rereview_core.spec_kitty.delivery import pending_warnings


def signed_only(review: Review, gate: Gate, *, reachable: bool) -> Gate:
    """`gate` is the answer for any review; `reachable`, whether the status log could be read."""
    obstacles = list(gate.obstacles)
    if pending := pending_warnings(review):
        # The lane has not moved yet, which is all that "moved" would be saying.
        obstacles = [obstacle for obstacle in obstacles if obstacle.code != "moved"]
        obstacles += [Obstacle(w.code, f"{w.cause} {w.advice}") for w in pending]
    if not reachable:
        obstacles.append(Obstacle("log-unreachable", "Spec Kitty's status log cannot be reached."))
    if gate.approval and not obstacles and _rests_on_rows(review, gate.approval.id):
        message = (
            "The approval is only in Spec Kitty's log, which nobody signs. "
            f"Give a signed one with `rereview approve {review.name}`."
        )
        obstacles.append(Obstacle("unsigned", message))
    return Gate(gate.approval, obstacles)


def _rests_on_rows(review: Review, approval: str) -> bool:
    """A signed approval vouches for all before it. After it, no row may have settled anything."""
    return approval in review.mirrored_ids or any(
        event.mirrored and not review.saw(approval, event.id)
        for event in review.events
        if event.kind in ("assessment", "amendment", "brief")
    )
