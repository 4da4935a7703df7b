"""Deciding a command's status, by crossing old tests with new code and new tests with old code."""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

from rereview_core.checks import naming
from rereview_core.checks.edits import Edited
from rereview_core.checks.layouts import RUNNER_FILES, Patterns
from rereview_core.checks.statuses import (
    ERROR,
    FAILING,
    PROVEN,
    PROVES_NOTHING,
    REGRESSED,
    TEST_CHANGED,
)
from rereview_core.text import first_few


class Run(NamedTuple):
    # None: it did not run to its end.
    exit_code: int | None
    output: bytes = b""
    # What kept it from saying anything of the work.
    trouble: str = ""

    @property
    def passed(self) -> bool:
        return self.exit_code == 0


class Earlier(NamedTuple):
    """An earlier version, as one command sees it."""

    label: str
    commit: str
    # How its tests differ from today's.
    edits: Sequence[Edited]
    # The text of its test files that were edited since, or that the command names.
    text: str
    # Lists its test files, which is slow in a large repository.
    test_files: Callable[[], list[str]]


def without_restored(doubted: Earlier, before: Earlier) -> Earlier:
    """Tests that were changed in `doubted` and are now as in `before` again were put back."""
    differing = {edit.path for edit in before.edits}
    return doubted._replace(edits=[edit for edit in doubted.edits if edit.path in differing])


class Crossing(NamedTuple):
    """The files to run a command on. With no `earlier`, those of the version itself."""

    earlier: Earlier | None = None
    old_code: bool = False
    old_tests: bool = False

    def describe(self, version: str) -> str:
        old = self.earlier.label if self.earlier else version
        code, tests = (old if is_old else version for is_old in (self.old_code, self.old_tests))
        crossed = self.earlier and self.earlier.edits and code != tests
        return f"the code of {code} with the tests of {tests}" if crossed else code


class Ruling(NamedTuple):
    status: str
    why: str
    # On the version itself.
    run: Run


# It yields each crossing that it needs, and is sent what the command did there.
Examination = Generator[Crossing, Run, Ruling]


def examine(command: str, *, closed: bool, earlier: Sequence[Earlier]) -> Examination:
    """`earlier` begins with the version that had the defect. The tests of all of them count.

    On a crossing, a timeout or a failed `setup` counts as failing: the defect may be just that.
    """
    now = yield Crossing()
    if now.trouble:
        return Ruling(ERROR, now.trouble, now)
    if not now.passed:
        return Ruling(REGRESSED if closed else FAILING, "", now)
    if not earlier:
        return Ruling(ERROR, "it passes, but the old code is not in this clone to compare", now)
    broken = earlier[0]
    passes_on_old = (yield Crossing(broken, old_code=True)).passed
    if passes_on_old and not (yield Crossing(broken, old_code=True, old_tests=True)).passed:
        why = f"the code of {broken.label} passes with them too ({_paths(broken.edits)})"
        return Ruling(TEST_CHANGED, why, now)
    for old in earlier:
        if why := (yield from _against_old_tests(command, old)):
            return Ruling(TEST_CHANGED, why, now)
    if passes_on_old:
        return Ruling(PROVES_NOTHING, f"it passes on {broken.label} too", now)
    return Ruling(PROVEN, f"it fails on {broken.label}", now)


def _against_old_tests(command: str, old: Earlier) -> Generator[Crossing, Run, str]:
    """Why the command may pass only because tests were altered; nothing if it does not."""
    edits = old.edits
    if not edits:
        return ""
    if naming.names_new_test(command, edits, old.text):
        # The old tests lack what it names, so that it would fail there whatever the code does.
        if dropped := naming.dropped_tests(edits):
            return f"its test is new, and one that {old.label} had is gone ({first_few(dropped)})"
        also_run = naming.old_tests_run(command, edits, old.text)
        altered = [
            edit
            for edit in edits
            if edit.meddles or (edit in also_run and (edit.removed or edit.skips))
        ]
        return f"its tests in {old.label} were altered ({_paths(altered)})" if altered else ""
    if (yield Crossing(old, old_tests=True)).passed or _had_no_tests(old, command):
        return ""
    return f"the new code fails the tests of {old.label} ({_paths(edits)})"


def _had_no_tests(old: Earlier, command: str) -> bool:
    """Whether today's are the first tests, at all or in the folders that a command names."""
    configures, named = Patterns(RUNNER_FILES).match, naming.paths_named(command)
    added = [edit.path for edit in old.edits if edit.old is None and not configures(edit.path)]
    folders = tuple(f"{name}/" for name in named if any(p.startswith(f"{name}/") for p in added))
    had = (path for path in old.test_files() if not configures(path))
    is_first = bool(added) and not any(path.startswith(folders or "") for path in had)
    return is_first and not any(edit.removed for edit in old.edits if edit.path in named)


def _paths(edits: Sequence[Edited]) -> str:
    """Those with altered lines, if there are any."""
    altered = [edit for edit in edits if edit.removed or edit.skips]
    return first_few([edit.path for edit in altered or edits])
