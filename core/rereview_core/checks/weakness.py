"""Weak evidence is accepted, and stays marked wherever the decision shows."""

from rereview_core.checks.statuses import FAILED, NOT_RUN, PROVEN, STATUSES, WEAK
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import VOUCHING


def weaknesses(finding: Finding, version: Version) -> list[str]:
    """Why a person should doubt that a closed finding is put right in `version`."""
    closing = finding.closing
    if closing is None or closing.transition not in VOUCHING:
        return []
    made = (closing, *finding.latest)
    found = [
        f"decided despite the evidence: {one.despite.rstrip('.')}" for one in made if one.despite
    ]
    results = finding.results_on(version)
    proven = {result.command for result in results if result.status == PROVEN}
    doubts = {
        item.command: f"`{item.command}` passed, but {item.doubt}"
        for one in made
        for item in one.evidence
        if item.doubt and item.command not in proven
    }
    for result in results:
        if result.status in (*FAILED, *WEAK):
            doubts.setdefault(result.command, f"{STATUSES[result.status]}: `{result.command}`")
    return list(dict.fromkeys([*found, *doubts.values(), *_failures_left(finding, version)]))


def _failures_left(finding: Finding, version: Version) -> list[str]:
    """A failure is not answered by a new version that nobody checks."""
    # Where it was raised, it is meant to fail.
    raised = finding.raised_on and finding.raised_on.work.tree
    ran = {
        tree: results.values()
        for tree, results in finding.results.items()
        if any(result.status not in NOT_RUN for result in results.values())
    }
    earlier = [] if version.work.tree in ran else [ran[tree] for tree in ran if tree != raised]
    failed = (result for results in earlier[-1:] for result in results if result.status in FAILED)
    return [f"`{one.command}` failed when it was last run, on another version" for one in failed]


def weak_findings(review: Review, version: Version) -> dict[str, list[str]]:
    """By label."""
    found = {finding.label: weaknesses(finding, version) for finding in review.findings.values()}
    return {label: reasons for label, reasons in found.items() if reasons}


def weak_notices(review: Review, version: Version | None) -> list[str]:
    weak = weak_findings(review, version) if version else {}
    return [f"Weak evidence for {label}: {'; '.join(reasons)}." for label, reasons in weak.items()]
