"""A folder with `kitty-specs/`, and reading from the places that the placement seam names.

The status log and the cycle records come from the coordination worktree, else the coordination
branch, else the root checkout; all else from the root checkout. A lane worktree's own copies are
never read, so every worktree gives the same answer. No link out of the project is followed.
"""

import errno
import os
import stat
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import Repository
from rereview.workspace.system.files import MAX_DOCUMENT_BYTES, MIB
from rereview_core.handoff.placement import Place
from rereview_core.spec_kitty.traces import Fetched


class PackageChange(NamedTuple):
    path: str
    # Each side's mode and object, as `update-index` takes them.
    old: str
    new: str


class Project:
    """One look at the files: nothing that it has read is read again."""

    def __init__(self, repository: Repository, root: Path) -> None:
        self.repository = repository
        self.root = root
        self.git = repository.git if repository.git_dir else None
        # The packages of a squashed mission all ask about the same commits.
        self.find_commit = cache(repository.git.find_commit)
        self.merge_base = cache(partial(repository.git.answer, "merge-base"))
        self.changes_between = cache(partial(changes_between, repository.git))
        self._real_folders: dict[str, str] = {}

    @cached_property
    def missions(self) -> list[str]:
        with os.scandir(self.root / "kitty-specs") as entries:
            return sorted(e.name for e in entries if e.is_dir() and not e.name.startswith("."))

    @cached_property
    def branches(self) -> set[str]:
        asked = ("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        return set(self.git.text(*asked).split("\n")) if self.git else set()

    @cached_property
    def prefix(self) -> str:
        """The project's folder as git's paths start with it; empty at the top of a repository."""
        tops = (self.repository.root, self.repository.main_checkout)
        top = next(top for top in tops if self.root.is_relative_to(top))
        return "".join(f"{part}/" for part in self.root.relative_to(top).parts)

    def read(self, place: Place, name: str, limit: int = MAX_DOCUMENT_BYTES) -> Fetched:
        if place.branch is None:
            return self.read_inside(place.path, f"{place.path}/{name}", limit)
        path, data = f"{self.prefix}{place.path}/{name}", None
        if self.git and place.branch in self.branches:
            data = self.git.read_file(f"refs/heads/{place.branch}", path)
        return _within(f"{place.branch}:{path}", data, limit)

    def read_inside(self, folder: str, path: str, limit: int = MAX_DOCUMENT_BYTES) -> Fetched:
        """What a repository's files name ends up in prompts, so nothing outside is ever read."""
        shown = path.removeprefix(f"{self.root}/")
        parent, _, name = path.rpartition("/")
        try:
            found, real = os.lstat(path), f"{self._real_folder(parent)}/{name}"
            if stat.S_ISLNK(found.st_mode):
                found, real = os.stat(path), os.path.realpath(path)
            if not real.startswith(f"{self._real_folder(folder)}/"):
                return Fetched(shown, fault="lies outside the project, and so is not read")
            if not stat.S_ISREG(found.st_mode):
                return Fetched(shown, fault="is not a file")
            if found.st_size > limit:
                return _too_large(shown, limit)
            with open(path, "rb", buffering=0) as file:
                return Fetched(shown, file.read())
        except ValueError:  # No file has such a name.
            return Fetched(shown)
        except OSError as error:
            absent = error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
            return Fetched(shown, fault="" if absent else f"cannot be read ({error.strerror})")

    def _real_folder(self, folder: str) -> str:
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return self._real_folders[folder]


def _within(shown: str, data: bytes | None, limit: int) -> Fetched:
    return _too_large(shown, limit) if data and len(data) > limit else Fetched(shown, data)


def _too_large(shown: str, limit: int) -> Fetched:
    return Fetched(shown, fault=f"is larger than {limit // MIB} MiB")


def changes_between(git: Git, old: str, new: str) -> list[PackageChange]:
    asked = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
    fields = git.text(*asked).split("\0")[:-1]
    changes = []
    for entry, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = entry.removeprefix(":").split()
        changes.append(PackageChange(path, f"{old_mode} {old_id}", f"{new_mode} {new_id}"))
    return changes
