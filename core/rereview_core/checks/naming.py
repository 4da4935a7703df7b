"""What a command's words say of the tests that it runs.

An exit code cannot tell a test that fails from one that is not there, but the words often can.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rereview_core.checks.edits import Edited

_SELECTS = frozenset(
    {"-k", "-run", "-t", "-g", "-e", "-n", "--grep", "--filter", "--example", "--name", "--tests"}
    | {"--test-name-pattern", "--testNamePattern", "-Dtest"}
)
_TEST_NAME = re.compile(r"\b(?:test_\w+|[Tt]est[A-Z]\w+|\w+_test)\b")
_INTERPRETER = re.compile(r"(.*/)?(python[\d.]*|pytest|(ba|z|da)?sh|node|ruby|perl|php|tsx|bun)")
_OPERATORS = frozenset({"&&", "||", ";", "|", "("})
_NAMES_TESTS = re.compile(r"\b(def|func|fn|function|void|class|describe|it|test|specify|Run)\b")
_DEFINES_TEST = re.compile(
    r"(async )?(def|func|fn|function|(public )?void) +[Tt]est\w*"
    r"|(test|it|specify)[ (]+(['\"`]).*?\5"
)


def words_of(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:  # Such as a here-document with a lone quote in it.
        return command.split()


def paths_named(command: str) -> set[str]:
    """Every word as a path, also from a folder that the command changes to."""
    words = words_of(command)
    starts = ["", *(folder for word, folder in pairwise(words) if word == "cd")]
    named = [word.partition("::")[0] for word in words]
    return {posixpath.normpath(posixpath.join(start, word)) for start in starts for word in named}


def scripts_run(command: str) -> set[str]:
    """The files that it starts, by themselves or through an interpreter."""
    words = [word for word in words_of(command) if not word.startswith("-")]
    started = (
        word
        for before, word in pairwise([";", *words])
        if (before in _OPERATORS and "/" in word) or _INTERPRETER.fullmatch(before)
    )
    return {posixpath.normpath(word.partition("::")[0]) for word in started}


def names_new_test(command: str, edits: Sequence[Edited], old_text: str) -> bool:
    """Whether it picks, by name or by file, a test that only the new version has."""
    added = [line for edit in edits for line in edit.added]
    if any(_is_new(selector, added, old_text) for selector in _selectors(command)):
        return True
    named, modules = paths_named(command), [f"{word}." for word in words_of(command)]
    return any(
        edit.path in named or any(word.startswith(_as_module(edit.path)) for word in modules)
        for edit in edits
        if edit.old is None
    )


def old_tests_run(command: str, edits: Sequence[Edited], old_text: str) -> list[Edited]:
    """The edited files whose old tests it runs too, beside the new test that it names."""
    added = [line for edit in edits for line in edit.added]
    selectors = list(_selectors(command))
    old = [one for one in selectors if not _is_new(one, added, old_text)]
    filters_all = any(not selector.is_whole for selector in selectors)
    whole = () if filters_all else [f"{posixpath.normpath(word)}/" for word in words_of(command)]
    return [
        edit
        for edit in edits
        if f"{edit.path}/".startswith(tuple(whole))
        or any(one.finds(one.names[-1], (edit.old or "").split("\n")) for one in old)
    ]


def dropped_tests(edits: Sequence[Edited]) -> list[str]:
    """The files that have lost a test which no other file has gained."""
    gained = {name for edit in edits for name in _defined(edit.added)}
    return [edit.path for edit in edits if set(_defined(edit.removed)) - gained]


def _defined(lines: Sequence[str]) -> Iterator[str]:
    return (match[0] for line in lines if (match := _DEFINES_TEST.match(line)))


def _as_module(path: str) -> str:
    return f"{path.removesuffix('.py').replace('/', '.')}."


class _Selector(NamedTuple):
    """Such as `-k cap`, or `a.py::Class::test[case]`."""

    names: Sequence[str]
    # False if a part of a test's name is enough.
    is_whole: bool = False
    case: str = ""

    def finds(self, name: str, lines: Sequence[str]) -> bool:
        form = re.compile(rf"\b{re.escape(name)}\b" if self.is_whole else re.escape(name))
        return any(form.search(line) and _NAMES_TESTS.search(line) for line in lines)


def _is_new(selector: _Selector, added: Sequence[str], old_text: str) -> bool:
    values = selector.case.split("-") if selector.case else []
    if any(value not in old_text and value in "\n".join(added) for value in values):
        return True
    scope = old_text.split("\n")
    for name in selector.names:
        heads = [selector.finds(name, [line]) for line in scope]
        if any(heads):
            scope = _indented_below(scope, heads)  # Another class may have a test of that name.
        elif selector.finds(name, added):
            return True
    return False


def _indented_below(lines: Sequence[str], are_heads: Sequence[bool]) -> list[str]:
    found, is_inside = [], False
    for line, is_head in zip(lines, are_heads, strict=True):
        is_inside = is_head or (is_inside and not line[:1].isalnum())
        found += [line] if is_inside and not is_head else []
    return found


def _selectors(command: str) -> Iterator[_Selector]:
    words = words_of(command)
    for before, word in pairwise(["", *words]):
        flag, _, value = word.partition("=")
        if before in _SELECTS or flag in _SELECTS:
            parts = re.split(r"\||\bor\b", word if before in _SELECTS else value)
            names = (part.strip("^$ ") for part in parts)
            yield from (_Selector([name]) for name in names if re.search(r"[^\W\d]", name))
        elif before == "test" and "cargo" in words and not word.startswith("-"):
            yield _Selector(word.split("::")[-1:])
        elif "::" in word:
            test, _, case = word.removesuffix("]").partition("[")
            yield _Selector(test.split("::")[1:] or [test], True, case)
        elif "/" not in word and not word.endswith(".py") and (found := _TEST_NAME.findall(word)):
            yield _Selector(found, True)
