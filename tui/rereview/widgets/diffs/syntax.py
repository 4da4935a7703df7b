"""Syntax colours. They come from whole files, since a hunk may start inside a string or comment.

`Source.load` and `Source.colour` are slow, and belong on a worker thread.
"""

from __future__ import annotations

import time
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from rereview_core.diffs.model import Contents
from rereview_core.text import decode_source, source_lines

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# A long file is coloured a block at a time, so that its end need not wait for its start.
BLOCK = 1_000
_LONGEST_LINE = 1_000  # Some lexers take quadratic time on minified code.


class Ink(IntEnum):
    PLAIN = 0
    KEYWORD = 1
    STRING = 2
    NUMBER = 3
    COMMENT = 4
    FUNCTION = 5
    TYPE = 6
    SYMBOL = 7  # Stands for a character that cannot be shown as it is.
    FAINT = 8


_INKS = {
    ("Comment",): Ink.COMMENT,
    ("Comment", "Preproc"): Ink.KEYWORD,
    ("Comment", "PreprocFile"): Ink.STRING,
    ("Generic", "Heading"): Ink.FUNCTION,
    ("Generic", "Strong"): Ink.KEYWORD,
    ("Generic", "Subheading"): Ink.FUNCTION,
    ("Keyword",): Ink.KEYWORD,
    ("Keyword", "Constant"): Ink.NUMBER,
    ("Keyword", "Type"): Ink.TYPE,
    ("Literal", "Number"): Ink.NUMBER,
    ("Literal", "String"): Ink.STRING,
    ("Literal", "String", "Escape"): Ink.NUMBER,
    ("Literal", "String", "Interpol"): Ink.NUMBER,
    ("Name", "Attribute"): Ink.TYPE,
    ("Name", "Builtin"): Ink.TYPE,
    ("Name", "Class"): Ink.FUNCTION,
    ("Name", "Constant"): Ink.NUMBER,
    ("Name", "Decorator"): Ink.FUNCTION,
    ("Name", "Exception"): Ink.TYPE,
    ("Name", "Function"): Ink.FUNCTION,
    ("Name", "Tag"): Ink.FUNCTION,
    ("Operator", "Word"): Ink.KEYWORD,
}


class ColouredFile:
    """One side of a file: its lines once loaded, and an ink for each character once coloured."""

    def __init__(self, blob: str, path: str) -> None:
        self.blob = blob
        self.path = path
        self.lines: list[str] | None = None
        self.inks: dict[int, bytes] = {}
        self.blocks: set[int] = set()  # Those that have been taken on.

    def emptied(self) -> ColouredFile:
        return ColouredFile(self.blob, self.path)

    def load(self, contents: Contents) -> list[str]:
        if self.lines is None:
            self.lines = source_lines(decode_source(contents.blob(self.blob)))
        return self.lines

    def colour(self, contents: Contents, block: int) -> None:
        lines = self.load(contents)
        lexer = _lexer(self.path.rpartition("/")[2], lines[0][:100] if lines else "")
        if lexer is None:
            return
        start, end = _fresh_start(lines, block * BLOCK), (block + 1) * BLOCK
        # A little past the end, so that a string which crosses it is seen to close.
        kept = [line if len(line) <= _LONGEST_LINE else "" for line in lines[start : end + 100]]
        inks = _inks(lexer, "".join(f"{line}\n" for line in kept).replace("\r\n", " \n"))
        position = 0
        for index, line in enumerate(kept, start):
            if block * BLOCK <= index < end:
                self.inks[index + 1] = inks[position : position + len(line)]
            position += len(line) + 1


def _fresh_start(lines: list[str], index: int) -> int:
    """A line shortly before `index` that is likely to be outside any string or comment."""
    for start in range(min(index, len(lines) - 1), max(0, index - 300), -1):
        if lines[start][:1].isalpha() and not lines[start - 1].strip():
            return start
    return index


def _inks(lexer: Lexer, text: str) -> bytes:
    inks = bytearray()
    for count, (_, token, value) in enumerate(lexer.get_tokens_unprocessed(text)):
        inks += _ink(token) * len(value)
        if not count % 32:
            time.sleep(0)  # Hands the interpreter to the UI thread, should a key be waiting.
    return bytes(inks) if len(inks) == len(text) else b""


@cache
def _ink(token: tuple[str, ...]) -> bytes:
    kinds = (tuple(token)[:depth] for depth in range(len(token), 0, -1))
    return bytes([next((_INKS[kind] for kind in kinds if kind in _INKS), Ink.PLAIN)])


@lru_cache(maxsize=256)
def _lexer(name: str, first_line: str) -> Lexer | None:
    """By file name, else by `#!` line. Pygments' own look-up scans every installed package."""
    from pygments.lexers import find_lexer_class

    by_suffix, by_pattern, by_alias = _languages()
    names = [language for pattern, language in by_pattern if fnmatchcase(name, pattern)]
    if not names and "." in name:
        suffix = name.rpartition(".")[2]
        names = by_suffix.get(suffix) or by_suffix.get(suffix.lower(), [])
    if not names and first_line.startswith("#!"):
        words = (word.rstrip("0123456789.") for word in first_line.replace("/", " ").split())
        names = [by_alias[word] for word in words if word in by_alias][:1]
    classes = [found for found in map(find_lexer_class, names) if found]
    if not classes:
        return None
    lexer: Lexer = max(classes, key=lambda found: (found.priority, found.__name__))()
    return lexer


@cache
def _languages() -> tuple[dict[str, list[str]], list[tuple[str, str]], dict[str, str]]:
    from pygments.lexers import get_all_lexers

    by_suffix: dict[str, list[str]] = {}
    by_pattern = []
    by_alias = {"node": "JavaScript"}
    for language, aliases, patterns, _ in get_all_lexers(plugins=False):
        by_alias |= dict.fromkeys(aliases, language)
        for pattern in patterns:
            if pattern.startswith("*.") and pattern[2:].isalnum():
                by_suffix.setdefault(pattern[2:], []).append(language)
            elif not pattern.startswith("*"):
                by_pattern.append((pattern, language))
    # Pygments settles these by guessing from the content, which is slow and often wrong.
    by_suffix |= {"h": ["C++"], "m": ["Objective-C"], "pl": ["Perl"], "sql": ["SQL"]}
    by_suffix |= {"html": ["HTML"], "xml": ["XML"], "r": ["S"], "R": ["S"]}
    return by_suffix, by_pattern, by_alias
