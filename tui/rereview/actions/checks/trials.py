"""Running commands against a version, in a throwaway worktree."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rereview.actions.checks.consent import require_accepted
from rereview.actions.log.withheld import is_withheld, require_files
from rereview.actions.monitor import Monitor
from rereview.workspace.config.settings import SHARED_CONFIG, read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.errors import Unavailable
from rereview_core.review.evidence import Evidence, excerpt
from rereview_core.review.model import Finding, Version
from rereview_core.text import decode_source


class Trials:
    """Runs each command at most once on each commit, however many findings ask for it."""

    def __init__(self, workspace: Workspace, version: Version, monitor: Monitor | None = None):
        self.settings = read_settings(workspace.repository, version.work.base)
        self._workspace = workspace
        self._version = version
        self._monitor = monitor or Monitor()
        self._outcomes: dict[tuple[str, str], Outcome] = {}

    @contextmanager
    def worktree(self, commit: str) -> Iterator[Path]:
        """A worktree of `commit` in which the configured `setup` has passed."""
        from rereview.workspace.git.scratch import scratch_worktree  # Slow to import.

        require_files(self._workspace, self._version)
        setup = self.settings.setup
        if setup and "setup" in self.settings.shared:
            require_accepted(self._workspace, setup, f"`setup` in {SHARED_CONFIG}")
        with scratch_worktree(self._workspace.repository, commit) as folder:
            if setup and not (outcome := self.run_in(folder, setup)).passed:
                said = excerpt(decode_source(outcome.output).strip(), 2_000)
                raise Unavailable(
                    "setup-failed",
                    f"The `setup` command failed on {commit[:10]}. Fix it in config.toml.\n{said}",
                )
            yield folder

    def run_in(self, folder: Path, command: str) -> Outcome:
        return run_shell(
            command, folder, self.settings.command_timeout, cancel=self._monitor.cancel
        )

    def outcome(self, version: Version, command: str) -> Outcome:
        key = (version.work.tree, command)
        if key not in self._outcomes:
            require_files(self._workspace, version)
            self._monitor.progress(f"Running `{command}` on {version.label}")
            with self.worktree(version.work.head) as folder:
                self._outcomes[key] = self.run_in(folder, command)
        return self._outcomes[key]

    def evidence(self, command: str, against: Finding | None = None) -> Evidence:
        """Run a command. As proof of a fix to `against`, it is also run where that was raised."""
        outcome = self.outcome(self._version, command)
        before = against.raised_on if against and outcome.passed else None
        return Evidence(
            "run",
            commit=self._version.work.head,
            command=command,
            exit_code=outcome.exit_code,
            output=self._workspace.store.put_blob(outcome.output),
            passed=outcome.passed,
            proves_nothing=before is not None and self._passed_before(before, command),
        )

    def _passed_before(self, version: Version, command: str) -> bool:
        if is_withheld(self._workspace, version.work.head):
            return False
        try:
            return self.outcome(version, command).passed
        except Unavailable as error:
            if error.code != "setup-failed":
                raise
            return False  # The older version does not even build, so it does not pass.
