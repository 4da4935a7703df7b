"""What each action writes down. Whether it may is for `kinds.check` to say."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.lanes import route
from rereview_core.log.events import Draft, Event
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import (
    Assessment,
    CheckResult,
    Finding,
    Subject,
    Submission,
    Version,
)
from rereview_core.review.severity import DEFAULT_SEVERITY, gravest
from rereview_core.review.state import Review
from rereview_core.review.transitions import DEFECT, REQUIREMENT, TRANSITIONS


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
    kind: str = DEFECT
    also: Sequence[Anchor] = ()
    about: Subject | None = None


class NewAssessment(NamedTuple):
    """An assessment before it is recorded."""

    transition: str
    assessor: str
    evidence: Sequence[Evidence] = ()
    note: str = ""
    by: Finding | None = None
    self_review: str = ""
    despite: str = ""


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
    *,
    submitter: str | None = None,
    cites: Mapping[str, Sequence[Anchor]] | None = None,
    proofs: Mapping[str, str] | None = None,
) -> Draft:
    """Claims and their evidence go by finding id; `journal` is its head and its blob's hash."""
    handoff = review.last_handoff(submitter) or review.last_handoff()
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
        **_given(cites={key: tuple(at) for key, at in (cites or {}).items()}, proofs=proofs),
    }
    return Draft("version", data, (blob,) if blob else ())


def repeats_latest(
    review: Review, draft: Draft, named_worker: str | None, *, withheld: bool = False
) -> bool:
    """Whether a submission would add nothing to the latest version, which still stands.

    If that is `withheld` from other clones, a commit of the same files lets them review it.
    """
    latest, data = review.latest_version, draft.data
    if latest is None or any(review.saw(cycle.id, latest.id) for cycle in review.cycles):
        return False
    work = data["work"]
    is_other_commit = work["source"] == "commit" and work["head"] != latest.work.head
    if withheld and is_other_commit and review.lane != "approved":
        return False
    return (
        review.lane in ("for_review", "in_review", "approved")
        and (work["tree"], work["left_out"]) == (latest.work.tree, latest.work.left_out)
        and work["base"] == latest.work.base
        and review.brief.content == latest.brief.content
        and named_worker in (None, latest.worker)
        and data["journal_head"] in ("", latest.journal_head)
        and data["claims"].items() <= latest.claims.items()
        and data.get("cites", {}).items() <= latest.cites.items()
        and data.get("proofs", {}).items() <= latest.proofs.items()
    )


def raising(review: Review, version: Version | None, remark: NewFinding) -> Draft:
    data = {
        **{key: getattr(remark, key) for key in ("body", "severity", "anchor", "repro", "code")},
        **_given(
            kind=remark.kind != DEFECT and remark.kind,
            also=remark.also,
            about=remark.about and remark.about._asdict(),
        ),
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
    by, chosen = judgement.by, TRANSITIONS[judgement.transition]
    reopens = bool(by) or (chosen.to_open and not finding.open)
    data = {
        "finding": finding.id,
        "version": version.id,
        "transition": chosen.stored_as or chosen.name,
        **_given(word=chosen.stored_as and chosen.name, despite=judgement.despite.strip()),
        "assessor": judgement.assessor,
        "evidence": [item.as_json() for item in judgement.evidence],
        "note": judgement.note.strip(),
        "by": by.id if by else None,
        "by_severity": gravest(by.severity, finding.severity) if by else None,
        "self_review": judgement.self_review.strip(),
        "lanes": _into_review(review, reopens=reopens),
    }
    return Draft("assessment", data, tuple(e.output for e in judgement.evidence if e.output))


def restatement(review: Review, finding: Finding, made: Assessment) -> Draft:
    """A decision again, for a second verdict on the version that it was made on."""
    word = "holds" if not finding.open else "unmet" if finding.kind == REQUIREMENT else "still-open"
    evidence = [
        item._replace(status="") for item in made.evidence if finding.open or not item.failed
    ]
    note = made.note or f"As decided before on {made.version.label}."
    word = made.transition if made.transition == "partly-fixed" else word
    again = NewAssessment(word, made.assessor, evidence, note, None, made.self_review, made.despite)
    return assessment(review, made.version, finding, again)


def reply(text: str, finding: Finding | None, act: str = "says", *, by_worker: bool) -> Draft:
    data = {"finding": finding and finding.id, "act": act, "text": text.strip()}
    return Draft("reply", {**data, "by_worker": by_worker})


def check(version: Version, results: Sequence[CheckResult], *, bounced: bool = False) -> Draft:
    data = {"version": version.id, "results": [r._asdict() for r in results], "bounced": bounced}
    return Draft("check", data, tuple(result.output for result in results if result.output))


def failure(version: Version, result: CheckResult) -> Draft:
    """A check that failed, in a form that every release reads: the finding was reported again."""
    said = {"title": f"`{result.command}` fails", "body": "", "origin": {}}
    data = {"finding": result.finding, "version": version.id, **said, "result": result._asdict()}
    return Draft("repeat", data, (result.output,) if result.output else ())


def requirements(added: Sequence[str], dropped: Sequence[str], *, checklist: bool) -> Draft:
    return Draft("requirements", {"added": added, "dropped": dropped, "checklist": checklist})


def undo(event: Event) -> Draft:
    return Draft("undo", {"event": event.id})


def _given(**fields: object) -> Json:
    """Keys that format 1 began without are written only when they say something."""
    return {key: value for key, value in fields.items() if value}


def hops(review: Review, goal: str) -> list[str]:
    """The legal hops to `goal`, from the present lane on; none if there is no need or no way."""
    found = route(review.lane, goal)
    return list(found) if found and len(found) > 1 else []


def _into_review(review: Review, *, reopens: bool) -> list[str]:
    """A reviewer's first act claims the review, and a new defect takes back an approval."""
    if review.lane == "for_review" or (reopens and review.lane == "approved"):
        return hops(review, "in_review")
    return []
