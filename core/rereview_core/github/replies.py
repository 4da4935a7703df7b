"""Reading GitHub's JSON. A field that is absent, null or of another type counts as empty."""

import re
from typing import Any, NamedTuple

from rereview_core.canonical import Json
from rereview_core.errors import Unavailable
from rereview_core.json_codec import parse_json_stream
from rereview_core.names import is_object_id

# GitHub's name for an account that was deleted.
GHOST = "ghost"


class Pull(NamedTuple):
    title: str
    body: str
    author: str
    url: str
    is_open: bool
    head: str
    # None for a fork, whose branch names mean nothing in this repository.
    branch: str | None
    base: str
    base_branch: str
    clone_url: str


class Comment(NamedTuple):
    """A comment on lines or on a file, placed as it was first made."""

    id: str
    node: str
    reply_to: str
    author: str
    body: str
    time: str
    commit: str
    path: str
    first: int
    last: int
    on_old_side: bool
    hunk: str
    # The commit and the line where GitHub shows it now; the line is 0 once it is outdated.
    now: tuple[str, int]
    url: str


class Post(NamedTuple):
    """A submitted review, or a comment in the general discussion."""

    id: str
    author: str
    body: str
    time: str
    commit: str
    state: str
    url: str


def unreadable(what: str) -> Unavailable:
    return Unavailable(
        "github-failed", f"GitHub's reply cannot be read: {what}. Try again, or upgrade gh."
    )


def documents(output: str) -> list[Any]:
    """Some releases of gh join the pages of a list, and others print one after the other."""
    try:
        return parse_json_stream(output)
    except (ValueError, RecursionError):
        raise unreadable("it is not JSON") from None


def field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    found = field(value, *keys)
    if type(found) not in (str, int):
        return ""
    # Half a surrogate pair is legal JSON, and a browser sends CRLF.
    return str(found).encode("utf-8", "replace").decode().replace("\r\n", "\n")


def objects_at(value: Any, *keys: str) -> list[Json]:
    found = field(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def commit_at(value: Any, *keys: str) -> str:
    found = text_at(value, *keys)
    return found if is_object_id(found) else ""


def read_pull(data: Any) -> Pull:
    head = commit_at(data, "head", "sha")
    if not head:
        raise unreadable("it names no head commit")
    source, target = (text_at(data, side, "repo", "full_name") for side in ("head", "base"))
    return Pull(
        text_at(data, "title").strip(),
        text_at(data, "body").strip(),
        _author(data),
        text_at(data, "html_url"),
        text_at(data, "state").lower() != "closed",
        head,
        (_branch(data, "head") or None) if source == target else None,
        commit_at(data, "base", "sha"),
        _branch(data, "base"),
        text_at(data, "base", "repo", "clone_url"),
    )


def read_comment(data: Json) -> Comment:
    original = commit_at(data, "original_commit_id")
    prefix = "original_" if original else ""
    last = 0 if field(data, "subject_type") == "file" else _line(data, f"{prefix}line")
    side = text_at(data, "side") or "RIGHT"
    # A range that starts on the other side is counted in another file, so only its end is used.
    is_range = (text_at(data, "start_side") or side) == side
    return Comment(
        _id(data),
        text_at(data, "node_id"),
        text_at(data, "in_reply_to_id"),
        _author(data),
        text_at(data, "body").strip(),
        text_at(data, "created_at"),
        original or commit_at(data, "commit_id"),
        text_at(data, "path"),
        min(_line(data, f"{prefix}start_line") or last, last) if is_range else last,
        last,
        side == "LEFT",
        text_at(data, "diff_hunk"),
        (commit_at(data, "commit_id"), _line(data, "line")),
        text_at(data, "html_url"),
    )


def read_post(data: Json) -> Post:
    return Post(
        _id(data),
        _author(data),
        text_at(data, "body").strip(),
        text_at(data, "submitted_at"),
        commit_at(data, "commit_id"),
        text_at(data, "state").upper(),
        text_at(data, "html_url"),
    )


def _id(data: Json) -> str:
    if not re.fullmatch("[0-9]{1,20}", found := text_at(data, "id")):
        raise unreadable("a comment or a review has no id")
    return found


def _author(data: Any) -> str:
    return text_at(data, "user", "login") or GHOST


def _line(data: Json, key: str) -> int:
    found = data.get(key)
    return found if type(found) is int and 0 < found < 10**9 else 0


def _branch(data: Any, side: str) -> str:
    """Empty unless git would read it as one plain name."""
    name = text_at(data, side, "ref")
    return "" if re.search(r"^-|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{", name) else name
