"""Whose word counts during one sync. Origin's trunk is asked before anyone is called a stranger."""

from collections.abc import Iterable
from functools import cached_property

from rereview.actions.log.summaries import refresh_summaries
from rereview.actions.log.trusted_signers import FETCHED_TRUNK, pinned_signers
from rereview.workspace.context import Workspace
from rereview.workspace.git.bases import find_trunk
from rereview.workspace.git.command import remote_twin
from rereview.workspace.sync.remotes import Remote, fetch
from rereview.workspace.sync.signers import SeenSigner, known_signers
from rereview.workspace.trust.keys import key_path
from rereview_core.errors import Unavailable
from rereview_core.log.events import Event
from rereview_core.log.kinds import needs_trust

_ORIGIN = "refs/remotes/origin/"


class Trust:
    def __init__(self, workspace: Workspace, remote: Remote) -> None:
        self._workspace, self._remote = workspace, remote
        # Only origin may say who is trusted: any other remote could pin its own key.
        self._may_fetch = remote.address == "origin"
        self._pinned: set[str] | None = None

    def settle(self) -> None:
        """Done while git fetches, and so before any new event's summary is written."""
        store = self._workspace.store
        # What this install signed in another clone is its own word here too.
        if self._own_key and self._own_key not in store.local_signers():
            with store.transaction():
                store.add_local_signer(self._own_key)
        if known_signers(store):
            refresh_summaries(self._workspace, self._trusted(()))

    def among(self, events: Iterable[Event]) -> set[str]:
        """The keys that count, as it matters for these events."""
        return self._trusted(event.signer for event in events if needs_trust(event))

    def strangers(self) -> list[SeenSigner]:
        """Those who have judged something, and whose word does not count here."""
        judges = [signer for signer in known_signers(self._workspace.store) if signer.judge]
        trusted = self._trusted(signer.key for signer in judges) if judges else set()
        return [signer for signer in judges if signer.key not in trusted]

    def own_key_unpinned(self, sent: Iterable[Event]) -> bool:
        own = {event.signer for event in sent if needs_trust(event)} & {self._own_key}
        return bool(own) and not own <= self._pins(own)

    def _trusted(self, wanted: Iterable[str]) -> set[str]:
        local = self._workspace.store.local_signers()
        return local | self._pins(set(wanted) - local)

    def _pins(self, wanted: set[str]) -> set[str]:
        workspace = self._workspace
        if self._pinned is None:
            if self._may_fetch and self._rests_on_our_copy():
                self._fetch_trunk()
            self._pinned = pinned_signers(workspace)
        if self._may_fetch and not wanted <= self._pinned:
            self._fetch_trunk()
            self._pinned = pinned_signers(workspace)
            refresh_summaries(workspace, workspace.store.local_signers() | self._pinned)
        return self._pinned

    def _rests_on_our_copy(self) -> bool:
        """Nobody else keeps that copy fresh, and a signer may have been removed since."""
        if self._trunk is None:
            return True
        git, twin = self._workspace.git, remote_twin(self._trunk)
        tips = git.tips(twin, FETCHED_TRUNK)
        ours, theirs = tips.get(FETCHED_TRUNK), tips.get(twin)
        return bool(ours and not (theirs and git.is_ancestor(ours, theirs)))

    def _fetch_trunk(self) -> None:
        self._may_fetch = False
        twin = self._trunk and remote_twin(self._trunk)
        source = f"refs/heads/{twin.removeprefix(_ORIGIN)}" if twin else "HEAD"
        try:
            fetch(self._workspace.git, self._remote, source, FETCHED_TRUNK)
        except Unavailable as error:
            self._workspace.notices.post(f"The trunk's signers may be out of date. {error.message}")

    @cached_property
    def _trunk(self) -> str | None:
        return find_trunk(self._workspace.git)

    @cached_property
    def _own_key(self) -> str | None:
        """Sync signs nothing, so it makes no key."""
        workspace = self._workspace
        return workspace.key.public.hex() if key_path(workspace.home).exists() else None
