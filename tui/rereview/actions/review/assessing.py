"""Deciding on findings: one transition with evidence, or confirming all that still hold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rereview.actions.checks.consent import NotAccepted, accept_command, may_run, unaccepted_setup
from rereview.actions.checks.rechecking import Grounds, recheck
from rereview.actions.checks.running import record_check, remember_failures
from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import editing, load
from rereview.actions.monitor import Monitor
from rereview.actions.tracking.following import cited
from rereview.workspace.context import Workspace
from rereview_core.checks.commands import awaits_a_look, commands_of
from rereview_core.checks.statuses import FAILED
from rereview_core.conversation.threads import answer_to
from rereview_core.errors import BadInput, Refused
from rereview_core.log import drafts
from rereview_core.log.refusals import check_may_assess, contradiction
from rereview_core.names import parse_person
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.review.offers import supporting
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, VOUCHING, Transition, transition_for


class Decision(NamedTuple):
    """What an assessor says, and where the evidence is to be captured from."""

    transition: str
    assessor: str
    cites: Sequence[Anchor] = ()
    # A command runs only if the user has accepted it, or it is among those `typed`.
    runs: Sequence[str] = ()
    commits: Sequence[str] = ()
    note: str = ""
    # The label of the finding that replaces these.
    by: str | None = None
    self_review: str = ""
    # Evidence that another action has captured from this very version.
    captured: Sequence[Evidence] = ()
    # Take each finding's passed autofix.
    autofix: bool = False
    # The commands that the user has just typed, which accepts them.
    typed: Sequence[str] = ()
    # Why it stands although a check, or the lack of any change, speaks against it.
    despite: str = ""
    # Take what is offered for each finding: the worker's citations, its hunks, its checks.
    offered: bool = False


class Assessed(NamedTuple):
    review: Review
    findings: list[Finding]
    # The labels that `confirm` left for a person, each with the reason.
    left_out: dict[str, str]


def assess(
    workspace: Workspace,
    name: str,
    labels: Sequence[str],
    decision: Decision,
    version_label: str | None = None,
    monitor: Monitor | None = None,
) -> Assessed:
    """Record one assessment for each finding: all of them, or none."""
    review = load(workspace, name)
    version = review.version(version_label)
    judgements = judge(workspace, review, version, labels, decision, monitor)
    return Assessed(*record_judgements(workspace, review, version, judgements), {})


def assess_each(
    workspace: Workspace,
    name: str,
    decisions: Mapping[str, Decision],
    version_label: str | None = None,
    monitor: Monitor | None = None,
) -> Assessed:
    """As `assess`, with a decision of its own for each label."""
    review = load(workspace, name)
    version = review.version(version_label)
    each = {review.finding(label): decision for label, decision in decisions.items()}
    judgements = _judge_each(workspace, review, version, each, Trials(workspace, version, monitor))
    return Assessed(*record_judgements(workspace, review, version, judgements), {})


def judge(
    workspace: Workspace,
    review: Review,
    version: Version,
    labels: Sequence[str],
    decision: Decision,
    monitor: Monitor | None = None,
    trials: Trials | None = None,
) -> dict[str, drafts.NewAssessment]:
    """Capture the evidence for a decision, by finding id. Only a failed command is recorded."""
    each = dict.fromkeys(map(review.finding, labels), decision)
    trials = trials or Trials(workspace, version, monitor)
    return _judge_each(workspace, review, version, each, trials)


def confirm(
    workspace: Workspace,
    name: str,
    assessor: str,
    version_label: str | None = None,
    self_review: str = "",
    monitor: Monitor | None = None,
) -> Assessed:
    """Record `holds` for each closed, undecided finding whose grounds still stand."""
    review = load(workspace, name)
    version, assessor = review.version(version_label), parse_person(assessor, "assessor")
    undecided, names = Round(review, version).undecided, (assessor, workspace.actor)
    closed = [finding for finding in undecided if not finding.open]
    for finding in closed:
        check_may_assess(review, version, finding, TRANSITIONS["holds"], names, self_review)
    trials = Trials(workspace, version, monitor)
    grounds = _rechecked(workspace, review, version, closed, trials)
    judgements, left_out = {}, {}
    for finding in undecided:
        evidence, note, doubt = grounds.get(finding, Grounds(doubt="it is open"))
        if doubt := doubt or contradiction(review, version, finding, "holds", evidence):
            left_out[finding.label] = doubt
        else:
            said = (assessor, evidence, note, None, self_review)
            judgements[finding.id] = drafts.NewAssessment("holds", *said)
    unseen = [r for r in trials.results if awaits_a_look(review.findings[r.finding], version, r)]
    record_check(workspace, review, version, unseen)
    return Assessed(*record_judgements(workspace, review, version, judgements), left_out)


def record_judgements(
    workspace: Workspace,
    seen: Review,
    version: Version,
    judgements: dict[str, drafts.NewAssessment],
) -> tuple[Review, list[Finding]]:
    with editing(workspace, seen.name, seen) as edit:
        review = edit.review
        for finding_id, judgement in judgements.items():
            by = review.findings[judgement.by.id] if judgement.by else None
            finding = review.findings[finding_id]
            edit.append(drafts.assessment(review, version, finding, judgement._replace(by=by)))
    return review, [review.findings[finding_id] for finding_id in judgements]


def _judge_each(
    workspace: Workspace,
    review: Review,
    version: Version,
    decisions: Mapping[Finding, Decision],
    trials: Trials,
) -> dict[str, drafts.NewAssessment]:
    if not decisions:
        raise BadInput("usage", "Name a finding to assess, such as F1.")
    # All that can be refused is refused before any command runs, since one may take minutes.
    made = {f: _without_commands(workspace, review, version, f, d) for f, d in decisions.items()}
    runs = [(f, command) for f, decision in decisions.items() for command in decision.runs]
    for finding, command in runs:
        if command in decisions[finding].typed:
            accept_command(workspace, command)
        if not may_run(workspace, trials.settings, review, finding, command):
            is_own = command in commands_of(review, finding, version)
            source = finding.label if is_own else "an assessment"
            raise NotAccepted(command, f"{source}, which you did not type")
    results = trials.run(review, runs)
    refused = [r for r in results if made[review.findings[r.finding]].transition in VOUCHING]
    remember_failures(workspace, review, version, refused)
    for (finding, _), result in zip(runs, results, strict=True):
        ran = trials.evidence(result)
        # For a finding that stays open, a command that passes is not offered as a proof.
        if made[finding].transition not in VOUCHING and result.status not in FAILED:
            ran = ran._replace(status="", proves_nothing=False)
        made[finding] = made[finding]._replace(evidence=[*made[finding].evidence, ran])
    bare = [f for f, one in made.items() if one.transition == "holds" and _is_bare(one)]
    for finding, grounds in _rechecked(workspace, review, version, bare, trials).items():
        if grounds.doubt:
            message = f"{finding.label} may not hold: {grounds.doubt}."
            advice = "Give new evidence, or reopen it."
            raise Refused("grounds-changed", f"{message} {advice}", (finding.label,))
        made[finding] = made[finding]._replace(evidence=grounds.evidence, note=grounds.note)
    return {finding.id: judgement for finding, judgement in made.items()}


def _without_commands(
    workspace: Workspace, review: Review, version: Version, finding: Finding, decision: Decision
) -> drafts.NewAssessment:
    transition = transition_for(decision.transition, finding.open, finding.kind)
    assessor = parse_person(decision.assessor, "assessor")
    by = review.finding(decision.by) if decision.by else None
    names = (assessor, workspace.actor)
    check_may_assess(review, version, finding, transition, names, decision.self_review)
    if not all(command.strip() for command in decision.runs):
        raise BadInput("empty-command", "An empty command is no evidence. Is a variable unset?")
    evidence = [*decision.captured, *(cited(workspace, version, at) for at in decision.cites)]
    evidence += _fixes(workspace, review, version, finding, decision)
    note = decision.note
    if transition.needs == "answer" and not note.strip():
        note = f"{said.actor}: {said.text}" if (said := answer_to(review, finding)) else ""
    is_bare = not (evidence or decision.runs or note.strip())
    if decision.offered or (is_bare and transition.name in ("still-open", "unmet")):
        offers = _offered(workspace, review, version, finding, transition)
        evidence += [item for item in offers if decision.offered or item.shows == "unchanged"]
        if decision.offered and is_bare and not evidence and transition.name != "holds":
            message = f"Nothing is offered that would show {finding.label} '{transition.name}'."
            raise Refused("needs-evidence", f"{message} Give other evidence.", (finding.label,))
    said_too = (note, by, decision.self_review, decision.despite)
    return drafts.NewAssessment(transition.name, assessor, [*dict.fromkeys(evidence)], *said_too)


def _is_bare(judgement: drafts.NewAssessment) -> bool:
    return not judgement.evidence and not judgement.note.strip()


def _rechecked(
    workspace: Workspace, review: Review, version: Version, closed: list[Finding], trials: Trials
) -> dict[Finding, Grounds]:
    """Run their commands again, and remember those that fail."""
    asked = {f: [(f, command) for command in commands_of(review, f, version)] for f in closed}
    # Only a decision that rests on a command is worth asking for consent to `setup`.
    ran = any(item.kind == "run" for f in closed for made in f.latest for item in made.evidence)
    if any(asked.values()) and not ran and unaccepted_setup(workspace, trials.settings):
        asked = {finding: [] for finding in closed}
    results = trials.run(review, (one for its in asked.values() for one in its))
    remember_failures(workspace, review, version, results)
    return {
        finding: recheck(workspace, version, finding, trials.run(review, its), review.brief)
        for finding, its in asked.items()
    }


def _offered(
    workspace: Workspace, review: Review, version: Version, finding: Finding, transition: Transition
) -> list[Evidence]:
    from rereview.actions.review.offers import offers_for  # Slow to import.

    offers = supporting(offers_for(workspace, review, version, finding), transition)
    return [offer.evidence for offer in offers]


def _fixes(
    workspace: Workspace, review: Review, version: Version, finding: Finding, decision: Decision
) -> list[Evidence]:
    """The autofix and the commits that the decision names."""
    if not decision.commits and not decision.autofix:
        return []
    # These load receipts and diffs, which would slow a plain citation by a quarter.
    from rereview.actions.autofix.evidence import require_autofix
    from rereview.actions.review.evidence import commit_made_since

    about = (workspace, review, version, finding)
    autofix = [require_autofix(*about)] if decision.autofix else []
    return [*autofix, *(commit_made_since(*about, ref) for ref in decision.commits)]
