"""Working out what a remote lacks and may have, and putting that in a commit for it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rereview.workspace.context import Workspace
from rereview.workspace.sync import remote_log
from rereview.workspace.sync.incoming import has_come
from rereview.workspace.sync.remotes import Remote
from rereview.workspace.sync.state import RemoteState
from rereview_core.github.log import pull_heads
from rereview_core.log.events import Event, altered, is_authentic, is_mirrored_log
from rereview_core.sync.attached import Attached, classify_commits, items_named
from rereview_core.sync.transfer import pack


class Outgoing(NamedTuple):
    """All that the remote lacks."""

    events: list[Event]
    items: list[Attached]
    # How far into the store this reaches.
    position: int

    @property
    def private(self) -> Counter[str]:
        return Counter(item.kind for item in self.items if item.kind)


def prepare_offer(
    workspace: Workspace, state: RemoteState, objects: remote_log.Objects
) -> Outgoing:
    store, progress = workspace.store, state.progress()
    # Read first: an event that is stored meanwhile goes now and is looked at again next time.
    position = store.position()
    recent = store.events_since(progress.position)
    logs = {key: {e.id: e for e in store.events(key)} for key in {e.review for e in recent}}
    packages = {key for key, log in logs.items() if is_mirrored_log(log.values())}
    shared = [event for event in recent if event.review not in packages]
    events = [event for event in shared if not state.holds(event.id)]
    for event in events:
        if not is_authentic(event):
            raise altered(event.id, "has a signature that does not hold")
    local = store.local_signers()
    named = [(i, e.signer in local) for e in shared for i in items_named(e, logs[e.review])]
    if named:
        state.owe(named)
    owed = state.owed(remote_log.MAX_BLOB_BYTES)
    return Outgoing(events, _classified(workspace, objects, owed, progress.tip), position)


def _classified(
    workspace: Workspace, objects: remote_log.Objects, owed: list[Attached], tip: str
) -> list[Attached]:
    """Without the commits that git has lost, and with the private ones marked."""
    items = [item for item in owed if not item.is_commit or objects.is_commit(item.name)]
    if not (commits := [item.name for item in items if item.is_commit]):
        return items
    history = remote_log.unpublished_history(workspace.git, commits, [tip] * bool(tip))
    loose = [c.id for c in history if not (c.on_a_branch or c.is_snapshot) and c.id in commits]
    if shared := _shared_already(workspace, loose):
        ancestors = remote_log.unpublished_history(workspace.git, shared, [tip] * bool(tip))
        ids = {commit.id for commit in ancestors}
        history = [c._replace(on_a_branch=True) if c.id in ids else c for c in history]
    return classify_commits(items, history)


def _shared_already(workspace: Workspace, commits: Sequence[str]) -> list[str]:
    """Those that came from a remote or a pull request, and so never had a branch here."""
    store = workspace.store
    shared = [commit for commit in commits if has_come(store, commit)]
    if len(shared) < len(commits):
        local = store.local_signers()
        logs = map(store.events, store.reviews_mentioning('"kind":"github"'))
        heads = pull_heads(event for log in logs for event in log if event.signer in local)
        shared += heads.intersection(commits)
    return shared


def allowed_items(offer: Outgoing, state: RemoteState, kinds: Collection[str]) -> list[Attached]:
    """Those that need no consent, or are of one of these kinds."""
    agreed = {item.name: item for item in offer.items if not item.kind or item.kind in kinds}

    def may_go(item: Attached) -> bool:
        if not item.rides_with or state.holds(item.rides_with):
            return True
        return item.rides_with in agreed and may_go(agreed[item.rides_with])

    return list(filter(may_go, agreed.values()))


def commit_offer(
    workspace: Workspace,
    remote: Remote,
    tip: str,
    events: Sequence[Event],
    items: Sequence[Attached],
) -> str:
    def files() -> Iterator[tuple[str, bytes]]:
        for event in events:
            yield f"{event.id}.event", pack(event)
        for item in items:
            if not item.is_commit and (data := workspace.store.blob(item.name)) is not None:
                yield f"{item.name}.blob", data

    commits = [item.name for item in items if item.is_commit]
    return remote_log.extend_log(workspace.git, remote.copy, tip, files(), commits)
