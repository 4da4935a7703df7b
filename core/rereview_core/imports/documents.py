"""JSON whose objects know the line they start on, and say so when a value has the wrong type."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.imports.model import uncluttered
from rereview_core.json_codec import (
    format_json,
    parse_json_stream,
)

MAX_DEPTH = 100

# The key under which an object is given its line before it is parsed. No format uses it.
_LINE = ""
# Up to the next bracket. The closing quote is optional, so that an open string is passed over once.
_TO_BRACKET = re.compile(r'((?:[^"{}\[\]]++|"(?:[^"\\]++|\\.)*+"?)*+)([{}\[\]]?)', re.DOTALL)
_FENCED = re.compile(r"(\s*+)`{3,}+(?:json\w*|sarif)?[ \t]*(\n.*)", re.DOTALL | re.IGNORECASE)
_START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+(?:\{|\]\s*+$))')
_AFTER_PREAMBLE = re.compile(r"(?:[^\n]*+\n){1,8}?(?=[{\[]|```)")
_DIGITS = re.compile(r"\s*(\d{1,9})\s*")


class Node:
    """An object. Keys match in any case, as `start_line` or `startLine`; null counts as absent."""

    __slots__ = ("_fields", "_given", "line")

    def __init__(self, fields: Json, line: int) -> None:
        self._fields = {_folded(key): _noded(it) for key, it in fields.items() if it is not None}
        self._given, self.line = fields, line

    def __contains__(self, key: str) -> bool:
        return _folded(key) in self._fields

    def __bool__(self) -> bool:
        return bool(self._fields)

    def value(self, key: str) -> Any:
        return self._fields.get(_folded(key))

    def text(self, key: str) -> str:
        value = self.value(key)
        if isinstance(value, Node | list):
            raise self.wrong(key, "text")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        # Half a surrogate pair is legal JSON, but cannot be stored or printed.
        return "" if value is None else uncluttered(str(value).encode("utf-8", "replace").decode())

    def number(self, key: str, default: int = 0) -> int:
        if key not in self or self.value(key) == -1:
            return default
        if digits := _DIGITS.fullmatch(self.text(key)):
            return int(digits[1])
        raise self.wrong(key, "a whole number from 0 to 999999999")

    def node(self, key: str) -> Node:
        """An empty object stands in for one that is absent."""
        value = self.value(key)
        if value is not None and not isinstance(value, Node):
            raise self.wrong(key, "an object")
        return Node({}, self.line) if value is None else value

    def nodes(self, key: str) -> list[Node]:
        value = self.value(key) if key in self else []
        if not isinstance(value, list) or not all(isinstance(item, Node) for item in value):
            raise self.wrong(key, "a list of objects")
        return value

    def others(self, *known: str) -> str:
        """What its other keys say, a paragraph each, so that no reader drops them."""
        skipped = {_folded(key) for key in known}
        rest = {
            k: v
            for k, v in self._given.items()
            if _folded(k) not in skipped and v not in (None, "", [], {})
        }
        said = (
            f"{k}: {v if isinstance(v, str) else format_json(v, ensure_ascii=False)}"
            for k, v in rest.items()
        )
        return uncluttered("\n\n".join(said).encode("utf-8", "replace").decode())

    def wrong(self, key: str, wanted: str) -> BadInput:
        return BadInput(
            "bad-findings",
            f"line {self.line}: '{key}' must be {wanted}. Correct it, or write the file again.",
        )


def _noded(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_noded, value)]
    return Node(value, value.pop(_LINE)) if isinstance(value, dict) else value


@lru_cache
def _folded(key: str) -> str:
    return key.replace("_", "").strip().lower()


def json_text(text: str) -> str | None:
    """The JSON that `text` is, on the same lines, even if a model fenced it; else None."""
    fenced = _FENCED.match(text)
    if fenced and fenced[2].rstrip().endswith("```") and fenced[2].count("\n```") == 1:
        text = fenced[1] + fenced[2].rstrip().rstrip("`")
    return text if _START.match(text) else None


def json_after_preamble(text: str) -> tuple[str, str] | None:
    """A few lines, such as a tool's warnings or a model's greeting, and the JSON after them."""
    start = _AFTER_PREAMBLE.match(text)
    if start and (document := json_text("\n" * start[0].count("\n") + text[start.end() :])):
        return start[0].strip(), document
    return None


def parse_nodes(text: str) -> list[Node]:
    """The top-level objects of one document, of an array, or of one document a line."""
    try:
        values = _noded(parse_json_stream(_with_lines(text)))
    except ValueError as error:
        # Not a JsonError when a number has too many digits.
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "a number is too long")
        raise BadInput(
            "bad-findings",
            f"line {line} is not valid JSON ({cause.removesuffix(' at').lower()}). It may be "
            "cut short or mixed with other output: write it again, or give --format markdown "
            "if it is prose.",
        ) from None
    nodes = [node for value in values for node in (value if isinstance(value, list) else [value])]
    if not all(isinstance(node, Node) for node in nodes):
        raise BadInput("bad-findings", "its JSON holds a bare value. Give objects, one a finding.")
    return nodes


def _with_lines(text: str) -> str:
    """No parser tells where an object began, so each gets its first line as its last member."""
    parts: list[str] = []
    opened: list[int] = []
    line, previous = 1, ""
    for match in _TO_BRACKET.finditer(text):
        before, bracket = match.groups()
        line += before.count("\n")
        if bracket in ("{", "["):
            opened.append(line)
            if len(opened) > MAX_DEPTH:
                raise BadInput(
                    "too-deep",
                    f"line {line} is nested more than {MAX_DEPTH} deep. Give a flatter file.",
                )
        elif opened:
            start = opened.pop()
            if bracket == "}":
                comma = "" if previous == "{" and not before.strip() else ","
                before += f'{comma}"{_LINE}":{start}'
        parts.append(before + bracket)
        previous = bracket
    return "".join(parts)
