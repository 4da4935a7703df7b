"""A review's events, each told in one line."""

from typing import NamedTuple

from rereview_core.log.events import Event
from rereview_core.names import same_person
from rereview_core.review.model import Amendment, Assessment, Check, Finding, Move, Verdict, Version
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


def credited(review: Review, event: Event) -> str:
    """Whose act an event is. A version is its worker's, whoever typed the command."""
    version = review.versions.get(event.id)
    return (version and version.worker) or event.actor


def grounds_of(review: Review, assessment: Assessment) -> str:
    """An assessment's evidence, note and any self-review, in a line."""
    grounds = [item.describe() for item in assessment.evidence]
    if assessment.by:
        grounds.append(f"by {review.findings[assessment.by].label}")
    if assessment.note:
        grounds.append(assessment.note)
    return "; ".join(grounds) + _despite(assessment.despite) + _self_review(assessment.self_review)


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
    return f"{what} {version}{_despite(verdict.despite)}{_self_review(verdict.self_review)}"


def describe_move(move: Move) -> str:
    kind = "sent it back" if move.cycle else "forced it" if move.forced else "moved it"
    override = "OVERRIDE: " if move.is_override else ""
    reason = f": {move.reason}" if move.reason else ""
    return f"{override}{kind} from {move.from_lane} to {move.to_lane}{reason}"


def _self_review(reason: str) -> str:
    return f" [self-review: {reason}]" if reason else ""


def _despite(reason: str) -> str:
    return f" [despite the evidence: {reason}]" if reason else ""


def describe_check(review: Review, check: Check) -> str:
    checked = (review.findings[result.finding].label for result in check.results)
    results = dict.fromkeys(f"{f} {r.status}" for f, r in zip(checked, check.results, strict=True))
    bounced = f"; it went back to {check.version.worker or 'the worker'}" if check.bounced else ""
    return f"checked {check.version.label}: {', '.join(results)}{bounced}"


def describe_undone(review: Review, event: Event) -> str:
    """An event that is taken back, or about to be."""
    if event.kind == "finding":
        return f"{event.data['label']}: {event.data['title']}"
    finding = review.findings.get(event.data["finding"])
    word = event.data.get("word") or event.data.get("transition")
    return f"the {event.kind} of {finding.label if finding else 'a finding'}" + (
        f" as {word}" if word else ""
    )


def _summaries(review: Review) -> dict[str, str]:
    told = {brief.id: f"revised the brief to {brief.label}" for brief in review.briefs.values()}
    told[review.id] = f"opened {review.name}"
    told |= {v.id: f"submitted {describe_version(v)}" for v in review.versions.values()}
    for finding in review.findings.values():
        told[finding.id] = f"raised {finding.label} ({finding.weight}): {finding.title}"
        told |= {repeat.id: f"reported {finding.label} again" for repeat in finding.repeats}
        told |= {a.id: describe_amendment(finding, a) for a in finding.amendments}
        for assessment in finding.assessments:
            told[assessment.id] = (
                f"{finding.label} {assessment.transition} on {assessment.version.label}, "
                f"assessed by {assessment.assessor}: {grounds_of(review, assessment)}"
            )
    told |= {v.id: f"round {v.number}: {describe_verdict(v)}" for v in review.verdicts}
    told |= {move.id: describe_move(move) for move in review.moves}
    told |= {check.id: describe_check(review, check) for check in review.checks}
    for reply in review.replies:
        on = f" on {review.findings[reply.finding].label}" if reply.finding else ""
        verb = {"says": "replied", "asks": "asked", "disputes": "disputed"}[reply.act]
        told[reply.id] = f"{verb}{on}: {reply.text}"
    for handoff in review.handoffs:
        load = counted(len(handoff.findings), "finding") if handoff.findings else "the brief"
        fetched = same_person(handoff.actor, handoff.worker)
        told[handoff.id] = f"took {load}" if fetched else f"handed {load} to {handoff.worker}"
    return told


def _attachment(review: Review, event: Event) -> str:
    data = event.data
    if event.id in review.undone:
        return f"[taken back] {describe_undone(review, event)}"
    if event.kind == "undo":
        target = review.events[review.ancestry.position(data["event"])]
        late = "" if target.id in review.undone else ", but another clone had built on it"
        return f"took back {describe_undone(review, target)}{late}"
    if event.kind == "repeat":
        return f"checked {review.findings[data['finding']].label}: {data['title']}"
    if event.kind == "requirements":
        changes = (("required", data["added"]), ("dropped", data["dropped"]))
        counts = [f"{verb} {counted(len(ids), 'item')}" for verb, ids in changes if ids]
        return " and ".join(counts) or "took the brief's checklist for its requirements"
    summary = event.data.get("summary")
    return summary if isinstance(summary, str) else event.kind
