"""The one place that chooses between the standard `json` and orjson.

orjson reads and writes what is large. The standard module has what is signed or hashed, since
orjson cannot report a repeated key, rounds integers past 64 bits, and refuses NaN and half a
surrogate pair. It also has what is small, since orjson takes longer to import than `show` works.
"""

import json
import re
from contextlib import suppress
from typing import Any

JsonError = json.JSONDecodeError  # orjson's is a subclass.
JsonDecoder = json.JSONDecoder
parse_json = json.loads
format_json = json.dumps

_SPACE = re.compile(r"\s*")


def parse_large_json(data: bytes | str) -> Any:
    """Strict JSON in UTF-8. Raises JsonError."""
    import orjson

    return orjson.loads(data)


def parse_json_stream(text: str) -> list[Any]:
    """Any number of values, one after another. Raises ValueError or RecursionError."""
    with suppress(JsonError):
        return [parse_large_json(text)]
    # Only the standard module reads several values, and the forms that other tools' writers allow.
    decoder, values, at = JsonDecoder(), [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        values.append(value)
    return values


def format_large_json(value: object) -> str:
    """Indented by two, and in ASCII, so that no bidi or control character acts on a terminal."""
    import orjson

    try:
        text = orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    except orjson.JSONEncodeError:  # A path that is not UTF-8 holds lone surrogates.
        return format_json(value, indent=2)
    return re.sub(r"[^\x00-\x7e]+", lambda found: format_json(found[0])[1:-1], text)
