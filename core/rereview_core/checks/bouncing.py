"""Which results send a version back to its worker before the reviewer is called."""

import re
from collections.abc import Sequence

from rereview_core.checks.statuses import FAILING, REGRESSED
from rereview_core.conversation.threads import thread_of, unanswered
from rereview_core.review.model import CheckResult, Finding, Version
from rereview_core.review.state import Review

# Only at the start, or with the worker as its subject: "the delay cannot exceed 30" is a claim.
_UNABLE = r"(can ?not|can['’]t|could ?n[o'’]t|(am |was |['’]m )?(unable|not able)|won['’]?t ?fix)"
_DECLINES = (
    rf"(?i)^\W*({_UNABLE}|not (fixed|done|possible)|disagree|disputed?)\b"
    rf"|\b(I|we) ?({_UNABLE}|disagree|dispute)\b"
)


def bouncing(review: Review, version: Version, results: Sequence[CheckResult]) -> list[CheckResult]:
    """False claims and regressions, but for those that the worker has spoken against."""
    claimed = {*version.claims, *version.cites, *version.proofs}
    return [
        result
        for result in results
        if (result.status == REGRESSED or (result.status == FAILING and result.finding in claimed))
        and not _is_excused(review, review.findings[result.finding])
    ]


def _is_excused(review: Review, finding: Finding) -> bool:
    """The reviewer closed it despite a failure; or the worker disputes, asks, or cannot do it."""
    if not finding.open and any(made.despite for made in finding.latest):
        return True
    if any(reply.finding == finding.id for reply in unanswered(review)):
        return True
    thread = thread_of(review, finding)
    since = thread[max((n + 1 for n, said in enumerate(thread) if not said.by_worker), default=0) :]
    return bool(since) and re.search(_DECLINES, since[-1].text) is not None
