"""The branches that work is merged into, and what git remembers of where a branch began."""

import re
from typing import NamedTuple

from rereview.workspace.git.command import Git

TRUNKS = ("main", "master", "trunk", "develop")
HEADS, REMOTES = "refs/heads/", "refs/remotes/"
_INTEGRATION = (*TRUNKS, "development", "dev")
_RELEASE = re.compile(r"(releases?|stable|maint)([-_]v?\d.*|/.*)?|next|v\d+|v?\d+(\.(\d+|x))+")
_MADE_A_COMMIT = ("commit", "cherry-pick", "revert", "am:")


def short_ref(ref: str) -> str:
    return ref.removeprefix(HEADS).removeprefix(REMOTES)


def bare_name(ref: str) -> str:
    """A branch's name without its remote's."""
    return short_ref(ref).partition("/")[2] if ref.startswith(REMOTES) else short_ref(ref)


def is_long_lived(name: str) -> bool:
    """Whether the name is one that projects give to a trunk or a line of releases."""
    return name in _INTEGRATION or bool(_RELEASE.fullmatch(name))


def branch_named(git: Git, name: str) -> str | None:
    """The full name of the branch that `name` stands for, if it stands for one."""
    full = git.answer(
        "rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name
    )
    return full if full and full.startswith((HEADS, REMOTES)) else None


class Branches:
    """Every local and remote-tracking branch, as of one moment. Refs are given in full."""

    def __init__(self, git: Git) -> None:
        self.tips: dict[str, str] = {}
        self.upstreams: dict[str, str] = {}
        defaults = {}
        fields = "--format=%(refname) %(objectname) %(upstream) %(symref)"
        for row in filter(None, git.text("for-each-ref", fields, HEADS, REMOTES).split("\n")):
            ref, tip, upstream, target = row.split(" ")
            if target and ref.startswith(REMOTES):
                defaults[_remote_of(ref)] = bare_name(target)
                continue
            self.tips[ref] = tip
            if upstream:
                self.upstreams[ref] = upstream
        self._remotes = self._project_remotes()
        self.defaults = [defaults[remote] for remote in self._remotes if remote in defaults]

    def _project_remotes(self) -> list[str]:
        """Not a contributor's fork, whose `main` may hold the very work under review."""
        known = {_remote_of(ref) for ref in self.tips if ref.startswith(REMOTES)}
        tracked = (self.upstreams.get(HEADS + name, "") for name in TRUNKS)
        wanted = ["upstream", "origin", *map(_remote_of, tracked)]
        return [*known] if len(known) == 1 else [r for r in dict.fromkeys(wanted) if r in known]

    def copies(self, ref: str) -> list[str]:
        """A local branch may lag behind its namesakes on remotes, or be missing, so all count."""
        remotes = self._remotes if ref.startswith(HEADS) else ()
        refs = [ref, *(f"{REMOTES}{remote}/{bare_name(ref)}" for remote in remotes)]
        return [copy for copy in refs if copy in self.tips]

    def trunks(self) -> list[str]:
        """The likeliest first, each by its local name, which only a remote may have."""
        refs = (HEADS + name for name in dict.fromkeys((*self.defaults, *_INTEGRATION)))
        return [ref for ref in refs if self.copies(ref)]


class BranchStart(NamedTuple):
    """From the reflog, so all of it may be unknown."""

    # The branch that it was created from, if that still exists, and the commit.
    parent: str | None = None
    commit: str | None = None
    # The commits that were made on it.
    own: frozenset[str] = frozenset()


def start_of(git: Git, branch: str) -> BranchStart:
    entries = _reflog(git, HEADS + branch)
    own = frozenset(commit for commit, what in entries if what.startswith(_MADE_A_COMMIT))
    if not entries or not entries[-1][1].startswith("branch: Created from "):
        return BranchStart(own=own)
    commit, source = entries[-1][0], entries[-1][1].rpartition(" ")[2]
    if source == "HEAD":
        switch = re.compile(rf"checkout: moving from (\S+) to {re.escape(branch)}")
        moves = (switch.fullmatch(what) for at, what in _reflog(git, "HEAD") if at == commit)
        source = next((move[1] for move in reversed([*moves]) if move), "")
    return BranchStart(branch_named(git, source) if source else None, commit, own)


def _reflog(git: Git, ref: str) -> list[tuple[str, str]]:
    """Each commit that the ref has been at and how it got there, the newest first."""
    log = git.answer("log", "-g", "--no-show-signature", "--format=%H %gs", ref, "--") or ""
    return [(row.partition(" ")[0], row.partition(" ")[2]) for row in log.split("\n") if row]


def _remote_of(ref: str) -> str:
    return short_ref(ref).partition("/")[0] if ref.startswith(REMOTES) else ""
