"""Finding in git the code that a package had when it was handed in.

Spec Kitty commits its own files beside the code, and packages can share a branch. A version
is therefore measured between two commits made here, which differ only in this package's work.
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
from rereview_core.review.model import Submission
from rereview_core.spec_kitty.documents import BriefFile
from rereview_core.spec_kitty.packages import Package
from rereview_core.spec_kitty.rows import StatusRow
from rereview_core.text import encode_source

_SPECS = "kitty-specs/"
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_ADDED = re.compile(rb'^([0-9a-f]{40,64})$|^\+.*?"event_id": ?"([^"]+)"', re.MULTILINE)


class PackageChange(NamedTuple):
    path: str
    # Each side's mode and object, as `update-index` takes them.
    old: str
    new: str


class Versions:
    def __init__(self, git: Git, mission: Mission, package: Package, brief: BriefFile) -> None:
        self._git, self._mission, self._package, self._brief = git, mission, package, brief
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
        root = Git(self._mission.project.root)
        return known or root.find_commit("HEAD") or empty_commit(root)

    def work(self, row: StatusRow) -> Submission | None:
        """None if git no longer has it, or never had."""
        head = self._head(row)
        base = head and self._base(head, exact=bool(row.head))
        if not head or not base:
            return None
        changes = _changes_between(self._git, base, head)
        books = [change for change in changes if self._is_bookkeeping(change.path)]
        code = (change.path for change in changes if not self._is_bookkeeping(change.path))
        owners = {path: self._other_owner(path) for path in code}
        others = [change for change in changes if owners.get(change.path)]
        empty = len(books) + len(others) == len(changes)
        if empty and not row.head:
            return None
        head = self._with(head, [(c.old, c.path) for c in books], "Without Spec Kitty's files")
        base = self._with(base, [(c.new, c.path) for c in others], "With other packages' files")
        left_out = tuple((c.path, f"owned by {owners[c.path]}") for c in others)
        tree = self._git.tree(head)
        return Submission(base, head, tree, empty, branch=self._branch, left_out=left_out)

    def _is_bookkeeping(self, path: str) -> bool:
        inner = path.removeprefix(self._mission.project.prefix)
        return _is_status(inner) or (
            inner.startswith(_SPECS) and not _owns(self._brief.owned, inner)
        )

    def _head(self, row: StatusRow) -> str | None:
        if row.head:
            return self._commit(row.head)
        if self._branch in self._mission.project.branches:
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
            return git.find_commit(f"{head}^")
        base = git.answer("merge-base", start, head) if start else None
        if self._brief.base_branch not in self._mission.project.branches:
            return base
        fork = git.answer("merge-base", f"refs/heads/{self._brief.base_branch}", head)
        if not base or fork in (None, base, head) or not git.is_ancestor(base, fork or ""):
            return base or (fork if fork != head else None)
        upstream = _changes_between(git, base, fork or "")
        inner = [c.path.removeprefix(self._mission.project.prefix) for c in upstream]
        # Code that came in from the mission's branch is not the worker's, unless it was merged.
        moved = not all(self._is_bookkeeping(change.path) for change in upstream)
        return fork if moved and not any(_owns(self._brief.owned, p) for p in inner) else base

    def _commit(self, name: str) -> str | None:
        return self._git.find_commit(name) if _COMMIT.fullmatch(name) else None

    @cached_property
    def _added_in(self) -> dict[str, str]:
        """The commit that first added each row to the log."""
        project, found = self._mission.project, self._mission.found_log
        if found is None:
            return {}
        path = f"{project.root}/kitty-specs/{self._mission.name}/{LOG}"
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--text")
        asked = ("log", "--format=%H", "--patch", "-U0", "--no-follow", *plain, "--", path)
        added, commit = {}, ""
        for match in _ADDED.finditer(Git(project.root).attempt(*asked).stdout):
            commit = match[1].decode() if match[1] else commit
            if match[2]:
                added[match[2].decode(errors="replace")] = commit
        return added

    @cached_property
    def _others(self) -> dict[str, Sequence[str]]:
        briefs = {other: self._mission.brief(other) for other in self._mission.brief_names}
        return {other: brief.owned for other, brief in briefs.items() if brief}

    def _other_owner(self, path: str) -> str | None:
        inner = path.removeprefix(self._mission.project.prefix)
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
    reviewed = {change.path for change in _changes_between(git, work.base, work.head)}
    return all(
        _is_status(change.path.removeprefix(prefix))
        or (change.path.startswith(prefix + _SPECS) and change.path not in reviewed)
        for change in _changes_between(git, work.head, tree)
    )


def _is_status(path: str) -> bool:
    written_by_it = path.endswith((f"/{LOG}", "/status.json")) or "/tasks/WP" in path
    return path.startswith(_SPECS) and written_by_it


def _changes_between(git: Git, old: str, new: str) -> list[PackageChange]:
    asked = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
    fields = git.text(*asked).split("\0")[:-1]
    changes = []
    for entry, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = entry.removeprefix(":").split()
        changes.append(PackageChange(path, f"{old_mode} {old_id}", f"{new_mode} {new_id}"))
    return changes


def _owns(patterns: Sequence[str], path: str) -> bool:
    return any(
        fnmatchcase(path, pattern.replace("**/", "*")) or path.startswith(f"{pattern.rstrip('/')}/")
        for pattern in patterns
    )
