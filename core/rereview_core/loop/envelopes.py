"""Taking an agent's own words out of what its command line prints around them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.json_codec import format_json, parse_json


class Unwrapped(NamedTuple):
    text: str
    # Why the agent failed, by its own account. It may well have exited 0.
    failure: str = ""


def unwrap(output: str) -> Unwrapped:
    """Output that is in no known envelope comes back as it is."""
    rows = _rows(output)
    if any("verdict" in row for row in rows):
        return Unwrapped(output)
    return _claude(rows) or _codex(rows) or _gemini(rows) or Unwrapped(output)


def _rows(output: str) -> list[Json]:
    """One document, which a banner may precede, or else a stream of typed rows."""
    start = 0 if output.startswith(("{", "[")) else output.find("\n{") + 1
    whole = _value(output[start:])
    if whole is None:
        lines = (_value(line) for line in output.split("\n") if line.startswith('{"'))
        return [row for row in lines if row and ("type" in row or "verdict" in row)]
    return [row for row in (whole if isinstance(whole, list) else [whole]) if isinstance(row, dict)]


def _value(text: str) -> Any:
    try:
        return parse_json(text)
    except (ValueError, RecursionError):
        return None


def _claude(rows: Sequence[Json]) -> Unwrapped | None:
    marks = {"result", "is_error", "structured_output"}
    results = [row for row in rows if row.get("type", "result") == "result" and marks & row.keys()]
    if not results:
        return None
    last = results[-1]
    text, subtype = _words(last.get("result")), last.get("subtype", "success")
    if last.get("is_error") or subtype != "success":
        return Unwrapped("", text or _words(last.get("errors")) or _words(subtype) or "an error")
    return Unwrapped(_words(last.get("structured_output")) or text)


def _codex(rows: Sequence[Json]) -> Unwrapped | None:
    events = [row for row in rows if str(row.get("type")).startswith(("thread.", "turn.", "item."))]
    if not events:
        return None
    # An `error` item can be a mere warning, so only the end of the turn tells.
    turns = [row for row in events if row["type"].startswith("turn.")]
    if not turns or turns[-1]["type"] != "turn.completed":
        cause = _message(turns[-1].get("error")) if turns else ""
        return Unwrapped("", cause or "its turn never completed")
    items = [row.get("item") for row in events if row["type"] == "item.completed"]
    said = [i for i in items if isinstance(i, dict) and i.get("type") == "agent_message"]
    return Unwrapped(_words(said[-1].get("text")) if said else "")


def _gemini(rows: Sequence[Json]) -> Unwrapped | None:
    if len(rows) != 1 or not {"response", "error"} & rows[0].keys():
        return None
    if error := rows[0].get("error"):
        return Unwrapped("", _message(error))
    return Unwrapped(_words(rows[0].get("response")))


def _message(error: Any) -> str:
    return _words((isinstance(error, dict) and error.get("message")) or error)


def _words(value: Any) -> str:
    return value if isinstance(value, str) else format_json(value) if value else ""
