"""The commits and blobs that events name, and which of them need consent to travel."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.log.events import FORMAT, Event
from rereview_core.log.kinds import kind_of
from rereview_core.names import is_object_id
from rereview_core.text import counted, listed

UNCOMMITTED = "uncommitted"
# Each kind that is withheld until the user says yes, with its name for one and for several.
PRIVATE_KINDS = {
    UNCOMMITTED: ("snapshot of uncommitted work", "snapshots of uncommitted work"),
    "output": ("command output or report", "command outputs or reports"),
    "prompt": ("prompt", "prompts"),
    "journal": ("journal", "journals"),
}


class Attached(NamedTuple):
    name: str
    is_commit: bool
    # A key of PRIVATE_KINDS. Empty for a commit that only git can tell about, and for a diff.
    kind: str = ""
    # The commit whose diff this blob holds. It never goes before that does.
    rides_with: str = ""


def commits_named(event: Event) -> list[str]:
    kind, named = kind_of(event), event.data.get("commits")
    commits = list(named) if event.format == FORMAT and isinstance(named, list) else []
    commits += kind.commits(event.data) if kind and kind.commits else []
    return list(dict.fromkeys(filter(is_object_id, commits)))


def items_named(event: Event, log: Mapping[str, Event]) -> Iterator[Attached]:
    """`log` has the events of its review, by id."""
    work = _work_of(event)
    for commit in commits_named(event):
        is_snapshot = commit == work.get("head") and work["source"] != "commit"
        yield Attached(commit, True, UNCOMMITTED if is_snapshot else "")
    for blob in event.blobs:
        if event.kind == "receipt" and blob == event.data.get("diff"):
            head = _head_of(_linked(event, "verdict", log), log)
            yield Attached(blob, False, "" if head else "output", head)
        elif blob == event.data.get("prompt"):
            # The loop's reviewer is shown the whole diff.
            yield Attached(
                blob, False, "prompt", _head_of(event, log) if event.kind == "loop" else ""
            )
        else:
            yield Attached(blob, False, "journal" if event.kind == "version" else "output")


def _work_of(event: Event | None) -> Json:
    is_version = event is not None and (event.kind, event.format) == ("version", FORMAT)
    return event.data["work"] if event and is_version else {}


def _head_of(event: Event | None, log: Mapping[str, Event]) -> str:
    """The head of the version that an event is about; empty if it is about none."""
    return str(_work_of(_linked(event, "version", log)).get("head", ""))


def _linked(event: Event | None, key: str, log: Mapping[str, Event]) -> Event | None:
    target = event.data.get(key) if event else None
    return log.get(target) if isinstance(target, str) else None


def describe_private(counts: Mapping[str, int]) -> str:
    """`1 snapshot of uncommitted work and 2 prompts`."""
    return listed(counted(counts[k], *nouns) for k, nouns in PRIVATE_KINDS.items() if k in counts)
