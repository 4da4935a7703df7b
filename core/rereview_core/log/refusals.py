"""What is refused to a new event, although the format admits it in a stored one."""

from collections.abc import Sequence

from rereview_core.checks.commands import commands_of
from rereview_core.checks.statuses import FAILED, REGRESSED
from rereview_core.errors import BadInput, Refused
from rereview_core.log import bodies, rules
from rereview_core.log.events import Event
from rereview_core.names import same_person
from rereview_core.review.evidence import Evidence, read_evidence
from rereview_core.review.model import APPROVED, Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, VOUCHING, Transition, check_applies
from rereview_core.text import listed

_DESPITE = "or say why it stands all the same, with --despite REASON"


def check_may_assess(
    review: Review,
    version: Version,
    finding: Finding,
    transition: Transition,
    names: tuple[str, ...],
    self_review: str,
) -> None:
    """All that can be said against an assessment before its evidence is captured."""
    if finding.dropped_by:
        message = f"{finding.label} is no longer in the brief, so it needs no decision."
        raise Refused("wrong-transition", message, (finding.label,))
    check_applies(transition, finding.label, finding.open, finding.kind)
    rules.check_assessable(review, version, finding, transition, names, self_review)
    if not transition.to_open:
        rules.check_not_own_work(review, version, names, self_review)


def contradiction(
    review: Review,
    version: Version,
    finding: Finding,
    transition: str,
    evidence: Sequence[Evidence] = (),
) -> str:
    """What is known to speak against a decision, so that it needs a `despite`."""
    passed = {item.command for item in evidence if item.passed}
    own = commands_of(review, finding, version)
    for result in finding.results_on(version) if transition in VOUCHING else ():
        # Another command that passes takes the place of one that was only tried.
        stands = result.command in own or not passed
        if result.status in FAILED and result.command not in passed and stands:
            return f"`{result.command}` fails on {version.label}"
    if transition == "fixed" and _nothing_changed(review, version, finding):
        return "no file, commit or brief has changed since it was raised"
    return ""


def regressions(review: Review, version: Version) -> list[Finding]:
    checks = ((finding, finding.check_on(version)) for finding in review.findings.values())
    return [finding for finding, check in checks if check and check.status == REGRESSED]


def judges_own_submission(version: Version, actor: str) -> bool:
    """With no worker on record this is allowed, and shown as a self-review."""
    return version.worker is None and same_person(version.actor, actor)


def assessed(review: Review, event: Event, data: bodies.AssessmentBody) -> None:
    finding, version = review.findings[data["finding"]], review.versions[data["version"]]
    transition = TRANSITIONS[data.get("word", data["transition"])]
    names = (data["assessor"], event.actor)
    check_may_assess(review, version, finding, transition, names, data["self_review"])
    evidence = [read_evidence(item) for item in data["evidence"]]
    if any(item.kind == "run" and not item.command.strip() for item in evidence):
        raise BadInput("empty-command", "An empty command is no evidence. Is a variable unset?")
    against = contradiction(review, version, finding, transition.name, evidence)
    if against and not data.get("despite"):
        message = f"{finding.label} cannot be '{transition.name}': {against}. "
        other = "Reopen it" if transition.name == "holds" else "Choose another transition"
        raise Refused("contradicted", f"{message}{other}, {_DESPITE}.", (finding.label,))


def amended(review: Review, event: Event, data: bodies.AmendmentBody) -> None:
    if review.latest_version and rules.weakens(review.findings[data["finding"]], data["changes"]):
        rules.check_not_own_work(review, review.latest_version, (event.actor,), data["self_review"])


def judged(review: Review, event: Event, data: bodies.VerdictBody) -> None:
    version = review.versions[data["version"]]
    if data["verdict"] != APPROVED:
        if not review.open_feedback:
            raise rules.no_rationale(review, "Raise a finding, find a requirement unmet, or give")
        return
    rules.check_not_own_work(review, version, (event.actor,), data["self_review"])
    labels = tuple(finding.label for finding in regressions(review, version))
    if labels and not data.get("despite"):
        message = f"Cannot approve {review.name}. A check found {listed(labels)} regressed. "
        raise Refused("contradicted", f"{message}Reopen each, {_DESPITE}.", labels)


def _nothing_changed(review: Review, version: Version, finding: Finding) -> bool:
    reopenings = [a for a in finding.assessments if a.transition == "reopened" and a.trusted]
    then = reopenings[-1].version if reopenings else finding.raised_on
    since = reopenings[-1].id if reopenings else finding.id
    if then is None or then.work.tree != version.work.tree:
        return False
    # A snapshot of uncommitted work is a new commit each time, and nobody wrote its message.
    rewritten = then.work.head != version.work.head and version.work.source == "commit"
    known = [brief for brief in review.briefs.values() if review.saw(since, brief.id)][-1]
    return not rewritten and known.content == review.brief.content
