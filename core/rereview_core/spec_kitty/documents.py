"""Briefs and cycle records: Markdown under YAML front matter."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.pointers import SEGMENT
from rereview_core.review.revisions import title_of
from rereview_core.text import decode_document

MAX_FRONT_MATTER = 256 << 10
_OPENING = re.compile(r"---[ \t]*(?=\n)")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")


class BriefFile(NamedTuple):
    text: str
    base_commit: str = ""
    base_branch: str = ""
    owned: tuple[str, ...] = ()


class Record(NamedTuple):
    body: str
    # Why Spec Kitty would refuse it, completing "The record ..."; empty if it would not.
    fault: str


def split_front_matter(text: str) -> tuple[str | None, str]:
    start = _OPENING.match(text)
    if start and (end := _CLOSING.search(text, start.end())):
        return text[start.end() + 1 : end.start() + 1], text[end.end() :]
    return None, text


def brief_title(text: str) -> str:
    front, body = split_front_matter(text)
    return " ".join(_spelled(front, "title").split()) or title_of(body)


def read_brief(text: str) -> BriefFile:
    front, body = split_front_matter(text)
    owned = _entry(front, "owned_files")
    base = _spelled(front, "base_commit")
    return BriefFile(
        body.strip(),
        base if re.fullmatch("[0-9a-f]{7,64}", base) else "",
        _spelled(front, "base_branch"),
        tuple(path for path in owned if isinstance(path, str)) if isinstance(owned, list) else (),
    )


def read_record(data: bytes) -> Record:
    """The body is kept whenever it is text, whatever else is wrong."""
    try:
        text = decode_document(data, "It")
    except BadInput:
        lossy = data.decode(errors="replace").replace("\0", "\ufffd")
        is_binary = lossy.count("\ufffd") > len(lossy) // 10
        body = "" if is_binary else split_front_matter(lossy)[1]
        return Record(body.strip(), "is not UTF-8 text")
    front, body = split_front_matter(text)
    if front is None:
        return Record(body.strip(), "has no front matter")
    fields = _mapping(front)
    if fields is None:
        return Record(text.strip(), "has front matter that is not a YAML mapping")
    fault = _fault(fields, front) or ("" if body.strip() else "has no body")
    if not fault and (not data.startswith(b"---") or b"\0" in data):
        fault = "is not plain UTF-8 without a byte order mark"
    return Record(body.strip(), fault)


def _fault(fields: Json, front: str) -> str:
    keys = re.findall(r"^(\w+):(?: |$)", front, re.MULTILINE)
    if len(set(keys)) < len(keys):
        return "has a key twice in its front matter"
    checks: dict[str, Callable[[Any], bool]] = {
        "cycle_number": _is_count,
        "wp_id": _is_segment,
        "mission_slug": _is_segment,
        "reviewer_agent": _is_said,
        "reviewed_at": _is_said,
        "reproduction_command": lambda value: value is None or isinstance(value, str),
    }
    wrong = [key for key, holds in checks.items() if not holds(fields.get(key))]
    files = fields.get("affected_files", [])
    if not isinstance(files, list) or not all(map(_is_file_entry, files)):
        wrong.append("affected_files")
    return f"has no valid {', '.join(wrong)} in its front matter" if wrong else ""


def _is_count(value: Any) -> bool:
    try:
        return not isinstance(value, bool) and int(value) >= 1
    except (TypeError, ValueError, OverflowError):
        return False


def _is_said(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_segment(value: Any) -> bool:
    return _is_said(value) and bool(re.fullmatch(SEGMENT, value.strip())) and ".." not in value


def _is_file_entry(entry: Any) -> bool:
    if not isinstance(entry, dict) or not _is_said(entry.get("path")):
        return False
    return isinstance(entry.get("line_range"), str | None)


def _entry(front: str | None, key: str) -> Any:
    """One entry, whatever is wrong with the others, and as text even if it looks like a number."""
    entry = re.search(rf"^{key}:.*\n(?:(?:[ \t#-].*)?\n)*", front or "", re.MULTILINE)
    return (_mapping(entry[0], typed=False) or {}).get(key) if entry else None


def _spelled(front: str | None, key: str) -> str:
    return value if isinstance(value := _entry(front, key), str) else ""


def _mapping(front: str, *, typed: bool = True) -> Json | None:
    import yaml  # Slow to import, and `show` and `handoff` seldom need it.

    if len(front) > MAX_FRONT_MATTER:
        return None
    try:
        # Not the parser in C, which deep nesting crashes.
        fields = yaml.load(front, yaml.SafeLoader if typed else yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError, OverflowError, LookupError, AttributeError):
        return None
    return fields if isinstance(fields, dict) else None
