"""Editing a user's JSON settings in place, so that their layout and comments stay."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonError, format_json, parse_json

# Keys of objects and indexes of lists, from the top.
Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}},:]|[^\s\[\]{{}},:"]+')


class _Item(NamedTuple):
    """Offsets of a list's element, or of an object's key and value."""

    start: int
    value: int
    end: int


class JsonFile:
    """`relaxed` admits comments and trailing commas, for the agents that do."""

    def __init__(self, text: str, source: str, *, relaxed: bool = False) -> None:
        self._source, self._relaxed = source, relaxed
        self._indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
        self._read(text if self._without_comments(text).strip() else f"{text}{{}}\n")

    @property
    def is_empty(self) -> bool:
        return not self.text.strip("{} \t\n")

    def get(self, keys: Keys) -> Any:
        value: Any = self._value
        for key in keys:
            if isinstance(key, int):
                value = value[key] if isinstance(value, list) and key < len(value) else None
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def list_at(self, keys: Keys) -> list[Any]:
        """Empty if there is none. Refuses anything else in its place."""
        found = self.get(keys)
        if not isinstance(found, list | None):
            raise self._refusal(f" must have a list as '{_dotted(keys)}'")
        return found or []

    def put(self, keys: Keys, value: Any) -> None:
        """Makes the objects on the way. An index past a list's end appends."""
        *above, key = keys
        holder = self.get(above)
        if holder is None:
            self.put(above, [value] if isinstance(key, int) else {key: value})
            return
        if not isinstance(holder, list if isinstance(key, int) else dict):
            raise self._refusal(f": '{_dotted(above)}' must be an object")
        opening, items, closing = self._container(above)
        if key in (holder if isinstance(key, str) else range(len(holder))):
            item = items[self._index(above, key)]
            self._splice(item.value, item.end, self._laid_out(value, len(keys)))
            return
        label = "" if isinstance(key, int) else f"{format_json(key)}: "
        added = f"\n{self._indent * len(keys)}{label}{self._laid_out(value, len(keys))}"
        end = len(self.text[:closing].rstrip())
        if "\n" not in self.text[end:closing]:
            added += f"\n{self._indent * len(above)}"
        last = items[-1].end if items else opening + 1
        needs_comma = items and "," not in self._without_comments(self.text[last:closing])
        self._splice(last, end, ("," if needs_comma else "") + self.text[last:end] + added)

    def remove(self, keys: Keys) -> None:
        """Whatever it leaves empty goes too."""
        *above, key = keys
        if above and len(self.get(above)) == 1:
            self.remove(above)
            return
        _, items, _ = self._container(above)
        index = self._index(above, key)
        item, bare = items[index], self._without_comments(self.text)
        start = len(self.text[: item.start].rstrip())
        if comma := re.compile(r"\s*,").match(bare, item.end):
            between = self.text[item.end : comma.end() - 1]
            ends_a_comment = bare[:start].rstrip() != bare[:start]
            self._splice(item.start if ends_a_comment else start, comma.end(), between)
            return
        first = bare.index(",", items[index - 1].end) if index else start
        kept = self.text[first + 1 : start] if index else ""
        on_one_line = "\n" in self.text[start : item.start] and self.text[item.end] != "\n"
        self._splice(first, item.end, kept + ("\n" if on_one_line else ""))

    def _index(self, above: Keys, key: str | int) -> int:
        return key if isinstance(key, int) else list(self.get(above)).index(key)

    def _container(self, keys: Keys) -> tuple[int, list[_Item], int]:
        """The offsets of its brackets, and its items."""
        opening = self._bare.index("{")
        for depth, key in enumerate(keys):
            opening = _items(self._bare, opening)[0][self._index(keys[:depth], key)].value
        return opening, *_items(self._bare, opening)

    def _laid_out(self, value: Any, depth: int) -> str:
        text = format_json(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", f"\n{self._indent * depth}")

    def _splice(self, start: int, end: int, text: str) -> None:
        self._read(self.text[:start] + text + self.text[end:])

    def _without_comments(self, text: str) -> str:
        return _COMMENT.sub(_blanked, text) if self._relaxed else text

    def _read(self, text: str) -> None:
        def once_each(pairs: list[tuple[str, Any]]) -> Json:
            if len(found := dict(pairs)) < len(pairs):
                raise self._refusal(" has one key twice in an object, so its meaning is unclear")
            return found

        self.text, bare = text, self._without_comments(text)
        self._bare = _LAST_COMMA.sub(_blanked, bare) if self._relaxed else bare
        try:
            self._value = parse_json(self._bare, object_pairs_hook=once_each)
        except JsonError as error:
            raise self._refusal(f", line {error.lineno}, is not JSON ({error.msg})") from None
        except (RecursionError, ValueError):
            raise self._refusal(" is nested too deeply, or holds too long a number") from None
        if not isinstance(self._value, dict):
            raise self._refusal(" must be an object")

    def _refusal(self, problem: str) -> BadInput:
        return BadInput("bad-settings", f"{self._source}{problem}. Fix it; nothing was changed.")


def _blanked(match: re.Match[str]) -> str:
    """A string stays. Anything else becomes spaces, so that no offset or line number moves."""
    return match[1] or re.sub(r"[^\n]", " ", match[0])


def _items(bare: str, opening: int) -> tuple[list[_Item], int]:
    """The items of the container that opens there, and where it closes."""
    items: list[_Item] = []
    depth, before = 0, ","
    for token in _TOKEN.finditer(bare, opening + 1):
        word, at = token[0], token.start()
        if depth == 0 and word in ("]", "}"):
            return items, at
        if depth == 0 and before == ",":
            items.append(_Item(at, at, at))
        elif depth == 0 and before == ":":
            items[-1] = items[-1]._replace(value=at)
        if depth or word != ",":
            items[-1] = items[-1]._replace(end=token.end())
        depth += (word in ("[", "{")) - (word in ("]", "}"))
        before = word
    raise AssertionError("The text was read as JSON, so its brackets match.")


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
