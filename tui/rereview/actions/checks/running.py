"""A check: every finding's commands are run on a version, and the results go into the log."""

from collections.abc import Sequence
from typing import NamedTuple

from rereview.actions.checks.consent import NotAccepted
from rereview.actions.checks.trials import Trials
from rereview.actions.log.ledger import editing, load
from rereview.actions.monitor import Monitor
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview_core.checks.bouncing import bouncing
from rereview_core.checks.commands import commands_of
from rereview_core.checks.statuses import FAILED, NEED_ATTENTION, NOT_ACCEPTED, STATUSES
from rereview_core.log import drafts
from rereview_core.log.rules import check_not_ended
from rereview_core.review.model import CheckResult, Finding, Version
from rereview_core.review.state import Review
from rereview_core.text import decode_source


class Checked(NamedTuple):
    review: Review
    version: Version
    results: Sequence[CheckResult]
    # Those that send the version back to its worker.
    bounced: Sequence[CheckResult] = ()

    @property
    def by_finding(self) -> dict[Finding, list[CheckResult]]:
        """Each finding's results, the one that most needs a person first."""
        found: dict[Finding, list[CheckResult]] = {}
        for result in sorted(self.results, key=lambda one: list(STATUSES).index(one.status)):
            found.setdefault(self.review.findings[result.finding], []).append(result)
        return found

    @property
    def needs_attention(self) -> bool:
        return any(result.status in NEED_ATTENTION for result in self.results)


def run_checks(
    workspace: Workspace,
    name: str,
    version_label: str | None = None,
    monitor: Monitor | None = None,
    *,
    labels: Sequence[str] = (),
    may_bounce: bool = False,
) -> Checked:
    """Of all findings, or of those with these `labels`. It asks nothing, and closes nothing."""
    review = load(workspace, name)
    _ = workspace.actor  # With no name to record it under, refuse before anything runs.
    check_not_ended(review)
    version = review.version(version_label)
    findings = dict.fromkeys(map(review.finding, labels)) or review.findings.values()
    asked = [(f, command) for f in findings for command in commands_of(review, f, version)]
    try:
        results = Trials(workspace, version, monitor).run(review, asked)
    except NotAccepted:
        why = "`setup` is not accepted"
        results = [CheckResult(f.id, NOT_ACCEPTED, command, why=why) for f, command in asked]
    return record_check(workspace, review, version, results, may_bounce=may_bounce)


def record_check(
    workspace: Workspace,
    review: Review,
    version: Version,
    results: Sequence[CheckResult],
    *,
    may_bounce: bool = False,
) -> Checked:
    if not results:
        return Checked(review, version, ())
    with editing(workspace, review.name, review) as edit:
        # A finding may have been taken back, or the worker may have spoken, in the meantime.
        results = [result for result in results if result.finding in edit.review.findings]
        bounced = bouncing(edit.review, version, results) if may_bounce else []
        edit.append(drafts.check(version, results, bounced=bool(bounced)))
    return Checked(edit.review, version, results, bounced)


def remember_failures(
    workspace: Workspace, review: Review, version: Version, results: Sequence[CheckResult]
) -> None:
    """Keep what a decision's commands found, although no decision is recorded."""

    def is_news(result: CheckResult) -> bool:
        known = review.findings[result.finding].results_on(version)
        return not any(one.command == result.command and one.status in FAILED for one in known)

    if failed := [result for result in results if result.status in FAILED and is_news(result)]:
        with editing(workspace, review.name, review) as edit:
            for result in failed:
                edit.append(drafts.failure(version, result))


def checks_on_submit(workspace: Workspace, review: Review) -> bool:
    return read_settings(workspace.repository, review.base).check_on_submit


def output_of(workspace: Workspace, result: CheckResult) -> str:
    """What the command printed on the version itself."""
    output = workspace.store.blob(result.output) if result.output else b""
    return "(not kept in this clone)" if output is None else decode_source(output)
