"""Whether an event may follow what its author had seen: one rule for each kind."""

from collections.abc import Container
from itertools import pairwise

from rereview_core.errors import BadInput, Refused
from rereview_core.lanes import ENDED_LANES, NEXT_LANES, SETTLED_LANES, rejects
from rereview_core.log import bodies
from rereview_core.log.events import FORMAT, Event
from rereview_core.log.undo import last_undoable
from rereview_core.names import parse_person, parse_review_name, same_person
from rereview_core.pointers import parse_pointer
from rereview_core.review.evidence import read_evidence
from rereview_core.review.gate import standing_approval
from rereview_core.review.model import APPROVED, CHANGES_REQUESTED, Finding, Version
from rereview_core.review.rounds import Round
from rereview_core.review.severity import gravest
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, Transition, check_applies, check_evidence
from rereview_core.text import listed

MAX_TITLE = 1_000


def belongs(review: Review, event: Event) -> None:
    opens = event.kind == "opened" and event.format == FORMAT
    _require(opens == (not review.events) and event.review == (review.id or event.id), "review")


def follows(review: Review, event: Event) -> None:
    """What holds for every kind that changes a review's state."""
    if event.kind not in ("move", "handoff"):
        check_not_ended(review)
    known: dict[str, Container[str]] = {
        "brief": review.briefs,
        "version": review.versions,
        "finding": review.findings,
        "by": review.findings,
    }
    for key, things in known.items():
        value = event.data.get(key)
        _require(value is None or (isinstance(value, str) and value in things), key)
    if event.kind not in ("verdict", "move") and (lanes := event.data.get("lanes")):
        _require(len(lanes) > 1 and _is_legal(review, lanes), "lanes")
        _require(not rejects(lanes) and lanes[-1] not in SETTLED_LANES, "lanes")


def check_not_ended(review: Review) -> None:
    if review.lane in ENDED_LANES:
        raise Refused(
            "review-ended",
            f"{review.name} is {review.lane}. Start a new review, or take this one up again with "
            f"`rereview move {review.name} in_progress --force`.",
        )


def check_not_own_work(
    review: Review, version: Version, names: tuple[str, ...], why: str, *, stored: bool = False
) -> None:
    """An author may close findings or approve only with a reason, `why`, that stays visible.

    Of a `stored` event, format 1 asks that only of the worker.
    """
    for work in () if why.strip() else (version, review.version()):
        for author in [work.worker] if stored else review.authors(work):
            if any(same_person(author, name) for name in names):
                role = "the worker" if author == work.worker else "an author"
                raise Refused(
                    "self-review",
                    f"{author} is {role} of {work.label}, and cannot pass their own work. "
                    "Let someone else do it, or give a reason with --self-review.",
                )


def check_assessable(
    review: Review,
    version: Version,
    finding: Finding,
    transition: Transition,
    names: tuple[str, ...],
    self_review: str,
) -> None:
    check_not_ended(review)
    check_applies(transition, finding.label, finding.open)
    if finding.raised_on and finding.raised_on.position > version.position:
        raise Refused(
            "older-version",
            f"{finding.label} was raised on {finding.raised_on.label}, after {version.label}. "
            "Assess it on that version or a later one.",
            (finding.label,),
        )
    if not transition.to_open:
        check_not_own_work(review, version, names, self_review, stored=True)


def check_round_complete(
    review: Review, version: Version, *, approving: bool, recorded: bool = False
) -> None:
    approval, against = standing_approval(review)
    # Another tool's approval is unsigned, so it is no reason to refuse a signed one.
    stands = approval and not against and approval.id not in review.mirrored_ids
    if approving and approval and stands and version == approval.version:
        raise Refused(
            "already-approved",
            f"{approval.actor} has approved {version.label} already, and that stands.",
        )
    if obstacles := Round(review, version).obstacles(approving=approving, recorded=recorded):
        raise Refused(
            obstacles[0].code,
            f"Cannot {'approve' if approving else 'reject'} {review.name}. "
            + " ".join(obstacle.message for obstacle in obstacles),
            tuple(label for obstacle in obstacles for label in obstacle.findings),
        )


def _require(holds: bool, what: str) -> None:
    """For what no action of ours can get wrong, but an event from elsewhere can."""
    if not holds:
        raise _misfit(what)


def _misfit(what: str) -> BadInput:
    return BadInput("malformed-event", f"The event's {what} does not fit the log before it.")


def _is_legal(review: Review, lanes: list[str]) -> bool:
    steps = list(pairwise(lanes))
    return (
        lanes[0] == review.lane
        and all(goal in NEXT_LANES[start] for start, goal in steps)
        and not any(map(rejects, steps[:-1]))
    )


def opened(review: Review, event: Event, data: bodies.OpenedBody) -> None:
    _require(parse_review_name(data["name"]) == data["name"], "name")
    revised(review, event, data)


def revised(_review: Review, event: Event, data: bodies.BriefBody) -> None:
    if not data["text"].strip():
        raise BadInput("empty-brief", "The brief is empty. Say in it what is asked for.")


def submitted(review: Review, event: Event, data: bodies.VersionBody) -> None:
    claimed = {*data["claims"], *data.get("cites", ()), *data.get("proofs", ())}
    _require(claimed <= review.findings.keys(), "claim")


def _check_title(title: str) -> None:
    if not title.strip() or len(title) > MAX_TITLE:
        raise BadInput(
            "bad-title",
            f"A finding needs a title of up to {MAX_TITLE:,} characters. Put the rest in its body.",
        )


def raised(_review: Review, event: Event, data: bodies.FindingBody) -> None:
    _check_title(data["title"])
    _require(data["version"] is not None or data["anchor"] is None, "anchor")


def amended(review: Review, event: Event, data: bodies.AmendmentBody) -> None:
    finding, changes = review.findings[data["finding"]], data["changes"]
    if not changes:
        raise BadInput("no-change", f"That leaves {finding.label} as it is. Say what to change.")
    _check_title(changes.get("title", finding.title))
    _require("anchor" not in changes or data["version"] is not None, "anchor")
    severity = changes.get("severity", finding.severity)
    lowers = gravest(severity, finding.severity) != severity
    if lowers and not data["reason"].strip():
        raise Refused(
            "needs-reason",
            f"Lowering {finding.label} from {finding.severity} to {severity} needs a reason. "
            "Give one with --reason.",
            (finding.label,),
        )
    if review.latest_version and weakens(finding, changes):
        names = (event.actor,)
        check_not_own_work(review, review.latest_version, names, data["self_review"], stored=True)


def weakens(finding: Finding, changes: bodies.Changes) -> bool:
    """Whether an amendment does more than add to a finding."""
    severity = changes.get("severity", finding.severity)
    keeps_body = finding.body.strip() in changes.get("body", finding.body)
    only_adds = keeps_body and changes.keys() <= {"severity", "body"}
    return gravest(severity, finding.severity) != severity or not only_adds


def assessed(review: Review, event: Event, data: bodies.AssessmentBody) -> None:
    finding, transition = review.findings[data["finding"]], TRANSITIONS[data["transition"]]
    version = review.versions[data["version"]]
    word = TRANSITIONS[data.get("word", transition.name)]
    _require((word.stored_as or word.name) == transition.name, "transition")
    parse_person(data["assessor"], "assessor")
    names = (data["assessor"], event.actor)
    check_assessable(review, version, finding, word, names, data["self_review"])
    evidence = [read_evidence(item) for item in data["evidence"]]
    check_evidence(word, finding.label, evidence, data["note"], data["by"] is not None)
    if by := review.findings.get(data["by"] or ""):
        if by is finding or not by.open:
            raise Refused(
                "bad-replacement",
                f"{by.label} cannot replace {finding.label}. Name another finding that is open.",
                (finding.label,),
            )
        _require(data["by_severity"] == gravest(by.severity, finding.severity), "severity")


def no_rationale(review: Review, ways: str) -> Refused:
    return Refused(
        "no-rationale",
        f"{review.name} cannot go back to the worker without a rationale, even by force. "
        f"{ways} a message (--message or --feedback-file).",
    )


def _check_cycle(review: Review, data: bodies.PassageBody, *, findings_suffice: bool) -> None:
    cycle, pointer = data["cycle"], data["review_ref"]
    if not rejects(data["lanes"]):
        _require(cycle is None and pointer is None, "feedback")
        return
    if cycle is None:
        raise _misfit("feedback")
    # A message given with no open finding has become one by now.
    if not review.open_findings or not (findings_suffice or cycle["message"].strip()):
        raise no_rationale(review, "Raise a finding, or give" if findings_suffice else "Give")
    parsed = parse_pointer(pointer or "")
    _require(parsed is not None and parsed.cycle == str(cycle["number"]), "pointer")
    result = data["review_result"] or {}
    _require(result.get("reference") == pointer, "result")
    _require(result.get("verdict") == CHANGES_REQUESTED, "result")
    _require(set(cycle["findings"]) == {f.id for f in review.open_findings}, "list of findings")


def judged(review: Review, event: Event, data: bodies.VerdictBody) -> None:
    version, lanes = review.versions[data["version"]], data["lanes"]
    approving = data["verdict"] == APPROVED
    _require(_is_legal(review, lanes) and lanes[-2] == "in_review", "lanes")
    _require(lanes[-1] == "approved" if approving else rejects(lanes), "lanes")
    check_round_complete(review, version, approving=approving, recorded=True)
    _check_cycle(review, data, findings_suffice=True)
    rested_on = {assessment.id for assessment in Round(review, version).assessments}
    _require(set(data["assessments"]) == rested_on, "list of assessments")
    _require(data["brief"] == review.brief.id, "brief")
    if approving:
        check_not_own_work(review, version, (event.actor,), data["self_review"], stored=True)


def moved(review: Review, event: Event, data: bodies.MoveBody) -> None:
    lanes = data["lanes"]
    start, goal = lanes[0], lanes[-1]
    _require(start == review.lane, "lanes")
    _check_cycle(review, data, findings_suffice=False)
    if start == goal and not rejects(lanes):
        raise Refused("illegal-move", f"{review.name} is in {goal} already.")
    if data["forced"] or start == goal:
        return
    if goal == "approved" or (goal == "done" and not standing_approval(review).open):
        raise Refused(
            "needs-approval",
            f"{review.name} has no approval that stands. Use `rereview approve {review.name}`; "
            "--force records an override, which opens no gate.",
        )
    if not _is_legal(review, lanes):
        ways = f"can go to {listed(NEXT_LANES[start], 'or')}" if NEXT_LANES[start] else "is final"
        raise Refused(
            "illegal-move", f"{start} does not lead to {goal}: it {ways}. --force overrides that."
        )


def handed_off(review: Review, event: Event, data: bodies.HandoffBody) -> None:
    parse_person(data["worker"], "worker")
    _require(set(data["findings"]) <= review.findings.keys(), "list of findings")
    _require(set(data["cycles"]) <= {cycle.id for cycle in review.cycles}, "list of cycles")


def replied(_review: Review, _event: Event, data: bodies.ReplyBody) -> None:
    if not data["text"].strip():
        raise BadInput("empty-reply", "The reply is empty. Give its text.")


def checked(review: Review, _event: Event, data: bodies.CheckBody) -> None:
    _require(all(result["finding"] in review.findings for result in data["results"]), "finding")


def required(review: Review, event: Event, data: bodies.RequirementsBody) -> None:
    known = {finding.id for finding in review.requirements}
    _require({*data["added"], *data["dropped"]} <= known, "list of requirements")
    if data["dropped"] and review.latest_version:
        check_not_own_work(review, review.latest_version, (event.actor,), "")


def took_back(review: Review, event: Event, data: bodies.UndoBody) -> None:
    _require(last_undoable(review, event.actor, event.signer).id == data["event"], "event")
