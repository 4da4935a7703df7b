"""Fetching a pull request's commits. No branch, tracking ref or FETCH_HEAD is written."""

import re
from collections.abc import Iterable

from rereview.workspace.git.bases import Base
from rereview.workspace.git.command import Git
from rereview.workspace.github.projects import api_host, remote_projects
from rereview.workspace.sync.remotes import Remote, fetch
from rereview_core.errors import NotFound, Unavailable
from rereview_core.github.address import Address, project_at
from rereview_core.github.replies import Pull

_GONE = re.compile("not our ref|unadvertised object|no such remote ref")


class Commits:
    def __init__(self, git: Git, address: Address, pull: Pull) -> None:
        self._git, self._address, self._pull = git, address, pull
        slug, remotes = address.project.slug.lower(), remote_projects(git)
        self._own = [
            name
            for name, at in remotes.items()
            if at and (api_host(at.host), at.slug.lower()) == (address.project.host, slug)
        ]
        # A remote that is a folder or a mirror may have them too, and saves asking for a login.
        others = [name for name, at in remotes.items() if at is None]
        offered = project_at(pull.clone_url)
        is_there = offered is not None and offered.host == address.project.host
        url = pull.clone_url if is_there else f"{address.project.url}.git"
        self._sources = self._own[:1] or [*others, url]

    def fetch_present(self) -> None:
        """The head and the base. GitHub keeps a fork's head in the base repository as well."""
        pull = self._pull
        branch = [f"refs/heads/{pull.base_branch}"] if pull.base_branch else []
        wanted = {pull.head: [f"refs/pull/{self._address.number}/head"], pull.base: branch}
        for commit, refs in wanted.items():
            if commit and not self.obtain(commit, refs):
                raise Unavailable(
                    "commit-missing",
                    f"{self._address} has commit {commit[:10]}, which git cannot fetch. It may "
                    "have just been pushed to: try again.",
                )

    def obtain(self, commit: str, refs: Iterable[str] = ()) -> bool:
        """False if the server no longer has it. Raises Unavailable if the server is at fault."""
        if self._git.find_commit(commit):
            return True
        for source in self._sources:
            for wanted in (*refs, commit):
                if self._fetch(source, wanted) and self._git.find_commit(commit):
                    return True
        return False

    def base_of(self, head: str) -> Base | None:
        """Where `head` left the base branch, which is what GitHub's diff starts from."""
        git, pull = self._git, self._pull
        names = [*self._own, "origin"]
        tracked = f"refs/remotes/{names[0]}/{pull.base_branch}"
        tip = git.find_commit(tracked)
        fork = git.answer("merge-base", head, pull.base or tip or head)
        if fork is None:
            return None
        # Following a branch that lags behind would show upstream's changes as the worker's.
        follows = tip is not None and git.answer("merge-base", head, tip) == fork
        return Base(fork, tracked if follows else None)

    def require_base(self, head: str) -> Base:
        if base := self.base_of(head):
            return base
        raise NotFound(
            "no-base",
            f"The head of {self._address} shares no history with its base here. If this clone is "
            "shallow, run `git fetch --unshallow`.",
        )

    def _fetch(self, source: str, wanted: str) -> bool:
        try:
            return fetch(self._git, Remote(source, ""), wanted, "")
        except Unavailable as error:
            if error.code != "remote-failed":
                raise
            if _GONE.search(error.message) or source != self._sources[-1]:
                return False
            raise
