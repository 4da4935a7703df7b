"""Choosing the commit that a piece of work is measured from.

Showing somebody else's commit is a nuisance, but hiding one of the worker's gets it approved
unread. So a nearer base is taken only on evidence, and what it leaves out is said.
"""

from rereview.workspace.git.branches import (
    HEADS,
    REMOTES,
    TRUNKS,
    bare_name,
    branch_named,
    is_long_lived,
    short_ref,
    start_of,
)
from rereview.workspace.git.checkout import empty_commit
from rereview.workspace.git.command import Git
from rereview.workspace.git.forks import Base as Base
from rereview.workspace.git.forks import Forks
from rereview.workspace.git.landing import changed_paths, has_landed
from rereview_core.errors import NotFound
from rereview_core.review.state import Review
from rereview_core.text import counted


def describe_base(review: Review) -> str:
    commit = review.base[:10]
    return f"{short_ref(review.base_ref)} ({commit})" if review.base_ref else commit


def find_trunk(git: Git) -> str | None:
    """The default branch of this clone and `origin`. No other remote has a say in it."""
    default = git.answer("symbolic-ref", "-q", "refs/remotes/origin/HEAD")
    names = [default.removeprefix("refs/remotes/origin/")] if default else []
    wanted = [
        f"refs/{at}/{name}" for name in (*names, *TRUNKS) for at in ("heads", "remotes/origin")
    ]
    present = git.text("for-each-ref", "--format=%(refname)", *wanted).split("\n")
    return next((ref for ref in wanted if ref in present), None)


def named_base(git: Git, name: str, head: str | None) -> Base:
    """Where `head` left the branch or commit that the user named."""
    commit = git.commit(name)
    ref = None if name in ("HEAD", "@") else branch_named(git, name)
    if head is None:
        return Base(commit, ref)
    fork = Forks(git, head).point(ref) if ref else git.answer("merge-base", commit, head)
    if fork is None:
        raise _unrelated(git, name)
    return Base(fork, ref)


def proposed_base(git: Git, head: str | None, branch: str | None) -> Base:
    """Where the work on `head` left a trunk, or the branch that it is stacked on."""
    if head is None:
        return Base(empty_commit(git), f"{HEADS}{branch}")
    forks = Forks(git, head, branch)
    if branch and forks.is_on_a_trunk():
        return Base(forks.pushed() or head, HEADS + branch)
    trunk = forks.nearest_trunk
    if trunk is None and (unrelated := forks.trunks()):
        raise _unrelated(git, unrelated[0])
    if stacked := forks.parent_beyond(trunk):
        return stacked
    return forks.past_landed_commits(trunk) if trunk else _without_trunk(forks)


def present_base(git: Git, review: Review, head: str | None, branch: str | None) -> Base:
    """The review's base for work on `head`: it moves on with a rebase, and never eats the work."""
    ref = review.base_ref
    if head is None:
        return Base(review.base, ref)
    kept = Base(git.answer("merge-base", review.base, head) or review.base, ref)
    if ref is None:
        return kept
    forks = Forks(git, head, branch)
    if ref == f"{HEADS}{branch}":
        return _after_pull(forks, review, kept)
    fork = forks.point(ref)
    if fork and fork != review.base and _moves_on(forks, review, fork):
        kept = _keeping_early_work(forks, review, kept, Base(fork, ref))
    gone = not forks.branches.copies(ref)
    if gone or not is_long_lived(bare_name(ref)) or _took_in_another_trunk(forks, review):
        kept = _after_parent(forks, review, kept)
    if gone and kept.ref == ref:
        notice = (
            f"The base branch, {short_ref(ref)}, is gone, so the work is still measured from "
            f"{kept.commit[:10]}. To follow another branch, submit with --base."
        )
        return kept._replace(notice=notice)
    return kept


def holds_work(git: Git, review: Review, commit: str) -> bool:
    """Whether the commits of the latest version have landed in `commit`."""
    committed = _committed_work(git, review)
    return committed is not None and git.is_ancestor(committed, commit)


def _without_trunk(forks: Forks) -> Base:
    commit = forks.pushed() or forks.head
    notice = (
        f"No trunk such as main was found here, so {commit[:10]} and all commits before it are "
        "left out of the review. If some are part of the work, fetch the trunk and submit with "
        "--base."
    )
    return Base(commit, HEADS + forks.branch if forks.branch else None, notice)


def _committed_work(git: Git, review: Review) -> str | None:
    if review.latest_version is None:
        return None
    work = review.latest_version.work
    committed = work.head if work.source == "commit" else git.find_commit(f"{work.head}^")
    return None if committed == work.base else committed


def _moves_on(forks: Forks, review: Review, fork: str) -> bool:
    git, head = forks.git, forks.head
    # A base branch that was amended under a stack has forked earlier, but the work has not.
    slid_back = git.is_ancestor(fork, review.base) and git.is_ancestor(review.base, head)
    all_of_it = fork == head and forks.branch is None
    return not (slid_back or all_of_it or holds_work(git, review, fork))


def _keeping_early_work(forks: Forks, review: Review, kept: Base, moved: Base) -> Base:
    """Work that began on the base branch may have been committed there before it got its own."""
    git, name, began = forks.git, bare_name(str(moved.ref)), forks.start.commit
    opening = review.events[0].data
    if not began or opening.get("branch") != name or not git.is_ancestor(began, moved.commit):
        return moved
    copies = [ref for ref in forks.branches.copies(HEADS + name) if ref.startswith(REMOTES)]
    unpushed = git.text("rev-list", "--no-merges", began, "--not", review.base, *copies).split()
    # By when they were made, since a pull may have rebased them.
    own = "".join(f"{commit}\n" for commit in start_of(git, name).own).encode()
    since = ("rev-list", "--ignore-missing", "--ancestry-path", f"^{opening['base']}", "--stdin")
    if not (unpushed and own and git.text(*since, stdin=own)):
        return moved
    what = f"{counted(len(unpushed), 'commit')} made on {name}, where the review began"
    if copies and (pushed := git.answer("merge-base", began, *copies)):
        kept = Base(pushed, kept.ref) if git.is_ancestor(kept.commit, pushed) else kept
    if copies or any(version.work.branch == name for version in review.versions.values()):
        return kept._replace(
            notice=f"The work includes {what}. To leave that out, use --base {name}."
        )
    return moved._replace(
        notice=f"The review leaves out {what}. To review all of it, use --base {review.base[:10]}."
    )


def _took_in_another_trunk(forks: Forks, review: Review) -> bool:
    """Since the last version. One that it held already was passed over by `--base`."""
    latest = review.latest_version
    if not (latest and (trunk := forks.nearest_trunk)):
        return False
    if bare_name(str(trunk.ref)) == bare_name(str(review.base_ref)):
        return False
    held = forks.git.answer("merge-base", latest.work.head, trunk.commit)
    return held is not None and forks.git.is_ancestor(held, latest.work.base)


def _after_parent(forks: Forks, review: Review, kept: Base) -> Base:
    """Once the branch below has landed and the work has taken in the trunk, that is the base."""
    git, trunk = forks.git, forks.nearest_trunk
    if trunk is None or git.is_ancestor(trunk.commit, kept.commit):
        return kept
    if not _moves_on(forks, review, trunk.commit):
        return kept
    below, name = short_ref(str(kept.ref)), short_ref(str(trunk.ref))
    shared = git.answer("merge-base", kept.commit, trunk.commit)
    if shared == kept.commit or (shared and has_landed(git, shared, kept.commit, trunk.commit)):
        return trunk._replace(notice=f"The work has moved from {below} onto {name}, its new base.")
    notice = (
        f"The work has merged {name}, whose {forks.count(kept.commit, trunk.commit)} will show as "
        f"the worker's. To avoid that, merge {name} into {below} first."
    )
    return kept._replace(notice=notice)


def _after_pull(forks: Forks, review: Review, kept: Base) -> Base:
    """For work on the trunk itself, that was rebased onto what others have pushed."""
    git, pushed = forks.git, forks.pushed()
    if pushed is None or git.is_ancestor(pushed, kept.commit):
        return kept
    if forks.holds_own_commit(kept.commit, pushed):
        return kept
    committed = _committed_work(git, review)
    if committed is None:
        return _before_any_commit(forks, review, kept, pushed)
    if pushed == forks.head or committed not in forks.start.own or holds_work(git, review, pushed):
        return kept
    return kept if has_landed(git, kept.commit, committed, pushed) else Base(pushed, kept.ref)


def _before_any_commit(forks: Forks, review: Review, kept: Base, pushed: str) -> Base:
    """What was pulled may be the work itself, unless that is plainly here and elsewhere."""
    git, latest, pulled = forks.git, review.latest_version, forks.count(kept.commit, pushed)
    worked_on = set(changed_paths(git, latest.work.base, latest.work.head)) if latest else set()
    is_here = worked_on or pushed != forks.head
    if not is_here or worked_on.intersection(changed_paths(git, kept.commit, pushed)):
        notice = (
            f"The work includes {pulled} from a pull. To leave that out, use --base {pushed[:10]}."
        )
        return kept._replace(notice=notice)
    notice = (
        f"The review leaves out {pulled} from a pull. To review all of it, use "
        f"--base {kept.commit[:10]}."
    )
    return Base(pushed, kept.ref, notice)


def _unrelated(git: Git, name: str) -> NotFound:
    shallow = git.answer("rev-parse", "--is-shallow-repository") == "true"
    fix = "This clone is shallow: run `git fetch --unshallow`, or name" if shallow else "Name"
    return NotFound(
        "no-base",
        f"The work shares no history with '{short_ref(name)}'. {fix} another base with --base.",
    )
