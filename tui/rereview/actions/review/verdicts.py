"""Ending a round, and moving a review between lanes.

Where another tool keeps the review, each ends in its write-back.
Without `write_back` it stays pending.
"""

from rereview.actions.diffs.comparing import unreadable_files
from rereview.actions.log.ledger import Edit, editing, load
from rereview.actions.log.sources import source_of
from rereview.actions.log.withheld import require_files
from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import patch_bytes
from rereview_core.errors import BadInput, Refused
from rereview_core.lanes import ENDED_LANES, parse_lane, rejects
from rereview_core.log import moves
from rereview_core.log.drafts import restatement
from rereview_core.log.moves import Feedback, Passage
from rereview_core.log.refusals import judges_own_submission
from rereview_core.log.rules import check_not_ended
from rereview_core.receipts.issuing import receipt_draft
from rereview_core.review.model import Version
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_verdict


def approve(
    workspace: Workspace,
    name: str,
    version_label: str | None = None,
    self_review: str = "",
    seen: Review | None = None,
    *,
    message: str = "",
    despite: str = "",
    write_back: bool = True,
    monitor: Monitor | None = None,
) -> Review:
    """`seen` is the state that the reviewer decided on, if it was read some time ago."""
    seen = seen or load(workspace, name)
    version = seen.version(version_label)
    with editing(workspace, name, seen) as edit:
        _check_not_overtaken(edit.review, seen)
        if workspace.actor_was_named and judges_own_submission(version, workspace.actor):
            self_review = self_review or "submitted and approved under one name"
        give_verdict(edit, version, "approved", message, self_review=self_review, despite=despite)
    return carry_over(workspace, edit.review, monitor) if write_back else edit.review


def reject(
    workspace: Workspace,
    name: str,
    feedback: Feedback | None = None,
    to: str = "planned",
    version_label: str | None = None,
    seen: Review | None = None,
    *,
    write_back: bool = True,
    monitor: Monitor | None = None,
) -> Review:
    seen, goal = seen or load(workspace, name), parse_lane(to)
    version, lanes = seen.version(version_label), moves.verdict_lanes(seen, goal)
    if not rejects(lanes):
        raise BadInput("bad-lane", f"A rejection goes to planned or in_progress, not to {goal}.")
    feedback = feedback or Feedback()
    message = moves.read_feedback(lanes, feedback)
    with editing(workspace, name, seen) as edit:
        _check_not_overtaken(edit.review, seen)
        _raise_from_feedback(edit, version, feedback, message)
        give_verdict(edit, version, goal, message)
    return carry_over(workspace, edit.review, monitor) if write_back else edit.review


def move(
    workspace: Workspace,
    name: str,
    lane: str,
    feedback: Feedback | None = None,
    *,
    force: bool = False,
    reason: str = "",
    write_back: bool = True,
    monitor: Monitor | None = None,
) -> Review:
    """Over a rejection edge this is a send-back; forced to approved or done, an override."""
    seen, feedback = load(workspace, name), feedback or Feedback()
    goal = parse_lane(lane)
    lanes = moves.move_lanes(seen, goal)
    message = moves.read_feedback(lanes, feedback)
    with editing(workspace, name) as edit:
        review = edit.review
        if review.lane != seen.lane:
            raise Refused("overtaken", f"{name} was just moved to {review.lane}. Look again.")
        if force and message:
            _take_up_again(edit, reason)
        _raise_from_feedback(edit, review.latest_version, feedback, message)
        # A new finding may itself have walked a hop or two.
        lanes = moves.move_lanes(review, goal)
        passage = Passage(lanes, workspace.actor, edit.time, message)
        edit.append(moves.move(review, passage, forced=force, reason=reason))
    return carry_over(workspace, edit.review, monitor) if write_back else edit.review


def carry_over(workspace: Workspace, review: Review, monitor: Monitor | None) -> Review:
    return source_of(workspace, review).carry_over(review, monitor) if review.mirrored else review


def give_verdict(
    edit: Edit,
    version: Version,
    goal: str,
    message: str = "",
    *,
    self_review: str = "",
    despite: str = "",
) -> None:
    """Append the verdict that leads to the lane `goal` and its receipt, in one transaction."""
    review = edit.review
    check_not_ended(review)
    passage = Passage(moves.verdict_lanes(review, goal), edit.workspace.actor, edit.time, message)
    version = review.versions[version.id]
    for finding in list(review.findings.values()):
        if made := Round(review, version).carried(finding):
            edit.append(restatement(review, finding, made))
    edit.append(moves.verdict(review, version, passage, self_review, despite))
    workspace, work = edit.workspace, version.work
    require_files(workspace, version)
    diff = patch_bytes(workspace.git, work.base, work.head)
    unread = unreadable_files(workspace, version)
    workspace.store.put_blob(diff)
    edit.append(receipt_draft(edit.review, diff, unread, workspace.key))


def _check_not_overtaken(review: Review, seen: Review) -> None:
    if len(review.verdicts) > len(seen.verdicts):
        rival = review.verdicts[-1]
        raise Refused(
            "overtaken",
            f"{rival.actor} has just {describe_verdict(rival)}. Your verdict was not recorded: "
            "look at theirs first.",
        )
    if review.brief.content != seen.brief.content:
        raise Refused(
            "overtaken", f"The brief has just changed to {review.brief.label}. Read it first."
        )


def _take_up_again(edit: Edit, reason: str) -> None:
    """An ended review takes no finding, so a forced send-back first brings it back."""
    review = edit.review
    if review.lane in ENDED_LANES:
        passage = Passage((review.lane, "in_progress"), edit.workspace.actor, edit.time)
        edit.append(moves.move(review, passage, forced=True, reason=reason))


def _raise_from_feedback(edit: Edit, version: Version | None, given: Feedback, text: str) -> None:
    if moves.becomes_findings(edit.review, given, text):
        from rereview.actions.review.feedback import raise_from_feedback  # Slow to import.

        raise_from_feedback(edit, version, text)
