"""The checks of a pass: those that the loop was given, and the findings' own commands."""

from collections.abc import Sequence

from rereview.actions.checks.consent import accept_command
from rereview.actions.checks.runner import own_files_only
from rereview.actions.checks.running import Checked, record_check
from rereview.actions.checks.trials import Trials
from rereview.actions.github.checks import await_checks
from rereview.actions.loop.agents import ending_of, environment_for
from rereview.actions.loop.plan import PULL_CHECKS_SECONDS, Plan
from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.checks.commands import commands_of
from rereview_core.checks.statuses import FAILING
from rereview_core.errors import BadInput
from rereview_core.loop.checks import LoopCheck
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import Version
from rereview_core.review.state import Review
from rereview_core.text import decode_source, encode_source


def require_checks(plan: Plan) -> None:
    """With nothing to check, green would mean nothing."""
    if plan.options.until_green and not plan.checks and plan.pull is None:
        raise BadInput(
            "usage",
            "--until-checks-green needs a check. Give --check CMD or `checks` in config.toml, or "
            "give the review a pull request.",
        )


def checks_of_pass(
    workspace: Workspace, review: Review, version: Version, plan: Plan, monitor: Monitor
) -> list[LoopCheck]:
    checks = _local_checks(workspace, review, version, plan, monitor)
    if plan.pull is None:
        return checks
    seconds = plan.options.checks_seconds or PULL_CHECKS_SECONDS
    home = plan.home or workspace
    return [*checks, await_checks(home, review, version, plan.pull, seconds, monitor)]


def check_findings(
    workspace: Workspace, review: Review, checks: Sequence[LoopCheck], trials: Trials
) -> Checked:
    """A command that has just run as one of `checks` is only crossed, and only if it passed."""
    version, ran = review.version(), {check.evidence.command: check for check in checks}
    asked = []
    for finding in review.findings.values():
        for command in commands_of(review, finding, version):
            if (check := ran.get(command)) and check.state == "passed":
                accept_command(workspace, command)
                trials.passed[command] = encode_source(check.log)
            elif check and "check" in finding.origin:
                continue  # Its check decides it, with the failure as its evidence.
            asked.append((finding, command))
    return record_check(workspace, review, version, trials.run(review, asked))


def _local_checks(
    workspace: Workspace, review: Review, version: Version, plan: Plan, monitor: Monitor
) -> list[LoopCheck]:
    """In order and in one checkout, so that a check may use what an earlier one built."""
    if not plan.checks:
        return []
    seconds, about = plan.settings.command_timeout, environment_for(review, version)
    checks = []
    with Trials(workspace, version, monitor).checkout(version.work.head) as folder:
        for command in plan.checks:
            monitor.progress(f"Running `{command}`")
            env = about | own_files_only(workspace.git, folder, command)
            outcome = run_shell(command, folder, seconds, env=env, cancel=monitor.cancel)
            checks.append(_check(workspace, version, command, outcome, seconds))
    return checks


def _check(
    workspace: Workspace, version: Version, command: str, outcome: Outcome, seconds: float
) -> LoopCheck:
    evidence = Evidence(
        "run",
        version.work.head,
        command=command,
        exit_code=outcome.exit_code,
        output=workspace.store.put_blob(outcome.output),
        passed=outcome.passed,
        status=FAILING if outcome.exit_code else "",
    )
    return LoopCheck(
        command,
        "passed" if outcome.passed else "unsettled" if outcome.exit_code is None else "failed",
        "passed" if outcome.passed else ending_of(outcome, seconds),
        decode_source(outcome.output),
        evidence,
    )
