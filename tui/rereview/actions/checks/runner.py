"""Running commands on commits, each on nothing but the commit's files and what `setup` made."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rereview.actions.checks.consent import require_setup_accepted
from rereview.actions.monitor import Monitor
from rereview.workspace.config.settings import Settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.command import Git
from rereview.workspace.git.kept_checkout import KeptCheckout, forget_setup, kept_checkout
from rereview.workspace.git.repository import worktrees
from rereview.workspace.git.scratch import scratch_worktree
from rereview.workspace.system.processes import Outcome, run_shell
from rereview.workspace.system.python_paths import redirected
from rereview_core.checks.crossing import Run
from rereview_core.checks.layouts import Patterns
from rereview_core.checks.naming import words_of
from rereview_core.errors import Cancelled, Unavailable
from rereview_core.review.evidence import excerpt
from rereview_core.text import decode_source

SETUP_FAILED = "the `setup` command failed"
_NOT_INSTALLED = re.compile(
    rb"/bin/sh: (?:(?:line )?\d+: )?([\w.+-]+): (?:command )?not found\s*\Z"
)


class Runner:
    """Runs a command at most once on each tree, however many findings ask for it."""

    def __init__(self, workspace: Workspace, settings: Settings, monitor: Monitor) -> None:
        self._workspace, self._settings, self._monitor = workspace, settings, monitor
        self._runs: dict[tuple[str, str], Run] = {}
        self._failed_setups: dict[str, Run] = {}
        self._held = ExitStack()
        self._checkout: KeptCheckout | None = None
        self._has_waited, self._hopeful = False, True
        self._noted: dict[tuple[str, str], Run] = {}

    def has_run(self, tree: str, command: str) -> bool:
        return (tree, command) in self._runs or tree in self._failed_setups

    def run(self, commit: str, tree: str, command: str) -> Run:
        """The checkout is held from the first run until `release`."""
        if not self.has_run(tree, command) and (
            folder := self._prepared(commit, tree, hopeful=self._hopeful)
        ):
            self._runs[tree, command] = self._as_run(self._shell(command, folder))
        return self._runs.get((tree, command)) or self._failed_setups[tree]

    def note_pass(self, tree: str, command: str, output: bytes) -> None:
        """The caller has run it there, so it is not run again."""
        self._runs[tree, command] = self._noted[tree, command] = Run(0, output)

    def runs_stand(self) -> bool:
        """False if one may have seen another's edits. They are forgotten, to be made again."""
        if self._checkout is None or self._checkout.kept_its_files():
            return True
        self._runs, self._failed_setups, self._hopeful = dict(self._noted), {}, False
        return False

    def release(self) -> None:
        self._checkout = None
        self._held.close()

    @contextmanager
    def checkout(self, commit: str) -> Iterator[Path]:
        """For the caller's own commands: the kept checkout, in which `setup` has passed."""
        tree = self._workspace.git.tree(commit)
        try:
            if not (folder := self._prepared(commit, tree, hopeful=False)):
                raise setup_failure(commit, self._failed_setups[tree].output)
            yield folder
        finally:
            self.release()

    @contextmanager
    def worktree(self, commit: str) -> Iterator[Path]:
        """For an agent to work in: a throwaway worktree in which `setup` has passed."""
        workspace, setup = self._workspace, self._settings.setup
        require_setup_accepted(workspace, self._settings)
        with scratch_worktree(workspace.repository, commit) as folder:
            if setup:
                forget_setup(workspace.repository, workspace.home)
                if not (outcome := self._shell(setup, folder)).passed:
                    raise setup_failure(commit, outcome.output)
            yield folder

    def _prepared(self, commit: str, tree: str, *, hopeful: bool) -> Path | None:
        """None if `setup` fails."""
        workspace, setup, inputs = (
            self._workspace,
            self._settings.setup,
            self._settings.setup_inputs,
        )
        require_setup_accepted(workspace, self._settings)
        self._stop_if_cancelled()
        self._checkout = checkout = self._checkout or self._held.enter_context(
            kept_checkout(workspace.repository, workspace.home, self._wait)
        )
        is_input = bool if inputs is None else Patterns(inputs).match
        if not checkout.reset(commit, tree, setup, is_input, hopeful=hopeful) and setup:
            self._monitor.progress(f"Setting up with `{setup}`")
            if not (outcome := self._shell(setup, checkout.folder)).passed:
                self._failed_setups[tree] = Run(None, outcome.output, SETUP_FAILED)
                return None
            checkout.note_setup(tree, setup)
        return checkout.folder

    def _shell(self, command: str, folder: Path) -> Outcome:
        seconds, cancel = self._settings.command_timeout, self._monitor.cancel
        env = own_files_only(self._workspace.git, folder, command)
        return run_shell(command, folder, seconds, env=env, cancel=cancel)

    def _as_run(self, outcome: Outcome) -> Run:
        trouble = ""
        if outcome.exit_code is None:
            trouble = f"it timed out after {self._settings.command_timeout:g} s"
        elif outcome.exit_code == 127 and (missing := _NOT_INSTALLED.search(outcome.output)):
            trouble = f"`{missing[1].decode()}` is not installed, or not on the PATH"
        return Run(outcome.exit_code, outcome.output, trouble)

    def _wait(self) -> None:
        self._stop_if_cancelled()
        if not self._has_waited:
            self._monitor.progress("Waiting for another check of this repository")
        self._has_waited = True

    def _stop_if_cancelled(self) -> None:
        if self._monitor.cancel and self._monitor.cancel.is_set():
            raise Cancelled


def own_files_only(git: Git, checkout: Path, command: str) -> dict[str, str]:
    """The environment in which Python runs a checkout's code, and no copy of it."""
    trees = [folder for folder, _ in worktrees(git)]
    # Python trusts its bytecode by a source's size and whole second, and may keep it anywhere.
    return {"PYTHONDONTWRITEBYTECODE": "1", **redirected(trees, checkout, words_of(command))}


def setup_failure(commit: str, output: bytes) -> Unavailable:
    said = excerpt(decode_source(output).strip(), 2_000)
    message = f"The `setup` command failed on {commit[:10]}. Fix it in config.toml.\n{said}"
    return Unavailable("setup-failed", message)
