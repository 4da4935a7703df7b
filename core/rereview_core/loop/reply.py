"""Reading a reviewer's reply: one JSON object, alone, in a code fence or among prose."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonDecoder, format_json
from rereview_core.loop.schema import APPROVE, REQUEST_CHANGES
from rereview_core.review.severity import DEFAULT_SEVERITY, parse_severity
from rereview_core.review.transitions import parse_transition

MAX_ENTRIES = 2_000
_MAX_TRIES = 20_000
_OPENING = re.compile(r'\{\s*+"')
_REPLY_OPENING = re.compile(r'\{\s*+"(?:verdict|assessments|findings)"', re.IGNORECASE)
_EMPTY_FENCE = re.compile(r"(`{3,}+|~{3,}+)\w*+\s*+\1")
_Entry = TypeVar("_Entry")


class Unacceptable(BadInput):
    """A reply that cannot be recorded, with every reason, in words for the reviewer."""

    def __init__(self, *reasons: str) -> None:
        super().__init__("bad-reply", " ".join(reasons))
        self.reasons = reasons


class Assessing(NamedTuple):
    finding: str
    transition: str
    cite: str = ""
    note: str = ""
    by: str = ""


class Raising(NamedTuple):
    title: str
    severity: str = DEFAULT_SEVERITY
    at: str = ""
    body: str = ""


class Answer(NamedTuple):
    approves: bool
    assessments: Sequence[Assessing] = ()
    findings: Sequence[Raising] = ()
    # Whatever else the reviewer said: around the object, or under keys of its own.
    aside: str = ""


def read_answer(text: str, prompt: str = "") -> Answer:
    """Raises Unacceptable. An object that the prose merely quotes from `prompt` is no reply."""
    fields, prose = _the_object(text, prompt)
    reasons: list[str] = []
    verdict = re.sub("[- ]", "_", str(fields.pop("verdict")).strip().lower())
    if verdict not in (APPROVE, REQUEST_CHANGES):
        reasons.append(f'"verdict" must be "{APPROVE}" or "{REQUEST_CHANGES}".')
    assessments = _entries(fields, "assessments", _assessing, reasons)
    findings = _entries(fields, "findings", _raising, reasons)
    if reasons:
        raise Unacceptable(*reasons)
    return Answer(verdict == APPROVE, assessments, findings, _with_others(prose, fields))


def _the_object(text: str, prompt: str) -> tuple[Json, str]:
    spans = _verdict_objects(text, prompt)

    def around(start: int, end: int) -> str:
        return _EMPTY_FENCE.sub("", text[:start] + text[end:]).strip()

    if len(spans) != 1 or around(*spans[0][1:]):
        spans = [span for span in spans if text[span[1] : span[2]] not in prompt]
    if not spans:
        raise Unacceptable('There is no JSON object with a "verdict". Print that object alone.')
    # To pick one would be a guess, and a wrong guess could approve.
    if any(fields != spans[0][0] for fields, _, _ in spans):
        raise Unacceptable('There are several JSON objects with a "verdict". Print only one.')
    return spans[-1][0], around(*spans[-1][1:])


def _verdict_objects(text: str, prompt: str) -> list[tuple[Json, int, int]]:
    # Models put real line breaks inside strings, which is plain enough in meaning.
    decoder = JsonDecoder(object_pairs_hook=_fields, strict=False)
    found, end = [], 0
    openings = (match.start() for match in _OPENING.finditer(text) if match.start() >= end)
    for start in islice(openings, _MAX_TRIES):
        try:
            fields, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise Unacceptable("The JSON is nested too deeply.") from None
        except ValueError as error:
            broken = text[start : getattr(error, "pos", start) + 1]
            if _REPLY_OPENING.match(text, start) and (start == 0 or broken not in prompt):
                raise Unacceptable(f"The object is not valid JSON: {error}.") from None
        else:
            found += [(fields, start, end)] if "verdict" in fields else []
    if next(openings, None) is not None:
        raise Unacceptable("There is too much other JSON around the reply. Print the object alone.")
    return found


def _fields(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if fields.setdefault(key.strip().lower(), value) != value:
            raise Unacceptable(f'The key "{key}" is given twice in one object.')
    return fields


def _entries(
    fields: Json, key: str, read: Callable[[Json], _Entry], reasons: list[str]
) -> list[_Entry]:
    given = fields.pop(key, None)
    given = [] if given is None else given
    if not isinstance(given, list) or not all(isinstance(entry, dict) for entry in given):
        reasons.append(f'"{key}" must be a list of objects.')
        return []
    if len(given) > MAX_ENTRIES:
        reasons.append(f'"{key}" has over {MAX_ENTRIES:,} entries. Give the gravest.')
        return []
    entries = []
    for number, entry in enumerate(given, 1):
        try:
            entries.append(read(entry))
        except BadInput as error:
            reasons.append(f'Entry {number} of "{key}": {error.message}')
    return list(dict.fromkeys(entries))


def _assessing(entry: Json) -> Assessing:
    finding = _take(entry, "finding", needed=True)
    transition = parse_transition(_take(entry, "transition", needed=True))
    cite, note, by = _take(entry, "cite"), _take(entry, "note"), _take(entry, "by")
    # A stray key must not pass for the note that closes a finding.
    if note or transition.to_open:
        note = _with_others(note, entry)
    return Assessing(finding, transition.name, cite, note, by)


def _raising(entry: Json) -> Raising:
    title = _take(entry, "title", needed=True)
    severity = parse_severity(_take(entry, "severity") or DEFAULT_SEVERITY)
    at, body = _take(entry, "at"), _take(entry, "body")
    return Raising(title, severity, at, _with_others(body, entry))


def _take(entry: Json, key: str, *, needed: bool = False) -> str:
    value = entry.pop(key, None)
    if value is not None and not isinstance(value, str):
        raise BadInput("bad-reply", f'"{key}" must be a string.')
    if needed and not (value or "").strip():
        raise BadInput("bad-reply", f'"{key}" is missing.')
    return _storable(value or "").strip()


def _with_others(text: str, fields: Json) -> str:
    """Keys that the schema does not name still hold something that the reviewer said."""
    others = [
        f"{key}: {value if isinstance(value, str) else format_json(value, ensure_ascii=False)}"
        for key, value in fields.items()
        if value
    ]
    return _storable("\n\n".join([text, *others]).strip())


def _storable(text: str) -> str:
    """Half a surrogate pair is legal JSON, but is no text."""
    return text.encode("utf-8", "replace").decode()
