"""The commits and blobs that events name, and which of them need consent to travel."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rereview_core.canonical import Json
from rereview_core.log.events import FORMAT, Event
from rereview_core.log.kinds import kind_of
from rereview_core.names import is_object_id
from rereview_core.text import counted, listed

UNCOMMITTED, ABANDONED = "uncommitted", "abandoned"
# Each kind that is withheld until the user says yes, with its name for one and for several.
PRIVATE_KINDS = {
    UNCOMMITTED: ("snapshot of uncommitted work", "snapshots of uncommitted work"),
    ABANDONED: ("commit that no branch has any longer", "commits that no branch has any longer"),
    "output": ("command output or report", "command outputs or reports"),
    "prompt": ("prompt", "prompts"),
    "journal": ("journal", "journals"),
}


class Attached(NamedTuple):
    name: str
    is_commit: bool
    # A key of PRIVATE_KINDS. Empty for a commit that only git can tell about, and for a diff.
    kind: str = ""
    # The commit that this would give away, as its diff or its child. It never goes before that.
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
            yield Attached(
                blob, False, "journal" if blob == event.data.get("journal") else "output"
            )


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


class Unpublished(NamedTuple):
    """A commit that the remote lacks."""

    id: str
    parents: tuple[str, ...]
    # rereview made it, of somebody's files.
    is_snapshot: bool
    on_a_branch: bool


def classify_commits(items: Sequence[Attached], history: Sequence[Unpublished]) -> list[Attached]:
    """Give each commit its private kind. `history` is what they would publish, parents first.

    A commit takes its ancestors along. So one on top of a snapshot is as private as that, and
    a snapshot on top of an abandoned commit waits until that may go too.
    """
    kinds: dict[str, str] = {}
    abandoned_below: dict[str, str] = {}
    for commit in history:
        if commit.is_snapshot or UNCOMMITTED in map(kinds.get, commit.parents):
            kinds[commit.id] = UNCOMMITTED
            under = filter(None, map(abandoned_below.get, commit.parents))
            abandoned_below[commit.id] = next(under, "")
        elif not commit.on_a_branch:
            kinds[commit.id], abandoned_below[commit.id] = ABANDONED, commit.id
    found = {}
    for item in items:
        if below := abandoned_below.get(item.name):
            found[below] = Attached(below, True, ABANDONED)
        if below != item.name:
            kind = item.kind or kinds.get(item.name, "")
            found[item.name] = item._replace(kind=kind, rides_with=below or item.rides_with)
    return list(found.values())
