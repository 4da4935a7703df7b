"""Autofix for a review's finding: running it, reading its attempts, and applying one."""

from typing import NamedTuple

from rereview.actions.autofix.evidence import holds_fix
from rereview.actions.autofix.isolated import Job, fix_in_isolation
from rereview.actions.checks.examining import Examiner
from rereview.actions.checks.steps import Step
from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import editing, load
from rereview.actions.log.withheld import require_files
from rereview.actions.loop.agents import Call, chosen_commands, environment_for
from rereview.actions.monitor import Monitor
from rereview.actions.tracking.following import place_findings
from rereview.actions.versions.taking import workspace_of
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview.workspace.git.diffs import patch_bytes, read_diff
from rereview_core.autofix.attempts import (
    Attempt,
    Autofix,
    all_of,
    applied_draft,
    attempt_draft,
    attempts_at,
    review_fix_prompt,
)
from rereview_core.checks.edits import Layout
from rereview_core.checks.statuses import TEST_CHANGED
from rereview_core.diffs.model import Diff
from rereview_core.errors import BadInput, NotFound, Refused
from rereview_core.log.rules import check_not_ended
from rereview_core.loop.presets import agent_for
from rereview_core.receipts.issuing import bound_finding, task_id
from rereview_core.review.model import Finding
from rereview_core.review.state import Review
from rereview_core.text import counted, decode_source


class AutofixOptions(NamedTuple):
    """What is None comes from the settings: `fix`, all of `checks`, and the time limits."""

    fix: str | None = None
    gate: str | None = None
    seconds: float | None = None


def run_autofix(
    workspace: Workspace,
    name: str,
    label: str,
    options: AutofixOptions,
    monitor: Monitor | None = None,
) -> tuple[Review, Attempt]:
    """On the latest version. Whatever the gate says, the finding stays as it is."""
    review = load(workspace, name)
    _ = workspace.actor  # With no name to record it under, refuse before anything is done.
    finding, version = review.finding(label), review.version()
    job = _job(workspace, review, finding, options, monitor or Monitor())
    autofix = fix_in_isolation(workspace, job)
    doubt = _test_changed(workspace, review, finding, job, autofix, monitor or Monitor())
    with editing(workspace, name, review) as edit:
        output = workspace.store.put_blob(autofix.gate_output)
        commands = job.fix.agent.line, job.gate
        edit.append(attempt_draft(finding, version, commands, autofix, output, doubt))
    return edit.review, attempts_at(edit.review, finding)[-1]


def default_remedy(workspace: Workspace, review: Review) -> AutofixOptions:
    """What the settings would run. For showing: nothing here has been accepted."""
    settings = read_settings(workspace.repository, review.base)
    return AutofixOptions(settings.fix, all_of(settings.checks))


def read_fix(workspace: Workspace, attempt: Attempt, ignore_whitespace: bool = False) -> Diff:
    span = attempt.autofix.parent, attempt.autofix.commit
    return read_diff(workspace.git, *span, ignore_whitespace=ignore_whitespace)


def gate_output(workspace: Workspace, attempt: Attempt) -> str | None:
    """None if it was withheld from this clone."""
    output = workspace.store.blob(attempt.event.data["output"])
    return None if output is None else decode_source(output)


def apply_autofix(
    workspace: Workspace, name: str, label: str, number: int | None = None, *, force: bool = False
) -> tuple[Review, Attempt]:
    """Bring an attempt, by default the last, into the working tree. The index is left alone."""
    review = load(workspace, name)
    _ = workspace.actor  # With no name to record it under, refuse before anything is done.
    finding = review.finding(label)
    attempt = _attempt(review, finding, number)
    if not force:
        _check_passed(review, attempt)
    home = workspace_of(workspace, review)
    if home is None:
        raise Refused(
            "no-working-tree", f"No working tree has {review.branch} checked out. Check it out."
        )
    autofix = attempt.autofix
    if holds_fix(home, take_snapshot(home.repository).tree, attempt):
        raise Refused("already-applied", f"The working tree has {autofix.commit[:10]} already.")
    patch = patch_bytes(home.git, autofix.parent, autofix.commit)
    exact = ("-c", "apply.ignoreWhitespace=no", "apply", "--whitespace=nowarn")
    if (result := home.git.attempt(*exact, stdin=patch)).returncode:
        raise Refused(
            "fix-does-not-fit",
            f"The fix was made on {attempt.version.label} and no longer fits the working tree, "
            f"which is left as it was ({' '.join(decode_source(result.stderr).split())}). "
            "Submit the tree and run the autofix again.",
        )
    with editing(workspace, name) as edit:
        edit.append(applied_draft(finding, attempt))
    return edit.review, attempt


def _job(
    workspace: Workspace,
    review: Review,
    finding: Finding,
    options: AutofixOptions,
    monitor: Monitor,
) -> Job:
    check_not_ended(review)
    if not finding.open:
        message = f"{finding.label} is closed as {finding.state}. Reopen it first."
        raise Refused("finding-closed", message, (finding.label,))
    if options.seconds is not None and not options.seconds > 0:
        raise BadInput("usage", f"--timeout is {options.seconds}. Give a number above 0.")
    version = review.version()
    require_files(workspace, version)
    trials = Trials(workspace, version, monitor)
    settings = trials.settings
    fix = "".join(chosen_commands(workspace, settings, "fix", [options.fix]))
    gate = all_of(chosen_commands(workspace, settings, "checks", [options.gate]))
    placed = place_findings(workspace, [finding], version).get(finding.id)
    call = Call(
        agent_for(fix, "autofixer"),
        review_fix_prompt(review, finding, placed, gate),
        options.seconds or settings.agent_timeout,
        environment_for(review, version) | {"REREVIEW_FINDING": finding.label},
        monitor.cancel,
    )
    seconds, head = options.seconds or settings.command_timeout, version.work.head
    job = Job(bound_finding(finding), head, call, gate, seconds, task_id(review), trials.worktree)
    return job._replace(progress=monitor.progress, checkout=trials.checkout)


def _test_changed(
    workspace: Workspace,
    review: Review,
    finding: Finding,
    job: Job,
    autofix: Autofix,
    monitor: Monitor,
) -> str:
    """Why the gate passes only because the fix has changed tests, if that is so."""
    version = review.version()
    settings = read_settings(workspace.repository, version.work.base)
    step = Step(workspace.git, autofix.parent, autofix.commit, Layout(settings.tests))
    if not (autofix.gate_passed and step.edits()):
        return ""
    work = version.work._replace(head=autofix.commit, tree=workspace.git.tree(autofix.commit))
    fixed = version._replace(label="the fix", work=work)
    settings = settings._replace(command_timeout=job.gate_seconds)
    examiner = Examiner(workspace, review, fixed, settings, monitor, since=version)
    examiner.runner.note_pass(work.tree, job.gate, autofix.gate_output)
    (ruling,) = examiner.rulings([(finding, job.gate)]).values()
    return ruling.why if ruling.status == TEST_CHANGED else ""


def _attempt(review: Review, finding: Finding, number: int | None) -> Attempt:
    attempts = attempts_at(review, finding)
    if attempts and (number is None or 1 <= number <= len(attempts)):
        return attempts[-1 if number is None else number - 1]
    raise NotFound(
        "no-autofix",
        f"{finding.label} has {counted(len(attempts), 'autofix attempt')}. Make one with "
        f"`rereview autofix run {review.name} {finding.label}`.",
    )


def _check_passed(review: Review, attempt: Attempt) -> None:
    autofix, advice = attempt.autofix, "Run the autofix again, or apply it anyway with --force."
    if not review.trusts(attempt.event):
        message = f"{attempt.event.actor} signed that fix with a key that is not trusted here."
        raise Refused("untrusted", f"{message} {advice}")
    if not autofix.gate_passed:
        message = f"The gate of {autofix.commit[:10]} failed ({autofix.gate_summary})."
        raise Refused("gate-failed", f"{message} {advice}")
