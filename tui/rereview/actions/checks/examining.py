"""Giving commands their statuses on a version, with as few checkouts and setups as will do."""

from collections.abc import Iterable, Sequence

from rereview.actions.checks.runner import Runner
from rereview.actions.checks.steps import Step
from rereview.actions.log.withheld import is_withheld, require_files
from rereview.actions.monitor import Monitor
from rereview.workspace.config.settings import Settings
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import replay
from rereview_core.checks import naming
from rereview_core.checks.commands import broken_version, looked_at, was_test_changed
from rereview_core.checks.crossing import (
    Crossing,
    Earlier,
    Examination,
    Ruling,
    examine,
    without_restored,
)
from rereview_core.checks.edits import Layout
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review

# A finding, and one of its commands.
Asked = tuple[Finding, str]


class Examiner:
    def __init__(
        self,
        workspace: Workspace,
        review: Review,
        version: Version,
        settings: Settings,
        monitor: Monitor,
        since: Version | None = None,
    ) -> None:
        """`since` is the old code for every finding, in place of the version that each has."""
        self._workspace, self._review, self._version = workspace, review, version
        self._monitor, self._layout = monitor, Layout(settings.tests)
        self.runner, self._since = Runner(workspace, settings, monitor), since
        self._steps: dict[str, Step] = {}
        self._crossed: dict[tuple[str, bool, tuple[str, ...]], tuple[str, str]] = {}

    def rulings(self, asked: Sequence[Asked]) -> dict[Asked, Ruling]:
        require_files(self._workspace, self._version)
        try:
            rulings = self._examine_all(asked)
            return rulings if self.runner.runs_stand() else self._examine_all(asked)
        finally:
            self.runner.release()

    def _examine_all(self, asked: Sequence[Asked]) -> dict[Asked, Ruling]:
        """All that is wanted of one set of files is run before the next is checked out."""
        going = {one: self._examination(*one) for one in asked}
        wanted = {one: next(examination) for one, examination in going.items()}
        rulings: dict[Asked, Ruling] = {}
        tree = ""
        while wanted:
            one = min(wanted, key=lambda one: self._turn(one[1], wanted[one], tree))
            (commit, at), command = self._files(wanted[one]), one[1]
            if not self.runner.has_run(at, command):
                tree, where = at, wanted[one].describe(self._version.label)
                self._monitor.progress(f"Running `{command}` on {where}")
            try:
                wanted[one] = going[one].send(self.runner.run(commit, at, command))
            except StopIteration as done:
                rulings[one] = done.value
                del wanted[one]
        return rulings

    def _turn(self, command: str, crossing: Crossing, checked_out: str) -> tuple[bool, ...]:
        tree = self._files(crossing)[1]
        is_known = self.runner.has_run(tree, command)
        return not is_known, tree != checked_out, not crossing.old_code, crossing.old_tests

    def _examination(self, finding: Finding, command: str) -> Examination:
        version = self._version
        broken = broken_version(finding, version)
        later = looked_at(self._review, finding, version, command)
        earlier: list[Earlier] = []
        for old in [self._since] if self._since else [broken, *later]:
            if old and is_withheld(self._workspace, old.work.head):
                break
            one = self._earlier(old, finding, command)
            is_doubted = old and earlier and was_test_changed(finding, old, command)
            earlier.append(without_restored(one, earlier[-1]) if is_doubted else one)
        return examine(command, closed=not finding.open, earlier=earlier)

    def _earlier(self, old: Version | None, finding: Finding, command: str) -> Earlier:
        commit = self._on_todays_base(old) if old else self._version.work.base
        if commit not in self._steps:
            head = self._version.work.head
            self._steps[commit] = Step(self._workspace.git, commit, head, self._layout)
        step = self._steps[commit]
        edits = step.edits(_test_scripts(step, finding, command))
        text = step.old_text(edits, naming.paths_named(command)) if edits else ""
        return Earlier(old.label if old else "the base", commit, edits, text, step.old_test_files)

    def _on_todays_base(self, old: Version) -> str:
        """So that what came from upstream is neither the worker's fix nor its change of tests."""
        require_files(self._workspace, old)
        work = old.work
        replayed = replay(self._workspace.git, work.base, work.head, self._version.work.base)
        return work.head if replayed.conflicts else replayed.commit

    def _files(self, crossing: Crossing) -> tuple[str, str]:
        """A commit and its tree."""
        git, work, (earlier, old_code, old_tests) = (
            self._workspace.git,
            self._version.work,
            crossing,
        )
        if earlier is None:
            return work.head, work.tree
        paths = () if old_code == old_tests else tuple(edit.path for edit in earlier.edits)
        if (key := (earlier.commit, old_code, paths)) not in self._crossed:
            commit = earlier.commit if old_code else work.head
            if paths:
                tree = self._steps[earlier.commit].crossed(paths, old_code=old_code)
                self._crossed[key] = git.commit_tree(tree, [commit], "Crossed for a check"), tree
            else:
                self._crossed[key] = commit, git.tree(commit)
        return self._crossed[key]


def _test_scripts(step: Step, finding: Finding, command: str) -> Iterable[str]:
    """A script that a command starts is its test, if it is new or the finding lies elsewhere."""
    places = {place.path for place in (finding.anchor, *finding.also) if place}
    for path in sorted(naming.scripts_run(command) & step.files.keys() - places):
        if places or step.files[path].kind == "added":
            yield path
