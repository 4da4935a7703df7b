"""A review as JSON."""

from collections.abc import Mapping, Sequence

from rereview.actions.review.undoing import Undone
from rereview.actions.tracking.locations import Locations
from rereview.results.assessments import assessment_json
from rereview.results.checks import changed_tests_json
from rereview_core.canonical import Json
from rereview_core.checks.report import ChangedTest
from rereview_core.checks.weakness import weaknesses
from rereview_core.conversation.threads import thread_of
from rereview_core.github.log import thread_claims
from rereview_core.handoff.records import iso_time
from rereview_core.imports.kept import imported_texts
from rereview_core.log.events import Event
from rereview_core.receipts.bound_journal import journal_head_of
from rereview_core.review.anchors import Location
from rereview_core.review.changes import Change
from rereview_core.review.gate import Gate
from rereview_core.review.left_out import Entry
from rereview_core.review.model import Cycle, Finding, Move, Verdict, Version
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review
from rereview_core.review.suggestions import split_suggestion
from rereview_core.review.summary import Summary, lane_flag, turn_in


def list_json(summaries: Sequence[Summary]) -> Json:
    return {"reviews": [*map(summary_json, summaries)]}


def summary_json(summary: Summary) -> Json:
    shown = {k: v for k, v in summary._asdict().items() if k not in ("name", "records")}
    return {
        "id": summary.name,
        **shown,
        "turn": summary.turn,
        "warnings": [warning.as_json() for warning in summary.warnings],
        "updated": iso_time(summary.updated),
    }


def review_json(
    review: Review,
    found: Locations,
    changes: Sequence[Change] = (),
    tests: Sequence[ChangedTest] = (),
    only_named: Sequence[Entry] = (),
) -> Json:
    brief, flag, latest = review.brief, lane_flag(review), review.latest_version
    return {
        "id": review.name,
        "title": review.title,
        "lane": review.lane,
        "flag": flag,
        "turn": turn_in(review.lane, flag),
        "branch": review.branch,
        "pr_url": review.pr_url or None,
        "brief": {
            "label": brief.label,
            "text": brief.text,
            "plan": brief.plan,
            "rules": brief.rules,
        },
        "versions": [version_json(review, version) for version in review.versions.values()],
        "rounds": [verdict_json(verdict) for verdict in review.verdicts],
        "send_backs": [move_json(move) for move in review.moves if move.cycle],
        "overrides": [move_json(move) for move in review.moves if move.is_override],
        "findings": findings_json(review, list(review.findings.values()), found),
        "thread": _thread_json(review, None),
        "imported": [{"event": key, "text": text} for key, text in imported_texts(review).items()],
        "changes": [_change_json(change) for change in changes],
        "not_reviewed": _entries_json([*only_named, *(latest.work.left_out if latest else ())]),
        "changed_tests": changed_tests_json(tests),
        "conflicts": [conflict.message for conflict in review.conflicts],
        "unknown_events": [event.id for event in review.unknown],
        "untrusted_signers": sorted(review.untrusted_signers),
    }


def _entries_json(entries: Sequence[Entry]) -> list[Json]:
    return [{"path": path, "reason": why} for path, why in entries]


def _change_json(change: Change) -> Json:
    line = change.cite_first and min(change.first, change.cite_last)
    lines = {"line": line or None, "end_line": max(line, change.last) or None}
    return {"path": change.path, **lines, "answers": list(change.answers)}


def _thread_json(review: Review, finding: Finding | None) -> list[Json]:
    return [
        {"actor": said.actor, "text": said.text, "act": said.act, "by_worker": said.by_worker}
        for said in thread_of(review, finding)
    ]


def _labelled(review: Review, by_id: Mapping[str, object]) -> Json:
    return {review.findings[key].label: value for key, value in by_id.items()}


def version_json(review: Review, version: Version) -> Json:
    work = version.work
    return {
        "label": version.label,
        "base": work.base,
        "head": work.head,
        "source": work.source,
        "empty": work.empty,
        "guess": version.doubt or None,
        "brief": version.brief.label,
        "worker": version.worker,
        "claims": _labelled(review, version.claims),
        "cites": _labelled(review, {key: [*map(str, at)] for key, at in version.cites.items()}),
        "proofs": _labelled(review, version.proofs),
        "journal_head": journal_head_of(review, version) or None,
        "not_reviewed": _entries_json(work.left_out),
    }


def submitted_json(review: Review, version: Version, is_new: bool) -> Json:
    return {"version": version.label, **version_json(review, version), "new": is_new}


def record_json(review: Review, pointer: str, cycles: Sequence[Cycle]) -> Json:
    return {
        "pointer": pointer,
        "record": "\n".join(cycle.record for cycle in cycles),
        "carried": [review.findings[key].label for cycle in cycles for key in cycle.findings],
    }


def log_json(entries: Sequence[tuple[Event, str]]) -> Json:
    return {"events": [_event_json(event, summary) for event, summary in entries]}


def _event_json(event: Event, summary: str) -> Json:
    shown = {key: getattr(event, key) for key in ("id", "kind", "parents", "actor", "signer")}
    return {**shown, "time": iso_time(event.time), "summary": summary, "data": event.data}


def gate_json(gate: Gate) -> Json:
    reasons = [{"code": o.code, "message": o.message} for o in gate.obstacles]
    return {"open": gate.open, "reasons": reasons}


def verdict_json(verdict: Verdict) -> Json:
    return {
        "round": verdict.number,
        "verdict": verdict.verdict,
        "pointer": verdict.cycle.pointer if verdict.cycle else None,
        "version": verdict.version.label if verdict.version else None,
        "reviewer": verdict.actor,
        "self_review": verdict.self_review or None,
        "message": (verdict.cycle.message if verdict.cycle else verdict.message) or None,
        "despite": verdict.despite or None,
        "trusted": verdict.trusted,
        "time": iso_time(verdict.time),
        "event": verdict.id,
    }


def move_json(move: Move) -> Json:
    return {
        "from_lane": move.from_lane,
        "to_lane": move.to_lane,
        "pointer": move.cycle.pointer if move.cycle else None,
        "forced": move.forced,
        "reason": move.reason or None,
        "actor": move.actor,
        "event": move.id,
    }


def findings_json(review: Review, findings: Sequence[Finding], found: Locations) -> list[Json]:
    waiting, threads = set(awaiting_decision(review)), thread_claims(review)
    version = review.latest_version
    claims = version.claims if version else {}
    return [
        {
            "label": finding.label,
            "title": finding.title,
            "kind": finding.kind,
            "severity": finding.severity,
            "open": finding.open,
            "state": finding.state,
            "needs_assessment": finding in waiting,
            "location": _location(at.location) if (at := found.placed.get(finding.id)) else None,
            "also": [str(place) for place in finding.also],
            "about": finding.about and finding.about._asdict(),
            "body": finding.body,
            "suggestion": split_suggestion(finding.body)[1],
            "repro": finding.repro or None,
            "raised_by": finding.raised_by,
            "raised_on": finding.raised_on.label if finding.raised_on else None,
            "original_code": finding.code or None,
            "on_unchanged_lines": found.late.get(finding.id),
            "on_earlier_fix": found.on_fixes.get(finding.id),
            "thread": _thread_json(review, finding),
            "check": check.status if (check := finding.check_on(version)) else None,
            "weak_evidence": weaknesses(finding, version) if version else [],
            "claim": claims.get(finding.id),
            "github_claim": threads.get(finding.id),
            "repeats": len(finding.repeats),
            "trusted": finding.trusted,
            "assessments": [assessment_json(review, a) for a in finding.assessments],
        }
        for finding in findings
    ]


def raised_json(review: Review, finding: Finding, found: Locations) -> Json:
    return {"label": finding.label, "finding": findings_json(review, [finding], found)[0]}


def required_json(review: Review, added: Sequence[Finding]) -> Json:
    labels = [finding.label for finding in added]
    findings = findings_json(review, added, Locations({}, {}, []))
    return {"label": labels[0] if labels else None, "labels": labels, "findings": findings}


def undone_json(undone: Undone) -> Json:
    return {"undone": undone.event, "finding": undone.finding, "what": undone.what}


def _location(location: Location) -> Json:
    path, first, last = location.anchor
    lined = first and location.status != "gone"
    return {
        "path": path,
        "line": first if lined else None,
        "end_line": last if lined else None,
        "status": location.status,
        "unsure": location.unsure,
    }
