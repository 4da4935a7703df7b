"""What a round still needs before its verdict."""

from typing import NamedTuple

from rereview_core.review.model import Assessment, Brief, Finding, Version
from rereview_core.review.state import Review
from rereview_core.text import listed


class Obstacle(NamedTuple):
    code: str
    message: str
    findings: tuple[str, ...] = ()


class Round:
    """The assessments and new findings on one version that no verdict has closed yet."""

    def __init__(self, review: Review, version: Version) -> None:
        self.review = review
        self.version = version
        self._closers = [
            verdict.id
            for verdict in review.counted_verdicts
            if verdict.version and verdict.version.position >= version.position
        ]

    def _is_closed(self, event_id: str) -> bool:
        return any(self.review.saw(verdict, event_id) for verdict in self._closers)

    def is_prior(self, finding: Finding) -> bool:
        raised = finding.raised_on
        earlier = raised is None or raised.position < self.version.position
        return earlier or self._is_closed(finding.id)

    def decisions(self, finding: Finding) -> list[Assessment]:
        """The assessments that settle a finding in this round: none if it is undecided.

        They must be the last word. One made since on an older version could otherwise close a
        finding that this round had just called open.
        """
        current = all(
            a.version.position >= self.version.position and a.trusted and not self._is_closed(a.id)
            for a in finding.latest
        )
        return finding.latest if current and not finding.contested else []

    def lacks_decision(self, finding: Finding) -> bool:
        return (self.is_prior(finding) or finding.contested) and not self.decisions(finding)

    @property
    def prior(self) -> list[Finding]:
        return [f for f in self.review.findings.values() if self.is_prior(f)]

    @property
    def undecided(self) -> list[Finding]:
        return [f for f in self.review.findings.values() if self.lacks_decision(f)]

    @property
    def assessments(self) -> list[Assessment]:
        return [a for finding in self.review.findings.values() for a in self.decisions(finding)]

    @property
    def under_way(self) -> bool:
        """False from a verdict until there is something new to judge."""
        if not self._closers or self.review.conflicts or self.assessments:
            return True
        return self.review.lane in ("for_review", "in_review")

    def obstacles(self, *, approving: bool) -> list[Obstacle]:
        """All that stands in the way of the verdict."""
        review, version = self.review, self.version
        found = []
        if approving and version != review.version():
            newest = review.version().label
            message = f"{version.label} is no longer the latest version. Review {newest}."
            return [Obstacle("older-version", message)]
        if approving and version.work.empty:
            message = f"{version.label} changes nothing. Submit the work, or check its base."
            found.append(Obstacle("empty-version", message))
        if undecided := self.undecided:
            found.append(_unassessed(undecided, version))
        blocking = [f for f in review.open_findings if f.blocking and not self.lacks_decision(f)]
        if approving and blocking:
            names = listed(f"{finding.label} ({finding.severity})" for finding in blocking)
            message = (
                f"{names} {'is' if len(blocking) == 1 else 'are'} open. "
                "Reject the version, or close each with an assessment."
            )
            found.append(Obstacle("open-findings", message, tuple(f.label for f in blocking)))
        if approving and any(map(review.trusts, review.unknown)):
            message = "The log has events from a newer release. Upgrade rereview."
            found.append(Obstacle("unknown-events", message))
        return found


def _unassessed(findings: list[Finding], version: Version) -> Obstacle:
    labels = tuple(finding.label for finding in findings)
    need = "needs" if len(labels) == 1 else "need"
    closed = any(not finding.open for finding in findings)
    mend = "Assess each, or confirm those that are closed." if closed else "Assess each first."
    return Obstacle(
        "unassessed", f"{listed(labels)} still {need} a decision on {version.label}. {mend}", labels
    )


def awaiting_decision(review: Review, version: Version | None = None) -> list[Finding]:
    """The findings that the reviewer is expected to decide on now."""
    version = version or review.latest_version
    if version is None or not (current := Round(review, version)).under_way:
        return []
    return current.undecided


def last_judged_before(review: Review, version: Version) -> Version | None:
    """The newest earlier version that got a verdict: where a second look starts from."""
    judged = (verdict.version for verdict in review.verdicts if verdict.version)
    earlier = (candidate for candidate in judged if candidate.position < version.position)
    return max(earlier, key=lambda candidate: candidate.position, default=None)


def brief_to_compare(review: Review) -> Brief | None:
    """The revision that the reviewer last went by, or else the one before the present."""
    *earlier, present = review.briefs.values()
    judged = [v.brief for v in review.verdicts[-1:] if v.brief.content != present.content]
    return next(iter(judged), earlier[-1] if earlier else None)
