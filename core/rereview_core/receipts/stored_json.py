"""Reading JSON that is signed or hashed, where two readers must never see different things."""

from typing import Any, NoReturn

from rereview_core.canonical import Json, canonical_json
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonDecoder, JsonError
from rereview_core.text import decode_document

MAX_DEPTH = 32


def read_object(data: bytes) -> Json:
    """Layout is free, so a formatter or a CRLF checkout does no harm. Raises ValueError."""
    try:
        value = _DECODER.decode(decode_document(data, "It"))
        canonical = canonical_json(value)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except BadInput:
        raise ValueError("it is not whole JSON in UTF-8") from None
    except JsonError:
        raise ValueError("it is not whole JSON") from None
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    if _depth(value) > MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    # `\u001F` for `\u001f` is the one change of a single byte that JSON itself cannot see.
    if data != canonical and data.lower() == canonical.lower():
        raise ValueError("an escape in it was respelled")
    return value


def _depth(value: Json) -> int:
    depth = 0
    level: list[Any] = [value]
    while level := [one for one in level if isinstance(one, dict | list)]:
        level = [x for one in level for x in (one.values() if isinstance(one, dict) else one)]
        depth += 1
    return depth


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"it has the key '{key}' twice")
        fields[key] = value
    return fields


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"it holds {word}, which is not JSON")


_DECODER = JsonDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
