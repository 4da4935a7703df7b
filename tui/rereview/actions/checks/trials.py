"""Trying findings' commands on a version. `check`, `assess`, `confirm` and the loop all do."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rereview.actions.checks.consent import may_run
from rereview.actions.log.withheld import require_files
from rereview.actions.monitor import Monitor
from rereview.workspace.config.settings import Settings, read_settings
from rereview.workspace.context import Workspace
from rereview_core.checks.statuses import NOT_ACCEPTED, NOT_RUN
from rereview_core.review.evidence import Evidence
from rereview_core.review.model import CheckResult, Finding, Version
from rereview_core.review.state import Review

if TYPE_CHECKING:
    from rereview.actions.checks.runner import Runner


class Trials:
    """What runs commands is imported only when one is run, since most decisions need none."""

    def __init__(self, workspace: Workspace, version: Version, monitor: Monitor | None = None):
        self._workspace = workspace
        self._version = version
        self._monitor = monitor or Monitor()
        # Commands that the caller has seen pass, with their output. They are not run again.
        self.passed: dict[str, bytes] = {}
        self._results: dict[tuple[str, str], CheckResult] = {}

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self._workspace.repository, self._version.work.base)

    @property
    def results(self) -> list[CheckResult]:
        """All so far."""
        return list(self._results.values())

    def worktree(self, commit: str) -> AbstractContextManager[Path]:
        """For an agent: a throwaway worktree of `commit` in which `setup` has passed."""
        return self._runner().worktree(commit)

    def checkout(self, commit: str) -> AbstractContextManager[Path]:
        """The same for commands that only look, which is much quicker."""
        return self._runner().checkout(commit)

    def run(self, review: Review, asked: Iterable[tuple[Finding, str]]) -> list[CheckResult]:
        """One result for each finding and command. Ask for all at once, since they share runs."""
        asked, workspace, version = list(asked), self._workspace, self._version
        accepted = []
        for finding, command in dict.fromkeys(asked):
            if (finding.id, command) in self._results:
                continue
            if may_run(workspace, self.settings, review, finding, command):
                accepted.append((finding, command))
            else:
                result = CheckResult(finding.id, NOT_ACCEPTED, command, why="it is not accepted")
                self._results[finding.id, command] = result
        if accepted:
            from rereview.actions.checks.examining import Examiner

            examiner = Examiner(workspace, review, version, self.settings, self._monitor)
            for command, output in self.passed.items():
                examiner.runner.note_pass(version.work.tree, command, output)
            for (finding, command), (status, why, run) in examiner.rulings(accepted).items():
                ran = (command, run.exit_code, workspace.store.put_blob(run.output), why)
                self._results[finding.id, command] = CheckResult(finding.id, status, *ran)
        return [self._results[finding.id, command] for finding, command in asked]

    def evidence(self, result: CheckResult) -> Evidence:
        """Raises Unavailable if the command never began, since `setup` failed."""
        from rereview.actions.checks.runner import SETUP_FAILED, setup_failure

        if result.why == SETUP_FAILED:
            output = self._workspace.store.blob(result.output) or b""
            raise setup_failure(self._version.work.head, output)
        evidence = result.as_evidence(self._version)._replace(passed=result.exit_code == 0)
        return evidence._replace(status="") if result.status in NOT_RUN else evidence

    def _runner(self) -> "Runner":
        from rereview.actions.checks.runner import Runner

        require_files(self._workspace, self._version)
        return Runner(self._workspace, self.settings, self._monitor)
