"""What became of the tests between two versions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rereview_core.checks.layouts import (
    DEFAULT_TESTS,
    RUNNER_FILES,
    Patterns,
    may_configure_runner,
    may_hold_inline_tests,
    runner_lines,
    split_inline_tests,
)
from rereview_core.checks.report import ChangedTest
from rereview_core.text import source_lines

_SKIPS = re.compile(
    r"\b(skip(if|If|Unless|Test)?|Skip(Now|f)?|xfail|expectedFailure|xit|xdescribe|xtest)\b"
    r"|\.(only|todo)\(|#\[ignore|@(Disabled|Ignore)\b"
)
_PICKS = re.compile(
    r"collect_ignore|ignore_collect|modifyitems|--(deselect|ignore|co|collect-only)\b"
    r"|\B-[km]\b(?! pytest)|testpaths|norecursedirs|python_(files|classes|functions)"
    r"|testPathIgnorePatterns|testMatch"
)
# A runner's file is read for every test, and may put other code in the place of that under test.
_MEDDLES = re.compile(r"sys\.modules\[|\bsetattr\((?!self)|pytest_(runtest_makereport|pyfunc_call)")
_ASSIGNS = re.compile(r"(?!os\.|sys\.)(\w+)(?:\.\w+)+ = ")
_AUTOUSED = re.compile(r"(?ms)autouse=True.*?^(?:async )?def .*?(?=^[^\s)]|\Z)")
_CUTS_OFF = re.compile(r"(return|try|if|while|with .*suppress|(\w+\.)?_?exit)\b")
_TOP_TEST = re.compile(r"^(?:async )?def test\w*\(", re.M)
_is_runner_file = Patterns(RUNNER_FILES).match


class Edited(NamedTuple):
    """A file that differs between two versions. None: it is not there."""

    path: str
    old: str | None
    new: str | None

    @property
    def removed(self) -> list[str]:
        """The lines that are gone or altered. One that has only moved is not among them."""
        return _beyond(self.old, self.new)

    @property
    def added(self) -> list[str]:
        return _beyond(self.new, self.old)

    @property
    def skips(self) -> list[str]:
        """Added lines that may switch off a test that was there."""
        configures = _is_runner_file(self.path) or may_configure_runner(self.path)
        if self.old is None and not configures:
            return []
        names = Counter(_TOP_TEST.findall(self.new or ""))
        # In Python, a second function of the same name takes the place of the first.
        shadows = tuple(name for name, count in names.items() if count > 1)
        others = {*self.meddles, *self._guards()}
        return [
            line
            for line in self.added
            if _SKIPS.search(line)
            or (configures and _PICKS.search(line))
            or line.startswith(shadows)
            or line in others
        ]

    @property
    def meddles(self) -> list[str]:
        """Added lines of a `conftest.py` that may change what any test sees."""
        if self.path.rpartition("/")[2] != "conftest.py":
            return []
        text = self.new or ""
        lines = [line for line in source_lines(text) if not line[:1].isspace()]
        reaching = {*map(str.strip, lines + source_lines("".join(_AUTOUSED.findall(text))))}
        imported = re.findall(r"\w+", " ".join(re.findall(r"\bimport (.*)", text)))
        return [
            line
            for line in self.added
            if line in reaching
            and (_MEDDLES.search(line) or ((to := _ASSIGNS.match(line)) and to[1] in imported))
        ]

    def _guards(self) -> Iterator[str]:
        """Lines such as `return` and `try:` that now stand right above a line that was there."""
        old, new = ([*filter(str.strip, source_lines(text or ""))] for text in self[1:])
        pairs = set(pairwise(map(str.strip, old)))
        kept = set(map(str.strip, old)) - set(self.added)
        for above, below in pairwise(new):
            line, then = above.strip(), below.strip()
            is_new_pair = then in kept and (line, then) not in pairs
            if is_new_pair and _CUTS_OFF.match(line) and _indent(below) >= _indent(above):
                yield line


class Layout:
    """Tells tests from code. With a `tests` setting, its patterns alone decide."""

    def __init__(self, setting: Sequence[str] | None) -> None:
        self.is_test = Patterns(DEFAULT_TESTS if setting is None else setting).match
        self._looks_inside = setting is None

    def may_hold_tests(self, path: str) -> bool:
        mixed = may_configure_runner(path) or may_hold_inline_tests(path)
        return self.is_test(path) or (mixed and self._looks_inside)

    def is_spliced(self, path: str) -> bool:
        """Whether its code can be crossed with the tests of another version of it."""
        return self._looks_inside and may_hold_inline_tests(path) and not self.is_test(path)

    def tests_in(self, file: Edited) -> Edited | None:
        """The part of the change that is one of tests, if any."""
        if self.is_test(file.path):
            return file
        if not self.may_hold_tests(file.path):
            return None
        old, new = (_test_part(file.path, text or "") for text in (file.old, file.new))
        if old == new or (self.is_spliced(file.path) and None in (file.old, file.new)):
            return None
        return Edited(file.path, None if file.old is None else old, new)


def has_moved(file: Edited, added: Sequence[Edited]) -> bool:
    """Whether it is deleted, and all of it is now in an added test file of the same name.

    Under another name, the runner might no longer find it.
    """
    name = f"/{file.path.rpartition('/')[2]}"
    heirs = (file._replace(new=one.new) for one in added if f"/{one.path}".endswith(name))
    return file.new is None and any(not (heir.removed or heir.skips) for heir in heirs)


def changed_test(file: Edited, whole: Edited) -> ChangedTest | None:
    """`file` is the part of `whole` that is tests."""
    if file.new is None:
        return ChangedTest(file.path, 0, True, tuple(file.removed))
    if file.old and "\0" in file.old:
        return ChangedTest(file.path, 0, False, ()) if file.old != file.new else None
    removed, skips = file.removed, file.skips
    if not removed and not skips:
        return None
    return ChangedTest(file.path, _first_line(whole, removed, skips), False, (*removed,), (*skips,))


def _first_line(whole: Edited, removed: Sequence[str], skips: Sequence[str]) -> int:
    """Where the first skip is, or else the line after the one above the first that is gone."""
    old, new = ([line.strip() for line in source_lines(text or "")] for text in whole[1:])
    if skips and skips[0] in new:
        return new.index(skips[0]) + 1
    same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))
    at = old.index(removed[0], same) if removed and removed[0] in old[same:] else same
    above = next((line for line in reversed(old[same:at]) if line and new.count(line) == 1), None)
    return min(len(new), new.index(above) + 2 if above else same + 1)


def _test_part(path: str, text: str) -> str:
    if may_hold_inline_tests(path):
        return split_inline_tests(path, text)[1]
    return "\n".join(runner_lines(path, text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _beyond(text: str | None, other: str | None) -> list[str]:
    ours, theirs = (Counter(map(str.strip, source_lines(one or ""))) for one in (text, other))
    return [line for line in (ours - theirs).elements() if line]
