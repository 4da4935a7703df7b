"""The gate: is the very work in hand approved?"""

from collections.abc import Collection
from typing import NamedTuple

from rereview_core.review.model import Verdict
from rereview_core.review.rounds import Obstacle
from rereview_core.review.state import Review
from rereview_core.text import counted, listed


class Gate(NamedTuple):
    approval: Verdict | None
    obstacles: list[Obstacle]

    @property
    def open(self) -> bool:
        return not self.obstacles


def judge_gate(review: Review, tree: str, left_out: Collection[str] = ()) -> Gate:
    """`tree` is the work in hand; `left_out` names files beside it that no tree can hold."""
    approval, obstacles = standing_approval(review)
    if approval and (version := approval.version):
        if tree != version.work.tree:
            message = (
                f"The approval is stale: the files differ from the approved {version.label}. "
                f"Run `rereview submit {review.name}` and have them reviewed."
            )
            obstacles.append(Obstacle("stale-tree", message))
        if unseen := sorted(set(left_out) - {path for path, _ in version.work.left_out}):
            message = (
                f"The approval is stale: {listed(unseen)} came after {version.label} and cannot be "
                "reviewed. Remove or ignore what is not part of the work."
            )
            obstacles.append(Obstacle("stale-tree", message))
    return Gate(approval, obstacles)


def standing_approval(review: Review) -> Gate:
    """The gate as far as the log alone can tell."""
    verdicts = review.counted_verdicts
    approval = verdicts[-1] if verdicts and verdicts[-1].approves else None
    obstacles = [
        Obstacle("conflict", f"Conflict: {conflict.message}. Give a new verdict.")
        for conflict in review.conflicts
    ]
    # Anyone who can push can add one, so a stranger's counts only until a trusted verdict saw it.
    seen_by = [verdict.id for verdict in verdicts if verdict.trusted]
    if unknown := [
        event
        for event in review.unknown
        if review.trusts(event) or not any(review.saw(verdict, event.id) for verdict in seen_by)
    ]:
        events = counted(len(unknown), "event")
        message = f"The log has {events} that this release cannot read. Upgrade rereview."
        if not any(map(review.trusts, unknown)):
            message += " No trusted key signed that, so a new verdict will do too."
        obstacles.append(Obstacle("unknown-events", message))
    obstacles += _since(review, approval) if approval else [_no_approval(review)]
    return Gate(approval, obstacles)


def _no_approval(review: Review) -> Obstacle:
    last = review.verdicts[-1] if review.verdicts else None
    if last and last.approves:
        message = (
            f"The approval by {last.actor} is signed with a key that is not trusted here. "
            "If it is theirs, pin it with `rereview trust`."
        )
        return Obstacle("untrusted", message)
    if review.lane in ("approved", "done"):
        message = f"{review.name} was moved to {review.lane} by override, which is no approval."
        return Obstacle("override", message)
    if last:
        return Obstacle("not-approved", f"{last.actor} requested changes in round {last.number}.")
    return Obstacle("not-approved", f"{review.name} has no verdict yet.")


def _since(review: Review, approval: Verdict) -> list[Obstacle]:
    """What has happened that the approval did not know of."""

    def unseen(event_id: str) -> bool:
        return not review.saw(approval.id, event_id)

    found = []
    if newer := [version.label for version in review.versions.values() if unseen(version.id)]:
        message = f"The approval is stale: {listed(newer)} came in since. Review it."
        found.append(Obstacle("stale-version", message))
    # Putting the approved brief back revives the approval, but only on a trusted signer's word.
    revised = [event for event in review.events_of("brief") if unseen(event.id)]
    if review.brief.content != approval.brief.content or not all(map(review.trusts, revised[-1:])):
        message = f"The approval is stale: the brief is now {review.brief.label}. Review again."
        found.append(Obstacle("stale-brief", message))
    if labels := tuple(f.label for f in review.open_findings if f.blocking or unseen(f.opened_in)):
        message = f"The approval does not cover {listed(labels)}, now open. Give a new verdict."
        found.append(Obstacle("open-findings", message, labels))
    rested_on = set(approval.assessments)
    if labels := tuple(
        finding.label
        for finding in review.findings.values()
        if any(a.id in rested_on and not a.trusted for a in finding.assessments)
    ):
        message = f"The approval rests on a signer who is not trusted here, for {listed(labels)}."
        found.append(Obstacle("untrusted", message, labels))
    # Forcing the lane back to approved must not revive an approval that was taken back.
    undone = [m for m in review.moves if unseen(m.id) and m.to_lane not in ("approved", "done")]
    if undone or (not found and review.lane not in ("approved", "done")):
        lane = undone[-1].to_lane if undone else review.lane
        found.append(Obstacle("moved", f"Since the approval, {review.name} was moved to {lane}."))
    return found
