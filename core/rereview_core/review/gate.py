"""The gate: is the very work in hand approved?"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rereview_core.checks.statuses import REGRESSED
from rereview_core.review.left_out import changed_since, in_words
from rereview_core.review.model import Verdict
from rereview_core.review.rounds import Obstacle
from rereview_core.review.state import Review
from rereview_core.text import counted, first_few, listed


class Gate(NamedTuple):
    approval: Verdict | None
    obstacles: list[Obstacle]

    @property
    def open(self) -> bool:
        return not self.obstacles


def judge_gate(
    review: Review,
    tree: str,
    left_out: Collection[str] = (),
    *,
    merged_into: str | None = None,
    differing: Sequence[str] = (),
    committing: bool = False,
) -> Gate:
    """`tree` is the work in hand, and `left_out` the paths beside it, best mapped to their reasons.

    `differing` has the paths in which it is not the approved version, for the message.
    """
    gate = standing_approval(review)
    if not gate.approval or not (version := gate.approval.version):
        return gate
    stale, known = [], dict(version.work.left_out)
    if not isinstance(left_out, Mapping):
        left_out = {path: known.get(path, "left out") for path in left_out}
    if tree != version.work.tree:
        stale.append(_other_files(review, version.label, differing, merged_into, committing))
    stale += [
        f"The approval is stale: {path} is not as it was in {version.label}. It is "
        f"{in_words(why)}. Undo the change, ignore what is not part of the work, or submit again."
        for path, why in changed_since(known.items(), left_out.items())
    ]
    obstacles = [*gate.obstacles, *(Obstacle("stale-tree", message) for message in stale)]
    return gate._replace(obstacles=obstacles)


def _other_files(
    review: Review, label: str, differing: Sequence[str], merged_into: str | None, committing: bool
) -> str:
    where = f", in {first_few(differing)}" if differing else ""
    if merged_into:
        return (
            f"The approved {label} is already merged into {merged_into}, and the files here "
            f"have changed since{where}. Finish with `rereview move {review.name} done`; "
            "further work needs a review of its own."
        )
    if committing:
        return (
            f"What is being committed differs from the approved {label}{where}. Stage all of the "
            f"approved files, or run `rereview submit {review.name}` and have these reviewed."
        )
    return (
        f"The approval is stale: the files differ from the approved {label}{where}. "
        f"Run `rereview submit {review.name}` and have them reviewed."
    )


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
            "If it is theirs, and `rereview trust` does not list it as expired, pin it there."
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
    checks = {f.label: f.check_on(approval.version) for f in review.findings.values()}
    labels = tuple(label for label, got in checks.items() if got and got.status == REGRESSED)
    if labels and not approval.despite:
        message = (
            f"Since the approval, a check has found that {listed(labels)} regressed. "
            "Reopen what is broken, or assess and approve again with --despite REASON."
        )
        found.append(Obstacle("regressed", message, labels))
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
