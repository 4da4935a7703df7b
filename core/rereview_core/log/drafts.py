"""What each action writes down. Whether it may is for `kinds.check` to say."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.lanes import route
from rereview_core.log.events import Draft
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Submission, Version
from rereview_core.review.severity import DEFAULT_SEVERITY, gravest
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS


class NewReview(NamedTuple):
    """All that a review starts with."""

    name: str
    title: str
    text: str
    base: str
    base_ref: str | None = None
    branch: str | None = None
    plan: str = ""
    rules: str = ""
    pr_url: str = ""


class NewFinding(NamedTuple):
    """A finding before it has a label."""

    title: str
    body: str = ""
    severity: str = DEFAULT_SEVERITY
    anchor: Anchor | None = None
    repro: str = ""
    # The anchored lines, which the action reads from the version.
    code: str = ""
    origin: Json | None = None


class NewAssessment(NamedTuple):
    """An assessment before it is recorded."""

    transition: str
    assessor: str
    evidence: Sequence[Evidence] = ()
    note: str = ""
    by: Finding | None = None
    self_review: str = ""


def opening(new_review: NewReview) -> Draft:
    return Draft("opened", {**new_review._asdict(), "label": "r1"})


def revision(review: Review, text: str, plan: str, rules: str) -> Draft:
    data = {"label": review.next_label("r"), "text": text, "plan": plan, "rules": rules}
    return Draft("brief", data)


def submission(
    review: Review,
    work: Submission,
    worker: str | None = None,
    claims: Mapping[str, str] | None = None,
    journal: tuple[str, str] | None = None,
) -> Draft:
    """`claims` go by finding id; `journal` is its head and its blob's hash."""
    handoff = review.last_handoff()
    head, blob = journal or ("", "")
    # Leaving in_review for the worker's lanes would be a rejection, so there it stays.
    goal = "in_review" if review.lane == "in_review" else "for_review"
    data = {
        "label": review.next_label("v"),
        "work": work._asdict(),
        "brief": review.brief.id,
        "worker": worker or (handoff.worker if handoff else None),
        "claims": dict(claims or {}),
        "journal_head": head,
        "journal": blob,
        "lanes": hops(review, goal),
    }
    return Draft("version", data, (blob,) if blob else ())


def repeats_latest(review: Review, draft: Draft, named_worker: str | None) -> bool:
    """Whether a submission would add nothing to the latest version, which still stands."""
    latest, data = review.latest_version, draft.data
    if latest is None or any(review.saw(cycle.id, latest.id) for cycle in review.cycles):
        return False
    work = data["work"]
    return (
        review.lane in ("for_review", "in_review", "approved")
        and (work["tree"], work["left_out"]) == (latest.work.tree, latest.work.left_out)
        and work["base"] == latest.work.base
        and review.brief.content == latest.brief.content
        and named_worker in (None, latest.worker)
        and data["journal_head"] in ("", latest.journal_head)
        and data["claims"].items() <= latest.claims.items()
    )


def raising(review: Review, version: Version | None, remark: NewFinding) -> Draft:
    data = {
        **remark._asdict(),
        "title": " ".join(remark.title.split("\n")).strip(),
        "origin": remark.origin or {},
        "label": review.next_label("F"),
        "version": version.id if version else None,
        "lanes": _into_review(review, reopens=True),
    }
    return Draft("finding", data)


def amendment(
    review: Review,
    finding: Finding,
    changes: Json,
    *,
    anchored: tuple[Version, str] | None = None,
    reason: str = "",
    self_review: str = "",
) -> Draft:
    """`anchored` is the version that a new anchor is counted in, and the code it finds there."""
    graver = gravest(finding.severity, changes.get("severity", "note")) != finding.severity
    insists = graver and finding.open
    data = {
        "finding": finding.id,
        "changes": changes,
        "version": anchored[0].id if anchored else None,
        "code": anchored[1] if anchored else "",
        "insists": insists,
        "reason": reason,
        "self_review": self_review,
        "lanes": _into_review(review, reopens=True) if insists else [],
    }
    return Draft("amendment", data)


def repetition(finding: Finding, version: Version | None, remark: NewFinding) -> Draft:
    """The finding was reported again. That neither opens nor closes it."""
    data = {
        "finding": finding.id,
        "version": version.id if version else None,
        "title": remark.title,
        "body": remark.body,
        "origin": remark.origin or {},
    }
    return Draft("repeat", data)


def assessment(
    review: Review, version: Version, finding: Finding, judgement: NewAssessment
) -> Draft:
    by = judgement.by
    reopens = bool(by) or (TRANSITIONS[judgement.transition].to_open and not finding.open)
    data = {
        "finding": finding.id,
        "version": version.id,
        "transition": judgement.transition,
        "assessor": judgement.assessor,
        "evidence": [item.as_json() for item in judgement.evidence],
        "note": judgement.note.strip(),
        "by": by.id if by else None,
        "by_severity": gravest(by.severity, finding.severity) if by else None,
        "self_review": judgement.self_review.strip(),
        "lanes": _into_review(review, reopens=reopens),
    }
    return Draft("assessment", data, tuple(e.output for e in judgement.evidence if e.output))


def hops(review: Review, goal: str) -> list[str]:
    """The legal hops to `goal`, from the present lane on; none if there is no need or no way."""
    found = route(review.lane, goal)
    return list(found) if found and len(found) > 1 else []


def _into_review(review: Review, *, reopens: bool) -> list[str]:
    """A reviewer's first act claims the review, and a new defect takes back an approval."""
    if review.lane == "for_review" or (reopens and review.lane == "approved"):
        return hops(review, "in_review")
    return []
