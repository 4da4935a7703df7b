"""The record of a round, whose digest is its receipt's `resolution_hash`.

The log keeps an outline that names assessments by event. The record is the outline with those
events' own words filled in, so evidence is stored once and any clone rebuilds the same bytes.
"""

from collections.abc import Iterable, Mapping

from rereview_core.canonical import Json, canonical_json
from rereview_core.checks.weakness import weak_findings
from rereview_core.log.events import Event
from rereview_core.receipts.bindings import NO_RESOLUTION, digest
from rereview_core.receipts.layout import record_path
from rereview_core.receipts.report import Decisions, ReceiptCheck, Requirement, failed, proved
from rereview_core.receipts.stored_json import read_object
from rereview_core.review.model import Assessment, Finding, Verdict, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS
from rereview_core.text import first_few, listed

RECORD_FORMAT = 1
# Starts the signed `task_id` of a receipt that has a record, so that removing the record shows.
TASK_PREFIX = "rereview:"

_FILES_NAMED = 10
_ASSESSMENT_FIELDS = ("transition", "assessor", "evidence", "note", "by", "self_review")


def record_outline(
    review: Review,
    verdict: Verdict,
    version: Version,
    *,
    previous: Verdict | None,
    follows: Json | None,
    not_reviewed: Iterable[tuple[str, str]],
) -> Json:
    """`previous` is the verdict of the receipt before: whatever it had not seen is this round's."""

    def in_round(event_id: str) -> bool:
        return previous is None or not review.saw(previous.id, event_id)

    findings = review.findings.values()
    decisive = set(verdict.assessments)
    assessed = [
        (f, a) for f in findings for a in f.assessments if in_round(a.id) or a.id in decisive
    ]
    self_reviews = [
        *((a.assessor, a.self_review) for _, a in assessed),
        *((a.actor, a.self_review) for f in findings for a in f.amendments if in_round(a.id)),
        (verdict.actor, verdict.self_review),
    ]
    return {
        "v": RECORD_FORMAT,
        "review": {"id": review.id, "name": review.name},
        "round": verdict.number,
        "verdict": {"event": verdict.id, "verdict": verdict.verdict, "by": verdict.actor},
        "version": _version(version),
        "brief": verdict.brief.label,
        "follows": follows,
        "findings": [_finding(finding) for finding in findings],
        "assessments": [
            {"event": a.id, "finding": f.label, "decisive": a.id in decisive, **_later_keys(a)}
            for f, a in assessed
        ],
        "requirements": [
            {"label": f.label, "text": f.title, "state": _standing(f)} for f in review.requirements
        ],
        "weak_evidence": [
            {"finding": label, "reasons": reasons}
            for label, reasons in weak_findings(review, version).items()
        ],
        "despite": verdict.despite,
        "self_reviews": [{"by": by, "reason": r} for by, r in dict.fromkeys(self_reviews) if r],
        "overrides": [
            {"by": move.actor, "lane": move.to_lane, "reason": move.reason}
            for move in review.moves
            if move.is_override and in_round(move.id)
        ],
        "not_reviewed": [{"path": path, "reason": why} for path, why in sorted(set(not_reviewed))],
    }


def assessment_events(review: Review) -> dict[str, Event]:
    return {event.id: event for event in review.events_of("assessment")}


def record_bytes(outline: Json, assessments: Mapping[str, Event]) -> bytes:
    """`assessments` are the log's events by id. If one is gone, the digest will not fit."""

    def filled(entry: Json) -> Json:
        event = assessments.get(entry["event"])
        return entry | {name: event.data.get(name) for name in _ASSESSMENT_FIELDS if event}

    return canonical_json(outline | {"assessments": list(map(filled, outline["assessments"]))})


def _later_keys(assessment: Assessment) -> Json:
    """They go in the outline, so that every release fills it in to the same bytes."""
    word = assessment.transition if TRANSITIONS[assessment.transition].stored_as else ""
    return {key: text for key, text in (("word", word), ("despite", assessment.despite)) if text}


def _standing(requirement: Finding) -> str:
    return (
        "undecided"
        if requirement.only_asked_for
        else "unmet"
        if requirement.open
        else requirement.state
    )


def _version(version: Version) -> Json:
    work = version.work
    commits = {"base": work.base, "head": work.head, "tree": work.tree}
    return {"label": version.label, "worker": version.worker, **commits}


def _finding(finding: Finding) -> Json:
    return {
        "event": finding.id,
        "label": finding.label,
        "title": finding.title,
        "severity": finding.severity,
        "open": finding.open,
    }


def check_record(binding: Json, record: bytes | None) -> list[ReceiptCheck]:
    bound = binding.get("resolution_hash")
    if not str(binding.get("task_id")).startswith(TASK_PREFIX) or bound == NO_RESOLUTION:
        return []
    name, path = "round record", record_path(binding.get("pass_index", 0))
    if record is None:
        return [failed(name, "record-missing", f"{path} was removed")]
    if digest(record) != bound:
        return [failed(name, "record-differs", f"{path} was changed after it was signed")]
    return [proved(name, "every assessment, assessor and piece of evidence is as signed")]


def record_notes(number: int, binding: Json, record: bytes | None) -> list[str]:
    if record is None or digest(record) != binding.get("resolution_hash"):
        return []
    try:
        fields = read_object(record)
        if fields["v"] == RECORD_FORMAT:
            return _admissions(number, fields)
    except (ValueError, KeyError, TypeError):
        pass  # Signed as it is, but not in a shape that this release knows: say so below.
    return [f"The record of pass {number} is in a format that this release cannot read."]


def recorded_decisions(binding: Json, record: bytes | None) -> Decisions:
    """Nothing, unless the record is the signed one. Older records have neither list."""
    if record is None or digest(record) != binding.get("resolution_hash"):
        return Decisions()
    try:
        fields = read_object(record)
        required, weak = fields.get("requirements", ()), fields.get("weak_evidence", ())
        return Decisions(
            tuple(Requirement(*(str(one[key]) for key in Requirement._fields)) for one in required),
            tuple((str(one["finding"]), "; ".join(one["reasons"])) for one in weak),
            len(fields["not_reviewed"]),
        )
    except (ValueError, KeyError, TypeError):
        return Decisions()  # `record_notes` says that it cannot be read.


def _admissions(number: int, record: Json) -> list[str]:
    notes = []
    if follows := record["follows"]:
        notes.append(
            f"This is a new chain, because the {listed(follows['changed'])} changed. The one "
            f"before ended with pass {follows['pass']} ({follows['verdict']}), {follows['anchor']}."
        )
    notes += [
        f"Pass {number} holds a self-review by {entry['by']}: {entry['reason']}"
        for entry in record["self_reviews"]
    ]
    notes += [
        f"Before pass {number}, {entry['by']} forced the review to {entry['lane']} (an override)."
        for entry in record["overrides"]
    ]
    notes += [
        f"In pass {number}, the evidence for {weak['finding']} is weak: {listed(weak['reasons'])}."
        for weak in record.get("weak_evidence", ())
    ]
    if despite := record.get("despite"):
        notes.append(f"Pass {number} approves despite a regression: {despite}")
    if files := [f"{entry['path']} ({entry['reason']})" for entry in record["not_reviewed"]]:
        notes.append(f"Not reviewed in pass {number}: {first_few(files, _FILES_NAMED)}.")
    return notes
