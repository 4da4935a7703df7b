"""Choosing the commit that a piece of work is measured from."""

from typing import NamedTuple

from rereview.workspace.git.checkout import empty_commit
from rereview.workspace.git.command import Git, remote_twin
from rereview_core.errors import NotFound
from rereview_core.review.state import Review

_TRUNKS = ("main", "master", "trunk", "develop")


class Base(NamedTuple):
    commit: str
    # The branch that it follows, in full; None for a fixed commit.
    ref: str | None = None


def short_ref(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")


def branch_named(git: Git, name: str) -> str | None:
    """The full name of the branch that `name` stands for, if it stands for one."""
    full = git.answer(
        "rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name
    )
    return full if full and full.startswith(("refs/heads/", "refs/remotes/")) else None


def find_trunk(git: Git) -> str | None:
    """The branch that work here is usually merged into."""
    default = git.answer("symbolic-ref", "-q", "refs/remotes/origin/HEAD")
    names = [default.removeprefix("refs/remotes/origin/")] if default else []
    wanted = [
        f"refs/{at}/{name}" for name in (*names, *_TRUNKS) for at in ("heads", "remotes/origin")
    ]
    present = git.text("for-each-ref", "--format=%(refname)", *wanted).split("\n")
    return next((ref for ref in wanted if ref in present), None)


def named_base(git: Git, name: str, head: str | None) -> Base:
    """Where `head` left the branch or commit that the user named."""
    commit = git.commit(name)
    ref = None if name in ("HEAD", "@") else branch_named(git, name)
    if head is None:
        return Base(commit, ref)
    fork = _fork_point(git, ref, head) if ref else git.answer("merge-base", commit, head)
    if fork is None:
        raise _unrelated(git, name)
    return Base(fork, ref)


def proposed_base(git: Git, head: str | None, branch: str | None) -> Base:
    if head is None:
        return Base(empty_commit(git), f"refs/heads/{branch}")
    trunk = find_trunk(git)
    if trunk is None or trunk == f"refs/heads/{branch}":
        # On the trunk itself, the work is what has not been pushed.
        pushed = git.answer("merge-base", head, "@{upstream}") if branch else None
        return Base(pushed or head, f"refs/heads/{branch}" if branch else None)
    return named_base(git, trunk, head)


def present_base(git: Git, review: Review, head: str | None, branch: str | None) -> Base:
    """The review's base for work on `head`: it moves on with a rebase, and never eats the work."""
    kept = Base(review.base, review.base_ref)
    if head is None:
        return kept
    if review.base_ref and review.base_ref != f"refs/heads/{branch}":
        fork = _fork_point(git, review.base_ref, head)
        if fork == review.base:
            return kept
        if fork and _moves_on(git, review, fork, head, branch):
            return Base(fork, review.base_ref)
    return Base(git.answer("merge-base", review.base, head) or review.base, review.base_ref)


def _moves_on(git: Git, review: Review, fork: str, head: str, branch: str | None) -> bool:
    # A base branch that was amended under a stack has forked earlier, but the work has not.
    slid_back = git.is_ancestor(fork, review.base) and git.is_ancestor(review.base, head)
    return not (slid_back or (fork == head and branch is None) or holds_work(git, review, fork))


def _fork_point(git: Git, ref: str, head: str) -> str | None:
    """A local branch may lag behind its remote, or be missing, so both count."""
    twin = remote_twin(ref)
    tips = [tip for name in dict.fromkeys((ref, twin)) if (tip := git.find_commit(name))]
    return git.answer("merge-base", head, *tips) if tips else None


def holds_work(git: Git, review: Review, commit: str) -> bool:
    """Whether the commits of the latest version have landed in `commit`."""
    if review.latest_version is None:
        return False
    work = review.latest_version.work
    committed = work.head if work.source == "commit" else git.find_commit(f"{work.head}^")
    return committed not in (None, work.base) and git.is_ancestor(str(committed), commit)


def _unrelated(git: Git, name: str) -> NotFound:
    shallow = git.answer("rev-parse", "--is-shallow-repository") == "true"
    fix = "This clone is shallow: run `git fetch --unshallow`, or name" if shallow else "Name"
    return NotFound(
        "no-base",
        f"The work shares no history with '{short_ref(name)}'. {fix} another base with --base.",
    )
