"""JSON whose objects know the line they start on, and say so when a value has the wrong type."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from rereview_core.errors import BadInput
from rereview_core.imports.model import uncluttered

MAX_DEPTH = 100

# The closing quote is optional so that a string left open is passed over once, not once a quote.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.DOTALL)
_SPACE = re.compile(r"\s*")
_FENCED = re.compile(r"(\s*+)`{3,}+(?:json\w*|sarif)?[ \t]*(\n.*)", re.DOTALL | re.IGNORECASE)
_START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+(?:\{|\]\s*+$))')
_AFTER_PREAMBLE = re.compile(r"(?:[^\n]*+\n){1,8}?(?=[{\[]|```)")
_DIGITS = re.compile(r"\s*(\d{1,9})\s*")


class Node:
    """An object. Keys match in any case, as `start_line` or `startLine`; null counts as absent."""

    __slots__ = ("_fields", "line")

    def __init__(self, fields: dict[str, Any], line: int) -> None:
        self._fields = {_folded(key): value for key, value in fields.items() if value is not None}
        self.line = line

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

    def wrong(self, key: str, wanted: str) -> BadInput:
        return BadInput(
            "bad-findings",
            f"line {self.line}: '{key}' must be {wanted}. Correct it, or write the file again.",
        )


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
    lines = iter(_object_lines(text))
    decoder = json.JSONDecoder(object_hook=lambda fields: Node(fields, next(lines)))
    nodes: list[Node] = []
    for value in _values(decoder, text):
        nodes.extend(value if isinstance(value, list) else [value])
    if not all(isinstance(node, Node) for node in nodes):
        raise BadInput("bad-findings", "its JSON holds a bare value. Give objects, one a finding.")
    return nodes


def _values(decoder: json.JSONDecoder, text: str) -> Iterator[Any]:
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, space.end())
        except ValueError as error:
            # Not a JSONDecodeError when a number has too many digits.
            line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "a number is too long")
            raise BadInput(
                "bad-findings",
                f"line {line} is not valid JSON ({cause.removesuffix(' at').lower()}). It may be "
                "cut short or mixed with other output: write it again, or give --format markdown "
                "if it is prose.",
            ) from None
        yield value


def _object_lines(text: str) -> list[int]:
    """The first line of each object, in the order in which the decoder finishes them."""
    opened: list[int] = []
    finished: list[int] = []
    line, counted_to = 1, 0
    for token in _TOKEN.finditer(text):
        at = token.start()
        if text[at] in "{[":
            line, counted_to = line + text.count("\n", counted_to, at), at
            opened.append(line)
            if len(opened) > MAX_DEPTH:
                raise BadInput(
                    "too-deep",
                    f"line {line} is nested more than {MAX_DEPTH} deep. Give a flatter file.",
                )
        elif text[at] != '"' and opened:
            start = opened.pop()
            finished.extend([start] if text[at] == "}" else [])
    return finished
