"""Drift that the log alone shows: brief, round, findings, lane, version and worker."""

from collections.abc import Iterable, Iterator

from rereview_core.handoff.delivery import handoff_command
from rereview_core.handoff.drift.model import Drift, Kind
from rereview_core.handoff.owed import cycle_name, due_to
from rereview_core.lanes import REVIEWER_LANES, SETTLED_LANES, WORKER_LANES
from rereview_core.log.kinds import changes_state
from rereview_core.names import same_person
from rereview_core.review.model import Brief, Finding, Handoff, Reply, Version
from rereview_core.review.revisions import text_changes
from rereview_core.review.severity import gravest
from rereview_core.review.state import Review
from rereview_core.review.timeline import describe_version, grounds_of
from rereview_core.text import listed

NOTHING = "none"
CUT = "left out by a size budget"
_PARTS_OF_A_BRIEF: tuple[tuple[Kind, str], ...] = (
    ("brief", "brief"),
    ("brief", "plan"),
    ("rules", "rules"),
)


def log_drift(then: Review, now: Review, worker: str) -> Iterator[Drift]:
    """`then` is the review just after the worker's last handoff, its lane hops included."""
    handoff = then.last_handoff(worker)
    late = _while_on_its_way(then, handoff)
    yield from _worker(now, worker)
    yield from _lane(then, now, worker)
    yield from _round(then, now, late)
    yield from _replies(then, now, late)
    yield from _version(then, now, worker)
    held = handoff.brief if handoff and handoff.built_on else None
    yield from _brief(held or then.brief, now.brief)
    left_out = dict.fromkeys(handoff.left_out if handoff else ())
    yield from _cut_parts(now, [part for part in left_out if part not in now.findings], worker)
    # While its version is with the reviewer, what is being written about that is only news.
    waits = now.lane in REVIEWER_LANES and _new_versions(then, now)
    due = {piece.finding for piece in due_to(now, worker)} if waits else set()
    for finding in now.findings.values():
        if finding.id in left_out:
            yield _cut_finding(now, finding)
        else:
            for item in _finding(then, now, finding, late):
                yield item._replace(mend="") if waits and finding not in due else item


def no_handoff(review: Review, worker: str) -> Drift:
    others = f" It was handed to {listed(workers_of(review))}." if review.handoffs else ""
    never = f"{worker} never had a handoff.{others}"
    if review.mirrored:
        never = (
            f"{worker} had no handoff from rereview, and no other prompt is on record.{others} "
            "`rereview audit` says which rounds would have been served."
        )
    advice = f"{never} Run `{handoff_command(review, worker)}`."
    return Drift("handoff", "handoff", NOTHING, f"brief {review.brief.label}", mend=advice)


def workers_of(review: Review) -> list[str]:
    """Those who had a handoff, the latest first."""
    names: dict[str, str] = {}
    for handoff in reversed(review.handoffs):
        names.setdefault(handoff.worker.casefold(), handoff.worker)
    return list(names.values())


def log_facts(review: Review) -> dict[tuple[Kind, str], str]:
    """All that `log_drift` compares, in its words, by kind and subject."""
    handoff, brief = review.last_handoff(), review.brief
    parts = zip(_PARTS_OF_A_BRIEF, brief.content, strict=True)
    return {
        ("worker", "worker"): handoff.worker if handoff else NOTHING,
        ("lane", "lane"): review.lane,
        ("round", "round"): _last_round(review),
        ("version", "version"): _version_text(review.latest_version),
        **({("replies", "replies"): str(len(said))} if (said := _said(review)) else {}),
        **{part: brief.label for part, text in parts if text},
        **{("findings", f.label): _finding_text(f) for f in review.findings.values()},
    }


def _while_on_its_way(then: Review, handoff: Handoff | None) -> set[str]:
    """The events between the building of a prompt and the record of its delivery."""
    if not (handoff and handoff.built_on):
        return set()
    return {event.id for event in then.events if not then.knew(handoff, event.id)}


def _names(names: Iterable[str]) -> str:
    return listed(dict.fromkeys(names))


def _worker(now: Review, worker: str) -> Iterator[Drift]:
    latest = now.last_handoff()
    if latest and not same_person(latest.worker, worker):
        advice = f"The work was handed to {latest.worker}. Ask the reviewer before you do any more."
        yield Drift("worker", "worker", worker, latest.worker, latest.actor, advice)


def _lane(then: Review, now: Review, worker: str) -> Iterator[Drift]:
    if then.lane == now.lane:
        return
    since = (event for event in now.events if not now.saw(then.events[-1].id, event.id))
    hops = [e for e in since if changes_state(e) and e.data.get("lanes")]
    if not hops:
        return  # A work package stays in Spec Kitty's lane, whatever hops the handoff walked.
    cause = next((e for e in reversed(hops) if e.data["lanes"][-1] == now.lane), hops[-1])
    by = cause.actor
    if cause.kind in ("version", "handoff"):
        by = cause.data["worker"] or by
    submitted = any(same_person(v.worker, worker) for v in _new_versions(then, now))
    advice = ""
    if now.lane in ("canceled", "blocked") or (now.lane in SETTLED_LANES and not submitted):
        advice = f"Stop: the review is {now.lane}."
    elif now.lane in WORKER_LANES and then.lane not in WORKER_LANES:
        advice = "The work is to be taken up again."
    reason = cause.data["reason"] if cause.kind == "move" else ""
    advice = "" if same_person(by, worker) else advice
    yield Drift("lane", "lane", then.lane, now.lane, by, advice, detail=reason)


def _endings(review: Review) -> list[tuple[str, str, str]]:
    """Each verdict and send-back in the log's order, as (id, who gave it, what it was)."""
    told = {cycle.id: cycle_name(review, cycle) for cycle in review.cycles}
    for verdict in review.counted_verdicts:
        outcome = "approved" if verdict.approves else "changes requested"
        told[verdict.id] = f"round {verdict.number}: {outcome}"
    return [(event.id, event.actor, told[event.id]) for event in review.events if event.id in told]


def _last_round(review: Review) -> str:
    endings = _endings(review)
    return endings[-1][2] if endings else NOTHING


def _round(then: Review, now: Review, late: set[str]) -> Iterator[Drift]:
    known = {key: what for key, _, what in _endings(then) if key not in late}
    if not (new := [ending for ending in _endings(now) if ending[0] not in known]):
        return
    cycles = [cycle for cycle in now.cycles if cycle.id not in known]
    advice = "Answer the new feedback." if cycles and now.lane not in SETTLED_LANES else ""
    said = "\n\n".join(cycle.message.strip() for cycle in cycles if cycle.message.strip())
    by = _names(actor for _, actor, _ in new)
    held = next(reversed(known.values()), NOTHING)
    yield Drift("round", "round", held, new[-1][2], by, advice, detail=said)


def _said(review: Review) -> list[Reply]:
    return [reply for reply in review.replies if not reply.by_worker]


def _replies(then: Review, now: Review, late: set[str]) -> Iterator[Drift]:
    known = [reply for reply in _said(then) if reply.id not in late]
    if new := [reply for reply in _said(now) if reply not in known]:
        counts = str(len(known) or NOTHING), str(len(known) + len(new))
        by, detail = _names(r.actor for r in new), "\n\n".join(r.text for r in new)
        yield Drift("replies", "replies", *counts, by, "Read the reviewer's reply.", detail=detail)


def _version_text(version: Version | None) -> str:
    return describe_version(version) if version else NOTHING


def _new_versions(then: Review, now: Review) -> list[Version]:
    return [version for version in now.versions.values() if version.id not in then.versions]


def _version(then: Review, now: Review, worker: str) -> Iterator[Drift]:
    if not (new := _new_versions(then, now)):
        return
    foreign = [version.label for version in new if not same_person(version.worker, worker)]
    advice = f"Someone else submitted {listed(foreign)}. Read it first." if foreign else ""
    by = _names(version.worker or version.actor for version in new)
    texts = _version_text(then.latest_version), _version_text(new[-1])
    yield Drift("version", "version", *texts, by, advice)


def _brief(then: Brief, now: Brief) -> Iterator[Drift]:
    for (kind, part), old, new in zip(_PARTS_OF_A_BRIEF, then.content, now.content, strict=True):
        if old != new:
            advice = f"Check your work against the changed {part}."
            diff = "\n".join(text_changes(old, new))
            yield Drift(kind, part, then.label, now.label, now.actor, advice, diff)


def _finding_text(finding: Finding, state: str = "") -> str:
    return f"{state or finding.state}, {finding.weight}"


def _cut_parts(now: Review, parts: list[str], worker: str) -> Iterator[Drift]:
    if parts:
        advice = f"Run `{handoff_command(now, worker)}` to get it."
        advice = "" if now.lane in SETTLED_LANES else advice
        yield Drift("truncated", "prompt", f"without {listed(parts)}", "whole", mend=advice)


def _cut_finding(now: Review, finding: Finding) -> Drift:
    wanted = finding.open and now.lane not in SETTLED_LANES
    advice = "Deal with this finding, which your last handoff lacked." if wanted else ""
    item = Drift("findings", finding.label, CUT, _finding_text(finding), finding.raised_by, advice)
    return item._replace(detail=finding.body, title=finding.title)


def _wording(finding: Finding) -> str:
    place = f"At {finding.anchor}" if finding.anchor else ""
    return "\n".join(filter(None, (finding.title, place, finding.body.strip(), finding.repro)))


def _finding(then: Review, now: Review, finding: Finding, late: set[str]) -> Iterator[Drift]:
    held = None if finding.id in late else then.findings.get(finding.id)
    wanted = finding.open and now.lane not in SETTLED_LANES
    item = Drift("findings", finding.label, NOTHING, _finding_text(finding), finding.raised_by)
    item = item._replace(title=finding.title)
    if held is None:
        advice = "Deal with this new finding." if wanted else ""
        yield item._replace(mend=advice, detail=finding.body)
        return
    known = {act.id for acts in (held.assessments, held.amendments) for act in acts} - late
    decisions = [a for a in finding.assessments if a.id not in known and a.transition != "holds"]
    if not finding.open and held.state == finding.state:
        decisions = []
    changed = _wording(held) != _wording(finding)
    reworded = changed or any(amendment.id in late for amendment in held.amendments)
    if not (decisions or reworded or _finding_text(held) != item.now):
        return
    advice = ""
    if not held.open or any(a.transition == "reopened" for a in decisions):
        advice = "It was reopened. Deal with it again."
    elif decisions:
        advice = f"It was found {decisions[-1].transition}. Deal with what is left."
        item = item._replace(now=_finding_text(finding, decisions[-1].transition))
    elif reworded or gravest(held.severity, finding.severity) != held.severity:
        advice = "It was amended. Read it again."
    amenders = [amendment.actor for amendment in finding.amendments if amendment.id not in known]
    yield item._replace(
        then=_finding_text(held),
        by=_names([*(a.assessor for a in decisions), *amenders]),
        mend=advice if wanted else "",
        diff="\n".join(text_changes(_wording(held), _wording(finding))) if changed else "",
        detail=grounds_of(now, decisions[-1]) if decisions else "",
    )
