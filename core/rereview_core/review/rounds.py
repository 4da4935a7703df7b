"""What a round still needs before its verdict."""

from typing import NamedTuple

from rereview_core.checks.statuses import REGRESSED
from rereview_core.review.model import Assessment, Brief, Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import REQUIREMENT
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
        if finding.dropped_by:
            return False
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

    def carried(self, finding: Finding) -> Assessment | None:
        """A decision on this very version that an earlier verdict used, and that still stands.

        Whoever changes that verdict is not asked for it again: the new verdict repeats it.
        """
        if len(finding.latest) != 1 or not self._lacks_assessment(finding):
            return None
        made, check = finding.latest[0], finding.check_on(self.version)
        verdicts = [v for v in self.review.counted_verdicts if made.id in v.assessments]
        contradicted = check and check.status == REGRESSED and not made.despite
        stands = made.trusted and made.version.id == self.version.id and not contradicted
        same_brief = verdicts and verdicts[-1].brief.content == self.review.brief.content
        unchanged = self.review.saw(made.id, finding.opened_in)
        return made if stands and same_brief and unchanged else None

    def _lacks_assessment(self, finding: Finding) -> bool:
        return (self.is_prior(finding) or finding.contested) and not self.decisions(finding)

    def lacks_decision(self, finding: Finding) -> bool:
        return self._lacks_assessment(finding) and not self.carried(finding)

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

    def obstacles(self, *, approving: bool, recorded: bool = False) -> list[Obstacle]:
        """All that stands in the way of the verdict. `recorded`: carried decisions do not do."""
        review, version = self.review, self.version
        found = []
        if approving and version != review.version():
            newest = review.version().label
            message = f"{version.label} is no longer the latest version. Review {newest}."
            return [Obstacle("older-version", message)]
        if approving and version.work.empty:
            message = f"{version.label} changes nothing. Submit the work, or check its base."
            found.append(Obstacle("empty-version", message))
        lacks = self._lacks_assessment if recorded else self.lacks_decision
        # A rejection need not go through the requirements that the work has never met.
        due = (f for f in review.findings.values() if approving or not _never_met(f))
        if undecided := [finding for finding in due if lacks(finding)]:
            found.append(_unassessed(undecided, version))
        blocking = [f for f in review.open_findings if f.blocking and not lacks(f)]
        if approving and blocking:
            names = listed(f"{f.label} ({f.weight})" for f in blocking)
            message = (
                f"{names} {'is' if len(blocking) == 1 else 'are'} open. "
                "Reject the version, or close each with an assessment."
            )
            found.append(Obstacle("open-findings", message, tuple(f.label for f in blocking)))
        if approving and any(map(review.trusts, review.unknown)):
            message = "The log has events from a newer release. Upgrade rereview."
            found.append(Obstacle("unknown-events", message))
        return found


def _never_met(finding: Finding) -> bool:
    closed_once = any(a.transition == "met" for a in finding.assessments)
    return finding.kind == REQUIREMENT and finding.open and not closed_once


def _unassessed(findings: list[Finding], version: Version) -> Obstacle:
    labels = tuple(finding.label for finding in findings)
    need = "needs" if len(labels) == 1 else "need"
    closed = any(not finding.open for finding in findings)
    advice = "Assess each, or confirm those that are closed." if closed else "Assess each first."
    return Obstacle(
        "unassessed",
        f"{listed(labels)} still {need} a decision on {version.label}. {advice}",
        labels,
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


def rejected_twin(review: Review, version: Version) -> Version | None:
    """A rejected version with the very same files, other than the one just before."""
    rejected = (v.version for v in review.counted_verdicts if v.version and not v.approves)
    between = [other.work.tree for other in review.versions.values()][: version.position]
    twins = (other for other in rejected if other.work.tree == version.work.tree)
    return next((t for t in twins if set(between[t.position :]) - {version.work.tree}), None)
