"""Events that another clone sent, and this clone did not accept."""

from rereview.workspace.context import Workspace
from rereview.workspace.sync.state import standing_refusals
from rereview_core.review.rounds import Obstacle
from rereview_core.review.state import Review
from rereview_core.text import counted


def sync_obstacles(workspace: Workspace, review: Review) -> list[Obstacle]:
    """What shuts the gate although the review's own log does not show it."""
    refused = standing_refusals(workspace.store)
    against = [(remote, refusal) for remote, refusal in refused if refusal.concerns(review.id)]
    if not against:
        return []
    remote, first = against[0]
    message = (
        f"{remote} has {counted(len(against), 'event')} that this clone refused, and a rejection "
        f"may be among them: {first}. `rereview sync` says how to fix that."
    )
    return [Obstacle("refused-events", message)]
