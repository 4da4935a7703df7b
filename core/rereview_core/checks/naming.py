"""What a command's words say of the tests that it runs.

An exit code cannot tell a test that fails from one that is not there, but the words often can.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rereview_core.checks.edits import Edited

_SELECTS = frozenset(
    {"-k", "-run", "-t", "-g", "-e", "-n", "--grep", "--filter", "--example", "--name", "--tests"}
    | {"--test-name-pattern", "--testNamePattern", "-Dtest"}
)
_TEST_NAME = re.compile(r"\b(?:test_\w+|[Tt]est[A-Z]\w+|\w+_test)\b")
_INTERPRETER = re.compile(r"(.*/)?(python[\d.]*|pytest|(ba|z|da)?sh|node|ruby|perl|php|tsx|bun)")
_OPERATORS = frozenset({"&&", "||", ";", "|", "("})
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


def new_names(command: str, edits: Sequence[Edited], old_text: str) -> list[str]:
    """The tests that it picks by name and that only the new version has."""
    added = "\n".join(line for edit in edits for line in edit.added)
    return [name for name in _selectors(command) if name in added and not _has(old_text, name)]


def new_files(command: str, edits: Sequence[Edited]) -> list[str]:
    """The added test files that it names, by path or as a Python module."""
    named = paths_named(command)
    modules = [f"{word}." for word in words_of(command)]

    def is_named(path: str) -> bool:
        module = f"{path.removesuffix('.py').replace('/', '.')}."
        return path in named or any(word.startswith(module) for word in modules)

    return [edit.path for edit in edits if edit.old is None and is_named(edit.path)]


def dropped_tests(edits: Sequence[Edited]) -> list[str]:
    """The files that have lost a test which no other file has gained."""
    gained = {name for edit in edits for name in _defined(edit.added)}
    return [edit.path for edit in edits if set(_defined(edit.removed)) - gained]


def _defined(lines: Sequence[str]) -> Iterator[str]:
    return (match[0] for line in lines if (match := _DEFINES_TEST.match(line)))


def _has(text: str, name: str) -> bool:
    return re.search(rf"{re.escape(name)}(?![A-Za-z0-9_])", text) is not None


def _selectors(command: str) -> Iterator[str]:
    words = words_of(command)
    for before, word in pairwise(["", *words]):
        flag, _, value = word.partition("=")
        if before in _SELECTS or flag in _SELECTS:
            parts = re.split(r"\||\bor\b", word if before in _SELECTS else value)
            yield from filter(None, (part.strip("^$ ") for part in parts))
        elif "::" in word:
            yield from filter(None, word.partition("[")[0].split("::")[1:])
        elif before == "test" and "cargo" in words and word.isidentifier():
            yield word
        elif "/" not in word and not word.endswith(".py"):
            yield from _TEST_NAME.findall(word)
