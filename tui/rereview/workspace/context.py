"""The workspace: all of the outside world that an action may touch."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from rereview.workspace.git.repository import Repository, find_repository, moved_store
from rereview.workspace.notices import Notices
from rereview.workspace.store.database import Store
from rereview.workspace.store.local_data import LocalData
from rereview.workspace.trust.keys import key_path, load_or_create_key, new_key_notice, state_home
from rereview_core.errors import BadInput, Refused
from rereview_core.log.signing import SigningKey
from rereview_core.names import parse_person


class Workspace:
    """A repository, its store, and whoever acts in it. Threads may share one."""

    def __init__(
        self,
        repository: Repository,
        home: Path,
        actor: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.repository = repository
        self.root = repository.root
        self.git = repository.git
        self.store = Store(repository.store_folder)
        self.home = home
        # Shared with each workspace that is made from this one.
        self.notices = Notices()
        self._actor = actor
        self._clock = clock
        # Asked after each finding that is followed, with how many are done and of how many.
        self.go_on: Callable[[int, int], bool] | None = None

    @classmethod
    def open(cls, folder: str | Path = ".", actor: str | None = None) -> Workspace:
        """The workspace around `folder`, as the environment sets it up."""
        home = state_home()
        if actor is None:
            actor = os.environ.get("REREVIEW_ACTOR") or None
        return cls(find_repository(Path(folder), home, moved_store()), home, actor)

    def acting_as(self, actor: str | None) -> Workspace:
        """It shares the store's connection, and so any transaction that is under way."""
        other = Workspace(self.repository, self.home, actor, self._clock)
        other.store, other.notices = self.store, self.notices
        return other

    def watched(self, go_on: Callable[[int, int], bool]) -> Workspace:
        """The same workspace, for one job that reports its progress and can be stopped."""
        other = self.acting_as(self._actor)
        other.go_on = go_on
        return other

    def in_worktree(self, folder: Path) -> Workspace:
        """The same store and actor, seen from another worktree."""
        repository = find_repository(folder, self.home, self.repository.store_folder)
        # A linked worktree's `.git` is a file in the work. Swapped, it would bring another config.
        if repository.common_dir != self.repository.common_dir:
            raise Refused(
                "other-repository",
                f"{folder / '.git'} no longer leads to this repository. Look at what changed it, "
                "and then run `git worktree repair`.",
            )
        other = Workspace(repository, self.home, self._actor, self._clock)
        other.notices = self.notices
        return other

    @property
    def actor_was_named(self) -> bool:
        """By `--as` or REREVIEW_ACTOR, as opposed to being git's user."""
        return self._actor is not None

    @cached_property
    def actor(self) -> str:
        name = self.git.answer("config", "user.name") if self._actor is None else self._actor
        if not name and self._actor is None:
            raise BadInput(
                "no-identity",
                "Nobody is named to act. Pass --as NAME, set REREVIEW_ACTOR, or run "
                "`git config user.name NAME`.",
            )
        return parse_person(name or "", "actor")

    @cached_property
    def key(self) -> SigningKey:
        key = load_or_create_key(path := key_path(self.home))
        if (known := self.store.local_signers()) and key.public.hex() not in known:
            self.notices.post(new_key_notice(path, "This store"))
        return key

    def clear_leftovers(self) -> None:
        """Remove the worktrees of killed processes. A half-made one breaks `git fetch` and `gc`."""
        if any(self.repository.store_folder.glob("scratch/rereview-*")):
            from rereview.workspace.git.scratch import clear_leftovers  # Slow to import.

            clear_leftovers(self.repository)

    def now(self) -> int:
        return int(self._clock())

    def local_data(self, name: str) -> LocalData:
        return LocalData(self.repository.store_folder / name)
