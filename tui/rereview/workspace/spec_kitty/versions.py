"""Finding in git the code that a package had when it was handed in.

Spec Kitty commits its own files beside the code, and packages can share a branch. A version
is therefore measured between two commits made here, which differ only in this package's work.

A version's commit is the row's `lane_head`, else the lane's branch at that time, else the commit
that added the row.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rereview.workspace.git.checkout import empty_commit
from rereview.workspace.git.command import Git
from rereview.workspace.spec_kitty.mission import LOG, Mission
from rereview.workspace.spec_kitty.project import PackageChange, changes_between
from rereview_core.errors import Unavailable
from rereview_core.review.model import Submission
from rereview_core.review.provenance import OWNED_BY
from rereview_core.spec_kitty.documents import BriefFile
from rereview_core.spec_kitty.mirror import HandIn
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.text import encode_source

_SPECS = "kitty-specs/"
_COMMIT = re.compile(r"[0-9a-f]{7,64}")


class _Span(NamedTuple):
    base: str
    head: str
    bookkeeping: list[PackageChange]
    # Each with the package that owns its file.
    others: dict[PackageChange, str]
    own: list[PackageChange]


class Versions:
    def __init__(self, git: Git, mission: Mission, package: Package, brief: BriefFile) -> None:
        self._git, self._mission, self._package, self._brief = git, mission, package, brief
        self._project = mission.project
        self._branch = mission.lane_branch(package.id)

    @cached_property
    def start(self) -> str | None:
        """The commit that work began from."""
        claims = (s.row for s in self._package.steps if s.row.from_lane in ("planned", "claimed"))
        first = next(claims, None)
        named = self._commit(self._brief.base_commit)
        if named or first is None:
            return named
        return self._commit(first.head) or self._added_in.get(first.id)

    def review_base(self) -> str:
        """What `submit` measures from: the start, else the planning, else what is committed now."""
        planned = (self._added_in.get(row.id) for row in self._package.rows[:1])
        known = self.start or next(planned, None)
        root = Git(self._project.root)
        return known or root.find_commit("HEAD") or empty_commit(root)

    def work(self, row: StatusRow) -> HandIn:
        try:
            return self._work(row)
        except Unavailable as error:
            return HandIn(None, f"git cannot read it ({error.message.rstrip('.')})")

    def exists(self, row: StatusRow) -> bool:
        """Whether `work` finds a version, without the cost of making its commits."""
        try:
            return self._span(row) is not None
        except Unavailable:
            return False

    def _span(self, row: StatusRow) -> _Span | None:
        head = self._head(row)
        base = head and self._base(head, exact=bool(row.head))
        if not head or not base:
            return None
        span = _Span(base, head, [], {}, [])
        for change in self._project.changes_between(base, head):
            if self._is_bookkeeping(change.path):
                span.bookkeeping.append(change)
            elif owner := self._other_owner(change.path):
                span.others[change] = owner
            else:
                span.own.append(change)
        return span if span.own or row.head else None

    def _work(self, row: StatusRow) -> HandIn:
        if (span := self._span(row)) is None:
            return HandIn()
        books = [(change.old, change.path) for change in span.bookkeeping]
        head = self._with(span.head, books, "Without Spec Kitty's files")
        others = [(change.new, change.path) for change in span.others]
        base = self._with(span.base, others, "With other packages' files")
        left_out = tuple((change.path, OWNED_BY + owner) for change, owner in span.others.items())
        tree = self._git.tree(head)
        work = Submission(base, head, tree, not span.own, branch=self._branch, left_out=left_out)
        return HandIn(work, "" if row.head else self._doubt(span))

    def _doubt(self, span: _Span) -> str:
        """A package that names no files may own any that no other names."""
        owned, prefix = self._brief.owned, self._project.prefix
        own = [c for c in span.own if not owned or _owns(owned, c.path.removeprefix(prefix))]
        total = len(span.own) + len(span.others)
        if len(own) * 2 >= total:
            return ""
        return (
            f"Spec Kitty recorded no commit for it, and {total - len(own):,} of the {total:,} "
            f"files that changed up to {span.head[:10]} are not this package's"
        )

    def _is_bookkeeping(self, path: str) -> bool:
        inner = path.removeprefix(self._project.prefix)
        return _is_status(inner) or (
            inner.startswith(_SPECS) and not _owns(self._brief.owned, inner)
        )

    def _head(self, row: StatusRow) -> str | None:
        if row.head:
            return self._commit(row.head)
        if self._branch in self._project.branches:
            then = f"--before=@{row.time + 1}"
            return (
                self._git.text("rev-list", "-1", then, f"refs/heads/{self._branch}", "--") or None
            )
        handed_in = [step.row.id for step in self._package.steps if step.kind == "submission"]
        commit = self._added_in.get(row.id)
        # A squashed history keeps only the last of the versions whose rows one commit added.
        later = handed_in[handed_in.index(row.id) + 1 :]
        return None if any(self._added_in.get(other) == commit for other in later) else commit

    def _base(self, head: str, *, exact: bool) -> str | None:
        git, start = self._git, self.start
        if start == head and not exact:
            return self._project.find_commit(f"{head}^")
        base = self._project.merge_base(start, head) if start else None
        if self._brief.base_branch not in self._project.branches:
            return base
        fork = self._project.merge_base(f"refs/heads/{self._brief.base_branch}", head)
        if not base or fork in (None, base, head) or not git.is_ancestor(base, fork or ""):
            return base or (fork if fork != head else None)
        upstream = self._project.changes_between(base, fork or "")
        inner = [c.path.removeprefix(self._project.prefix) for c in upstream]
        # Code that came in from the mission's branch is not the worker's, unless it was merged.
        moved = not all(self._is_bookkeeping(change.path) for change in upstream)
        return fork if moved and not any(_owns(self._brief.owned, p) for p in inner) else base

    def _commit(self, name: str) -> str | None:
        return self._project.find_commit(name) if _COMMIT.fullmatch(name) else None

    @property
    def _added_in(self) -> dict[str, str]:
        return self._mission.commits_of_rows

    @cached_property
    def _others(self) -> dict[str, Sequence[str]]:
        briefs = {other: self._mission.brief(other) for other in self._mission.brief_names}
        return {other: brief.owned for other, brief in briefs.items() if brief}

    def _other_owner(self, path: str) -> str | None:
        inner = path.removeprefix(self._project.prefix)
        if _owns(self._brief.owned, inner):
            return None
        return next((other for other, owned in self._others.items() if _owns(owned, inner)), None)

    def _with(self, commit: str, entries: Sequence[tuple[str, str]], message: str) -> str:
        """A child of `commit` in which these paths are set otherwise. No ref points at it."""
        if not entries:
            return commit
        listing = encode_source("".join(f"{entry}\t{path}\0" for entry, path in entries))
        git, whole = self._git, ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
        with TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": f"{folder}/index"}
            git.run(*whole, "read-tree", commit, env=env)
            git.run(*whole, "update-index", "-z", "--index-info", stdin=listing, env=env)
            return git.commit_tree(git.text(*whole, "write-tree", env=env), [commit], message)


def same_work(git: Git, prefix: str, work: Submission, tree: str) -> bool:
    """Whether `tree` differs from the work only by what Spec Kitty has noted since."""
    reviewed = {change.path for change in changes_between(git, work.base, work.head)}
    return all(
        _is_status(change.path.removeprefix(prefix))
        or (change.path.startswith(prefix + _SPECS) and change.path not in reviewed)
        for change in changes_between(git, work.head, tree)
    )


def _is_status(path: str) -> bool:
    written_by_it = path.endswith((f"/{LOG}", "/status.json")) or "/tasks/WP" in path
    return path.startswith(_SPECS) and written_by_it


def _owns(patterns: Sequence[str], path: str) -> bool:
    return any(
        fnmatchcase(path, pattern.replace("**/", "*")) or path.startswith(f"{pattern.rstrip('/')}/")
        for pattern in patterns
    )
