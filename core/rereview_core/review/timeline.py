"""A review's events, each told in one line."""

from typing import NamedTuple

from rereview_core.log.events import Event
from rereview_core.names import same_person
from rereview_core.review.model import Amendment, Assessment, Finding, Move, Verdict, Version
from rereview_core.review.state import Review
from rereview_core.text import counted


class Entry(NamedTuple):
    event: Event
    summary: str


def timeline(review: Review) -> list[Entry]:
    told = _summaries(review)
    for event in review.unknown:
        told[event.id] = f"an event of kind '{event.kind}', which this release cannot read"
    entries = []
    for event in review.events:
        summary = told.get(event.id) or _attachment(review, event)
        mark = "" if review.trusts(event) else " [signer not trusted]"
        entries.append(Entry(event, summary + mark))
    return entries


def grounds_of(review: Review, assessment: Assessment) -> str:
    """An assessment's evidence, note and any self-review, in a line."""
    grounds = [item.describe() for item in assessment.evidence]
    if assessment.by:
        grounds.append(f"by {review.findings[assessment.by].label}")
    if assessment.note:
        grounds.append(assessment.note)
    return "; ".join(grounds) + _self_review(assessment.self_review)


def describe_amendment(finding: Finding, amendment: Amendment) -> str:
    changes = ", ".join(
        f"severity from {old} to {new}" if key == "severity" else key
        for key, (old, new) in amendment.changes.items()
    )
    why = f": {amendment.reason}" if amendment.reason else ""
    return f"amended {finding.label}'s {changes}{why}{_self_review(amendment.self_review)}"


def describe_version(version: Version) -> str:
    work = version.work
    source = {"uncommitted": "uncommitted work", "patch": "a patch"}.get(
        work.source, work.head[:10]
    )
    worker = f" by {version.worker}" if version.worker else ""
    return f"{version.label}: {source}{worker}{', empty' if work.empty else ''}"


def describe_verdict(verdict: Verdict) -> str:
    what = "approved" if verdict.approves else "requested changes to"
    version = verdict.version.label if verdict.version else "the work"
    return f"{what} {version}{_self_review(verdict.self_review)}"


def describe_move(move: Move) -> str:
    kind = "sent it back" if move.cycle else "forced it" if move.forced else "moved it"
    override = "OVERRIDE: " if move.is_override else ""
    reason = f": {move.reason}" if move.reason else ""
    return f"{override}{kind} from {move.from_lane} to {move.to_lane}{reason}"


def _self_review(reason: str) -> str:
    return f" [self-review: {reason}]" if reason else ""


def _summaries(review: Review) -> dict[str, str]:
    told = {brief.id: f"revised the brief to {brief.label}" for brief in review.briefs.values()}
    told[review.id] = f"opened {review.name}"
    told |= {v.id: f"submitted {describe_version(v)}" for v in review.versions.values()}
    for finding in review.findings.values():
        told[finding.id] = f"raised {finding.label} ({finding.severity}): {finding.title}"
        told |= {a.id: describe_amendment(finding, a) for a in finding.amendments}
        for assessment in finding.assessments:
            told[assessment.id] = (
                f"{finding.label} {assessment.transition} on {assessment.version.label}, "
                f"assessed by {assessment.assessor}: {grounds_of(review, assessment)}"
            )
    told |= {v.id: f"round {v.number}: {describe_verdict(v)}" for v in review.verdicts}
    told |= {move.id: describe_move(move) for move in review.moves}
    for handoff in review.handoffs:
        load = counted(len(handoff.findings), "finding") if handoff.findings else "the brief"
        fetched = same_person(handoff.actor, handoff.worker)
        told[handoff.id] = f"took {load}" if fetched else f"handed {load} to {handoff.worker}"
    return told


def _attachment(review: Review, event: Event) -> str:
    if event.kind == "repeat":
        return f"reported {review.findings[event.data['finding']].label} again"
    summary = event.data.get("summary")
    return summary if isinstance(summary, str) else event.kind
