"""The receipt that a verdict yields."""

import re
from collections.abc import Iterable

from rereview_core.canonical import Json, sha256_hex
from rereview_core.log.events import Draft
from rereview_core.log.signing import SigningKey
from rereview_core.receipts.bindings import (
    BoundFinding,
    ReviewBinding,
    digest,
    portable,
    short_hash,
    text_digest,
)
from rereview_core.receipts.bound_journal import journal_head_of
from rereview_core.receipts.envelope import sign_receipt
from rereview_core.receipts.layout import STAND_IN_URL
from rereview_core.receipts.logged import Logged, logged_receipts
from rereview_core.receipts.round_record import (
    TASK_PREFIX,
    assessment_events,
    record_bytes,
    record_outline,
)
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.receipts.spine import anchoring_row
from rereview_core.review.model import Finding, Verdict
from rereview_core.review.state import Review


def receipt_url(review: Review) -> str:
    """Its pull request, or a stand-in that is the same in every clone."""
    return portable(review.pr_url) or f"{STAND_IN_URL}{review.id[:16]}"


def task_id(review: Review) -> str:
    return f"{TASK_PREFIX}{review.name}"


def bound_finding(finding: Finding) -> BoundFinding:
    """The line is counted in the version where the finding was anchored."""
    path, line = finding.anchor[:2] if finding.anchor else ("", 0)
    return BoundFinding(finding.label, portable(path), line, portable(finding.title))


def receipt_draft(
    review: Review, diff: bytes, unread: Iterable[tuple[str, str]], key: SigningKey
) -> Draft:
    """For the review's last verdict. `unread` are the files that show no contents, and why."""
    verdict = review.verdicts[-1]
    version = verdict.version or review.version()
    trusted = (one for one in reversed(logged_receipts(review)) if review.trusts(one.event))
    previous = next(trusted, None)
    binding = _binding(review, verdict, digest(diff), journal_head_of(review, version))
    follows = _restart(previous, binding) if previous else None
    if previous and not follows:
        link = previous.receipt.anchor
        binding = binding._replace(pass_index=previous.number + 1, prev_entry_hash=link)
    outline = record_outline(
        review,
        verdict,
        version,
        previous=previous.verdict if previous else None,
        follows=follows,
        not_reviewed=[*version.work.left_out, *unread],
    )
    record = record_bytes(outline, assessment_events(review))
    signed = binding._replace(resolution_hash=digest(record)).at(verdict.time)
    prev_hash = previous.receipt.anchor if previous else ""
    receipt = sign_receipt(signed, key, anchoring_row(signed, prev_hash)["entry_hash"])
    data = {
        "summary": f"signed the receipt of pass {binding.pass_index}, {short_hash(receipt.anchor)}",
        "verdict": verdict.id,
        "receipt": receipt.as_json(),
        "prev_hash": prev_hash,
        "outline": outline,
        "diff": sha256_hex(diff),
    }
    return Draft("receipt", data, (sha256_hex(diff),))


def _binding(review: Review, verdict: Verdict, diff_hash: str, journal_head: str) -> ReviewBinding:
    slug = re.match(r"https?://[^/]+/(.+?)/(?:-/)?(?:pulls?|merge_requests)/", receipt_url(review))
    return ReviewBinding(
        pr_url=receipt_url(review),
        repo=slug[1] if slug else "",
        issue_hash=text_digest(portable(verdict.brief.text)),
        plan_hash=text_digest(portable(verdict.brief.plan)),
        diff_hash=diff_hash,
        verdict="approve" if verdict.approves else "request_changes",
        journal_head=journal_head,
        task_id=task_id(review),
        findings=[bound_finding(finding) for finding in review.open_findings],
        pass_index=1,
        ruleset_digest=parse_ruleset(portable(verdict.brief.rules)).digest,
    )


def _restart(previous: Logged, binding: ReviewBinding) -> Json | None:
    """A chain has one issue and one ruleset. If either changed: what, and the old chain's end."""
    before = previous.receipt.binding
    same = {
        "brief": before["issue_hash"] == binding.issue_hash,
        "ruleset": before["ruleset_digest"] == binding.ruleset_digest,
    }
    if all(same.values()):
        return None
    return {
        "changed": [name for name in same if not same[name]],
        "anchor": previous.receipt.anchor,
        "pass": previous.number,
        "verdict": before["verdict"],
    }
