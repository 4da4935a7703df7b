"""Where a line of work left other branches."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rereview.workspace.git.branches import (
    HEADS,
    REMOTES,
    TRUNKS,
    Branches,
    BranchStart,
    bare_name,
    is_long_lived,
    short_ref,
    start_of,
)
from rereview.workspace.git.command import Git
from rereview.workspace.git.landing import has_landed, landed_part
from rereview_core.text import counted


class Base(NamedTuple):
    commit: str
    # The branch that it follows, in full; None for a fixed commit.
    ref: str | None = None
    # What the user should hear about this choice.
    notice: str = ""


class Forks:
    """Where one commit, which may be the tip of `branch`, left other branches."""

    def __init__(self, git: Git, head: str, branch: str | None = None) -> None:
        self.git, self.head, self.branch = git, head, branch
        self.branches = Branches(git)

    @cached_property
    def start(self) -> BranchStart:
        return start_of(self.git, self.branch) if self.branch else BranchStart()

    def point(self, ref: str) -> str | None:
        return self._point(self.branches.copies(ref))

    def trunks(self) -> list[str]:
        return [ref for ref in self.branches.trunks() if bare_name(ref) != self.branch]

    def is_on_a_trunk(self) -> bool:
        own, trunks = f"{HEADS}{self.branch}", self.branches.trunks()
        if own == next(iter(trunks), None):
            # A clone of a folder takes for the default whatever was checked out there.
            return is_long_lived(bare_name(own)) or self._is_cloned_from_a_server()
        return self.branch in TRUNKS and self.pushed() is not None

    def pushed(self) -> str | None:
        own = f"{HEADS}{self.branch}"
        refs = [*self.branches.copies(own), self.branches.upstreams.get(own, own)]
        return self._point([ref for ref in refs if ref != own and ref in self.branches.tips])

    @cached_property
    def nearest_trunk(self) -> Base | None:
        nearest: Base | None = None
        for ref in self.trunks():
            fork = self.point(ref)
            if fork and (nearest is None or self._forked_later(ref, fork, nearest.commit)):
                nearest = Base(fork, self._copy_with(ref, fork))
        return nearest

    def parent_beyond(self, trunk: Base | None) -> Base | None:
        """The branch that this one was made from or tracks, if the work left it after the trunk."""
        for ref in self._parents():
            fork = self._before_rewrite(ref) or self.point(ref)
            if fork is None or self.holds_own_commit(trunk.commit if trunk else None, fork):
                continue
            if trunk and self.git.is_ancestor(fork, trunk.commit):
                continue
            if is_long_lived(bare_name(ref)):
                return Base(fork, ref)
            if fork == self.head and ref.startswith(REMOTES):
                continue  # Somebody's work, checked out under another name.
            if trunk is None:
                return Base(fork, ref)
            if self.git.is_ancestor(trunk.commit, fork):
                notice = (
                    f"{self.branch} is stacked on {short_ref(ref)}, so the review leaves out "
                    f"{self.count(trunk.commit, fork)} of that branch. To review all of it, use "
                    f"--base {short_ref(str(trunk.ref))}."
                )
                return Base(fork, ref, notice)
        return None

    def past_landed_commits(self, trunk: Base) -> Base:
        """After a squash or a rebase, the trunk has the first commits' change but not their ids."""
        name = short_ref(str(trunk.ref))
        for tip in self.tips_of(str(trunk.ref)):
            began = self.start.commit
            inherited = began and not self.git.is_ancestor(began, trunk.commit)
            landed = landed_part(self.git, trunk.commit, self.head, tip)
            if not landed and began and inherited and self.git.is_ancestor(began, self.head):
                landed = began if has_landed(self.git, trunk.commit, began, tip) else None
            # Where all of it has landed, it is being reviewed after the fact.
            if landed and (landed != self.head or landed == began):
                notice = (
                    f"The review leaves out the first {self.count(trunk.commit, landed)} here, "
                    f"whose change {name} already has. To review all of it, use --base {name}."
                )
                return Base(landed, trunk.ref, notice)
        return trunk

    def holds_own_commit(self, old: str | None, new: str) -> bool:
        """Whether moving the base from `old` to `new` would hide a commit made on this branch."""
        if not self.start.own:
            return False
        hidden = self.git.text("rev-list", f"{old}..{new}" if old else new, "--")
        return not self.start.own.isdisjoint(hidden.split())

    def tips_of(self, ref: str) -> list[str]:
        return [*dict.fromkeys(self.branches.tips[copy] for copy in self.branches.copies(ref))]

    def count(self, old: str, new: str) -> str:
        return counted(int(self.git.text("rev-list", "--count", f"{old}..{new}", "--")), "commit")

    def _is_cloned_from_a_server(self) -> bool:
        url = self.git.answer("config", "remote.origin.url") or ""
        return ":" in url.partition("/")[0] and not url.startswith("file:")

    def _point(self, refs: Sequence[str]) -> str | None:
        tips = dict.fromkeys(self.branches.tips[ref] for ref in refs)
        return self.git.answer("merge-base", self.head, *tips) if tips else None

    def _forked_later(self, ref: str, fork: str, other: str) -> bool:
        """Not if that branch has only merged this work, as one does to try it out."""
        if self.git.is_ancestor(fork, other) or self.holds_own_commit(other, fork):
            return False
        own_line = ("rev-list", "--first-parent", *self.tips_of(ref), f"^{other}", "--")
        if fork not in self.git.text(*own_line).split():
            return False
        # Each may have commits that the other lacks, as after a hotfix.
        lengths = [
            self.git.text("rev-list", "--count", f"{at}..{self.head}") for at in (fork, other)
        ]
        return int(lengths[0]) < int(lengths[1])

    def _copy_with(self, ref: str, fork: str) -> str:
        """The name to follow: the local one, unless only another remote than origin has `fork`."""
        copies = self.branches.copies(ref)
        holders = [c for c in copies if self.git.is_ancestor(fork, self.branches.tips[c])]
        by_origin = f"{REMOTES}origin/{bare_name(ref)}" in holders
        return ref if ref in copies and by_origin else holders[0]

    def _parents(self) -> Iterator[str]:
        tracked = self.branches.upstreams.get(f"{HEADS}{self.branch}")
        for ref in dict.fromkeys((self.start.parent, tracked)):
            if ref and ref in self.branches.tips and bare_name(ref) != self.branch:
                yield ref

    def _before_rewrite(self, ref: str) -> str | None:
        """Where the work left a branch that has been amended or rebased since."""
        if is_long_lived(bare_name(ref)) or self.git.is_ancestor(ref, self.head):
            return None
        return self.git.answer("merge-base", "--fork-point", ref, self.head)
