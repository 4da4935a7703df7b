"""Assessments as JSON."""

from collections.abc import Mapping, Sequence

from rereview_core.canonical import Json
from rereview_core.review.model import Assessment, Finding
from rereview_core.review.rounds import awaiting_decision
from rereview_core.review.state import Review


def assessed_json(review: Review, findings: Sequence[Finding], left_out: Mapping[str, str]) -> Json:
    return {
        "assessments": [
            {"finding": f.label, **assessment_json(review, f.assessments[-1])} for f in findings
        ],
        "left_out": [{"finding": label, "reason": why} for label, why in left_out.items()],
        "undecided": [finding.label for finding in awaiting_decision(review)],
    }


def assessment_json(review: Review, assessment: Assessment) -> Json:
    return {
        "version": assessment.version.label,
        "transition": assessment.transition,
        "assessor": assessment.assessor,
        "evidence": [{**item.as_json(), "says": item.describe()} for item in assessment.evidence],
        "note": assessment.note or None,
        "by": review.findings[assessment.by].label if assessment.by else None,
        "self_review": assessment.self_review or None,
        "despite": assessment.despite or None,
        "trusted": assessment.trusted,
    }
