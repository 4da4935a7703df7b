"""Taking an agent's own words out of what its command line prints around them."""

from collections.abc import Sequence
from itertools import takewhile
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
    known = _claude(rows) or _codex(rows) or _gemini(rows) or _gemini_stream(rows)
    return known or Unwrapped(output)


def journal_in(output: str) -> str:
    """The agent's account of its steps, as JSON Lines. Empty if it printed only a result."""
    rows = _rows(output)
    return "".join(f"{format_json(row)}\n" for row in rows) if len(rows) > 1 else ""


def denied_calls(output: str) -> list[str]:
    """The tool calls that the agent was not allowed to make. It exits 0 all the same."""
    rows, denied = _rows(output), []
    asked = {_words(row.get("tool_id")): row for row in rows if row.get("type") == "tool_use"}
    for row in rows:
        for call in _objects(row.get("permission_denials")):
            denied.append(_call(call.get("tool_name"), call.get("tool_input")))
        if row.get("type") == "tool_result" and _is_denial(row.get("error")):
            call = asked.get(_words(row.get("tool_id")), {})
            denied.append(_call(call.get("tool_name"), call.get("parameters")))
        if row.get("type") == "item.completed":
            for item in _objects([row.get("item")]):
                if item.get("status") == "declined" or _is_denial(item.get("error")):
                    denied.append(_call(item.get("tool") or "shell", item))
    return list(dict.fromkeys(denied))


def _is_denial(error: Any) -> bool:
    if not isinstance(error, dict):
        return False
    # Gemini does not register a tool that is denied outright. Codex says it only in words.
    kinds = ("policy_violation", "tool_not_registered")
    return error.get("type") in kinds or "approval" in _words(error.get("message"))


def _call(tool: Any, arguments: Any) -> str:
    given = arguments if isinstance(arguments, dict) else {}
    detail = _words(given.get("command") or given.get("file_path"))
    return f"{_words(tool)}({detail})" if detail else _words(tool)


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _rows(output: str) -> list[Json]:
    """One document, which a banner may precede, or else a stream of typed rows."""
    start = 0 if output.startswith(("{", "[")) else output.find("\n{") + 1
    whole = _value(output[start:])
    if whole is None:
        lines = (_value(line) for line in output.split("\n") if line.startswith('{"'))
        return [row for row in lines if row and ("type" in row or "verdict" in row)]
    return _objects(whole if isinstance(whole, list) else [whole])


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


def _gemini_stream(rows: Sequence[Json]) -> Unwrapped | None:
    if not rows or rows[0].get("type") != "init":
        return None
    if rows[-1].get("type") != "result" or rows[-1].get("status") != "success":
        return Unwrapped("", _message(rows[-1].get("error")) or "its turn never completed")
    pieces = takewhile(lambda row: row.get("role") == "assistant", reversed(rows[:-1]))
    return Unwrapped("".join(_words(row.get("content")) for row in reversed(list(pieces))))


def _message(error: Any) -> str:
    return _words((isinstance(error, dict) and error.get("message")) or error)


def _words(value: Any) -> str:
    return value if isinstance(value, str) else format_json(value) if value else ""
