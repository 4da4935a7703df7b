"""Deciding on findings: one transition with evidence, or confirming all that still hold."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.checks.consent import accept_command, require_accepted
from rereview.actions.checks.rechecking import recheck
from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import editing, load
from rereview.actions.monitor import Monitor
from rereview.actions.tracking.following import cited
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Refused
from rereview_core.log import drafts
from rereview_core.log.refusals import check_may_assess
from rereview_core.names import parse_person
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Finding, Version
from rereview_core.review.rounds import Round
from rereview_core.review.state import Review
from rereview_core.review.transitions import parse_transition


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


def judge(
    workspace: Workspace,
    review: Review,
    version: Version,
    labels: Sequence[str],
    decision: Decision,
    monitor: Monitor | None = None,
) -> dict[str, drafts.NewAssessment]:
    """Capture the evidence for a decision, by finding id. Nothing is recorded yet."""
    transition = parse_transition(decision.transition)
    assessor = parse_person(decision.assessor, "assessor")
    findings = list(dict.fromkeys(map(review.finding, labels)))
    if not findings:
        raise BadInput("usage", "Name a finding to assess, such as F1.")
    by = review.finding(decision.by) if decision.by else None
    names = (assessor, workspace.actor)
    for finding in findings:  # Before any command runs, since one may take minutes.
        check_may_assess(review, version, finding, transition, names, decision.self_review)
    _require_consent(workspace, decision, findings)
    shared = [*decision.captured, *(cited(workspace, version, at) for at in decision.cites)]
    given = (shared, decision.runs, decision.commits, decision.autofix, decision.note.strip())
    rechecks = transition.name == "holds" and not any(given)
    trials = Trials(workspace, version, monitor) if decision.runs or rechecks else None
    judgements = {}
    for finding in findings:
        evidence = [*shared, *_fixes(workspace, review, version, finding, decision)]
        note = decision.note
        for command in decision.runs:
            assert trials is not None
            evidence.append(trials.evidence(command, None if transition.to_open else finding))
        if rechecks:
            fresh, note, doubt = recheck(workspace, version, finding, trials)
            if doubt:
                message = f"{finding.label} may not hold: {doubt}. Give new evidence, or reopen it."
                raise Refused("grounds-changed", message, (finding.label,))
            evidence += fresh
        judgements[finding.id] = drafts.NewAssessment(
            transition.name, assessor, evidence, note, by, decision.self_review
        )
    return judgements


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
    holds, trials = parse_transition("holds"), Trials(workspace, version, monitor)
    judgements, left_out = {}, {}
    for finding in Round(review, version).undecided:
        if finding.open:
            left_out[finding.label] = "it is open"
            continue
        check_may_assess(review, version, finding, holds, (assessor, workspace.actor), self_review)
        evidence, note, doubt = recheck(workspace, version, finding, trials)
        if doubt:
            left_out[finding.label] = doubt
        else:
            judgement = drafts.NewAssessment(
                holds.name, assessor, evidence, note, None, self_review
            )
            judgements[finding.id] = judgement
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


def _require_consent(workspace: Workspace, decision: Decision, findings: list[Finding]) -> None:
    for command in decision.runs:
        if command in decision.typed:
            accept_command(workspace, command)
        source = next((f.label for f in findings if f.repro == command), "an assessment")
        require_accepted(workspace, command, f"{source}, which you did not type")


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
