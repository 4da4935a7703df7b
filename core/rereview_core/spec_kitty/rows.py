"""Reading a mission's status log. A bad line costs only itself."""

import codecs
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonError, parse_large_json
from rereview_core.lanes import LANES, is_review_rejection_edge, resolve_alias
from rereview_core.names import split_package_name
from rereview_core.text import NOT_TEXT, decode_document, marked_encoding

GENESIS = "genesis"
_NEEDED = ("event_id", "wp_id", "from_lane", "to_lane", "at")
_LAST_TIME = 253_402_300_799


class StatusRow(NamedTuple):
    """One change of lane. A text that the row lacks is empty."""

    id: str
    package: str
    from_lane: str
    to_lane: str
    at: str
    line: int = 0
    actor: str = ""
    forced: bool = False
    reason: str = ""
    ref: str | None = None
    # These three are the review result, or else an approval's evidence.
    reviewer: str = ""
    verdict: str = ""
    reference: str = ""
    # The tip of the lane's branch at that moment.
    head: str = ""

    @property
    def migrated(self) -> bool:
        return self.actor.startswith("migration:")

    @property
    def is_rejection(self) -> bool:
        if self.from_lane in (GENESIS, "planned") or (self.migrated and not self.verdict):
            return False
        return is_review_rejection_edge(self.from_lane, self.to_lane)

    @property
    def judge(self) -> str:
        return self.reviewer if self.reviewer not in ("", "unknown") else self.actor

    @property
    def time(self) -> int:
        return seconds_of(self.at)


def seconds_of(iso_time: str) -> int:
    """0 if it is no time."""
    try:
        moment = datetime.fromisoformat(iso_time)
        seconds = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return 0
    return seconds if 0 <= seconds <= _LAST_TIME else 0


class StatusLog(NamedTuple):
    # By package, in the file's order.
    rows: dict[str, list[StatusRow]]
    # The agent that last claimed each package.
    holders: dict[str, str]
    # Each line that could not be read, and what is wrong with it.
    bad_lines: list[tuple[int, str]]


class _BadRow(Exception):
    """Its text completes the sentence "The line ..."."""


def read_log(data: bytes) -> StatusLog:
    log, seen = StatusLog({}, {}, []), set()
    claims = []
    for number, line in enumerate(_as_utf8(data).splitlines(), 1):
        if not line or line.isspace():
            continue
        try:
            fields = _fields(line)
            if "kind" in fields:
                claims += _claims(fields)
            elif not _is_lifecycle(fields) and (row := _row(fields, number)).id not in seen:
                seen.add(row.id)
                log.rows.setdefault(row.package, []).append(row)
        except _BadRow as fault:
            log.bad_lines.append((number, str(fault)))
    log.holders.update((package, agent) for _, package, agent in sorted(claims))
    return log


def _as_utf8(data: bytes) -> bytes:
    if marked_encoding(data) != "utf-8":
        # What is not UTF-16 after all is damage, which is reported line by line.
        with suppress(BadInput):
            return decode_document(data, "The log").encode()
    return data


def _fields(line: bytes) -> Json:
    try:
        fields = parse_large_json(line.removeprefix(codecs.BOM_UTF8))
    except JsonError:
        raise _BadRow(NOT_TEXT if b"\0" in line else "is not JSON in UTF-8") from None
    if not isinstance(fields, dict):
        raise _BadRow("is not a JSON object")
    return fields


def _claims(fields: Json) -> list[tuple[str, str, str]]:
    if fields["kind"] != "annotation":
        raise _BadRow("is of an unknown kind")
    agent = _name(_object(fields.get("delta")).get("agent"))
    return [(_text(fields.get("at")), _text(fields.get("wp_id")).upper(), agent)] if agent else []


def _is_lifecycle(fields: Json) -> bool:
    return "event_type" in fields or (
        ("type" in fields and _text(fields["type"]).startswith("Retrospective"))
        or ("event_name" in fields and _text(fields["event_name"]).startswith("retrospective."))
    )


def _row(fields: Json, number: int) -> StatusRow:
    get = fields.get
    if lacking := [key for key in _NEEDED if not _text(get(key))]:
        raise _BadRow(f"has no {lacking[0]}")
    result = _object(get("review_result") or _object(get("evidence")).get("review"))
    reason, ref = get("reason"), get("review_ref")
    return StatusRow(
        fields["event_id"].strip(),
        *_hop(fields["wp_id"], fields["from_lane"], fields["to_lane"]),
        fields["at"].strip(),
        number,
        _name(get("actor")) or "unknown",
        bool(get("force")),
        reason if isinstance(reason, str) else "",
        ref if isinstance(ref, str) else None,
        _name(result.get("reviewer")),
        _text(result.get("verdict")),
        _text(result.get("reference")),
        _text(_object(get("policy_metadata")).get("lane_head")),
    )


@lru_cache(maxsize=4_096)
def _hop(package: str, from_lane: str, to_lane: str) -> tuple[str, str, str]:
    named = split_package_name(f"mission/{package.strip()}")
    start, goal = resolve_alias(from_lane), resolve_alias(to_lane)
    if named is None:
        raise _BadRow("has a wp_id that is not WP and a number")
    if start not in (*LANES, GENESIS) or goal not in LANES:
        raise _BadRow("moves from or to a lane that is not known")
    return named[1], start, goal


def _name(actor: Any) -> str:
    if isinstance(actor, dict):
        return _text(actor.get("tool")) or _text(actor.get("role"))
    return _text(actor)


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
