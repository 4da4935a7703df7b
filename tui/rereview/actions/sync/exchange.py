"""Exchanging reviews with a git remote: fetch, take in, offer, push; again if that loses a race."""

import os
import time
from collections import Counter
from collections.abc import Callable, Mapping

from rereview.actions.log.trusted_signers import FETCHED_TRUNK
from rereview.actions.sync.receiving import ReviewChange, receive, summarise_again
from rereview.actions.sync.sending import Outgoing, allowed_items, commit_offer, prepare_offer
from rereview.actions.sync.trusting import Trust
from rereview.workspace.context import Workspace
from rereview.workspace.sync.remote_log import News, Objects, reading_objects
from rereview.workspace.sync.remotes import LOG_REF, Remote, fetch, find_remote, push_log
from rereview.workspace.sync.signers import SeenSigner
from rereview.workspace.sync.state import RemoteState
from rereview.workspace.system.files import ignore_folder
from rereview.workspace.system.posix import file_lock
from rereview_core.errors import NotFound, Unavailable
from rereview_core.log.events import Event
from rereview_core.sync.attached import PRIVATE_KINDS
from rereview_core.sync.transfer import Refusal

_ATTEMPTS = 12

# Is shown how many there are of each private kind that has no answer yet, and says yes or no.
Ask = Callable[[Remote, Mapping[str, int]], bool]


class Synced:
    def __init__(self, remote: Remote) -> None:
        self.remote = remote
        self.changes: list[ReviewChange] = []
        self.attachments_received = 0
        # Under `receive_only`, these three say what would go.
        self.sent: list[Event] = []
        self.attachments_sent = 0
        self.published: Counter[str] = Counter()
        self.withheld: Counter[str] = Counter()
        # True if the user has said before that all of those are to stay here.
        self.withheld_by_choice = False
        self.refused: list[Refusal] = []
        # If the remote's history was rewritten: how many events it had and has no more.
        self.dropped: int | None = None
        # Those who have judged something, and whose word does not count here.
        self.strangers: list[SeenSigner] = []
        # A judgement was sent, and this install's key is not pinned for others to count it.
        self.own_key_unpinned = False
        # Why nothing could be sent. What was received is kept all the same.
        self.failure: Unavailable | None = None


def sync(
    workspace: Workspace,
    remote_name: str | None = None,
    *,
    share: bool | None = None,
    ask: Ask | None = None,
    receive_only: bool = False,
) -> Synced:
    """`share` answers for the private things that wait now; False also takes back every yes."""
    repository = workspace.repository
    if repository.git_dir is None:
        raise NotFound("no-repository", f"{workspace.root} is not under git, which sync needs.")
    remote = find_remote(workspace.git, remote_name)
    exchange = _Exchange(workspace, remote, share, ask, receive_only)
    workspace.clear_leftovers()
    ignore_folder(repository.store_folder)
    with file_lock(repository.store_folder / "sync.lock"):
        # Only sync writes these refs, so a lock on one was left by a sync that was killed.
        for ref in (remote.copy, FETCHED_TRUNK):
            (repository.common_dir / f"{ref}.lock").unlink(missing_ok=True)
        exchange.run()
    return exchange.outcome


class _Exchange:
    def __init__(
        self,
        workspace: Workspace,
        remote: Remote,
        share: bool | None,
        ask: Ask | None,
        receive_only: bool,
    ) -> None:
        self.outcome = Synced(remote)
        self._workspace, self._remote = workspace, remote
        self._state = RemoteState(workspace.store, remote.key)
        self._trust = Trust(workspace, remote)
        self._share, self._ask, self._receive_only = share, ask, receive_only

    def run(self) -> None:
        # The first release leaves no mark, and sums up what it receives without its newer parts.
        marks, key = self._workspace.local_data("synced"), self._remote.key
        if (marked := marks.get(key).get("tip", "")) != self._state.progress().tip:
            summarise_again(self._workspace)
        self._exchange()
        if (tip := self._state.progress().tip) != marked:
            marks.put(key, {"tip": tip})

    def _exchange(self) -> None:
        self._state.update(label=self._remote.label)
        if self._share is False:
            self._state.update(consent=dict.fromkeys(PRIVATE_KINDS, False))
        for attempt in range(_ATTEMPTS):
            if not (complaint := self._attempt()):
                break
            time.sleep(os.urandom(1)[0] / 255 * min(0.02 * 2**attempt, 1))
        else:
            stuck = ".lock': File exists" in complaint
            fix = "delete that lock, which a killed push left there, and " if stuck else ""
            self.outcome.failure = Unavailable(
                "remote-busy",
                f"{self._remote.label} turned the push down {_ATTEMPTS} times ({complaint}). "
                f"Nothing is lost; {fix}sync again.",
            )
        self.outcome.strangers = self._trust.strangers()
        self.outcome.own_key_unpinned = self._trust.own_key_unpinned(self.outcome.sent)

    def _attempt(self) -> str:
        """Returns git's complaint if the log moved on between our fetch and our push."""
        git, known = self._workspace.git, self._state.progress().tip
        has_log = fetch(git, self._remote, LOG_REF, self._remote.copy, self._trust.settle)
        with reading_objects(git) as objects:
            news = objects.news(self._remote.copy, known) if has_log else News("", not known)
            if news.tip != known or self._state.refused():
                self._receive(objects, news)
            offer = prepare_offer(self._workspace, self._state, objects)
        return self._send(offer, news.tip)

    def _receive(self, objects: Objects, news: News) -> None:
        workspace, outcome = self._workspace, self.outcome
        received = receive(workspace, self._state, objects, news, self._trust.among)
        outcome.changes += received.changes
        outcome.attachments_received += received.attachments
        outcome.refused = list(dict.fromkeys((*outcome.refused, *received.refused)))
        if received.dropped is not None:
            outcome.dropped = received.dropped

    def _send(self, offer: Outgoing, tip: str) -> str:
        workspace, state, outcome = self._workspace, self._state, self.outcome
        consent = self._consent(offer.private)
        items = allowed_items(offer, state, [kind for kind in consent if consent[kind]])
        published = Counter(item.kind for item in items if item.kind)
        outcome.withheld = offer.private - published
        outcome.withheld_by_choice = outcome.withheld.keys() <= consent.keys()
        due = bool(offer.events or items)
        if due and not self._receive_only:
            tip = commit_offer(workspace, self._remote, tip, offer.events, items)
            try:
                if complaint := push_log(workspace.git, self._remote, tip):
                    return complaint
            except Unavailable as error:
                outcome.failure = error
                return ""
        if not (due and self._receive_only):
            with workspace.store.transaction():
                state.hold([*(event.id for event in offer.events), *(item.name for item in items)])
                state.update(tip=tip, position=offer.position)
        outcome.sent, outcome.attachments_sent = offer.events, len(items)
        outcome.published = published
        return ""

    def _consent(self, waiting: Mapping[str, int]) -> Mapping[str, bool]:
        consent = self._state.progress().consent
        new = {kind: count for kind, count in waiting.items() if kind not in consent}
        if self._receive_only:
            return consent
        if self._share:
            # A standing no is lifted too, so the kinds that are not waiting are asked about anew.
            consent = dict.fromkeys((*filter(consent.get, consent), *waiting), True)
        elif new and self._ask:
            ask, self._ask = self._ask, None
            consent = {**consent, **dict.fromkeys(new if ask(self._remote, new) else (), True)}
        self._state.update(consent=consent)
        return consent
