"""Which two commits to diff, for a version or for the step from one version to another."""

from contextlib import suppress
from typing import NamedTuple

from rereview.actions.log.withheld import require_files
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import contents_elsewhere, patch_bytes, read_diff, replay
from rereview_core.diffs.changes import FileChange
from rereview_core.errors import Unavailable
from rereview_core.review.model import Version
from rereview_core.text import listed


class Comparison(NamedTuple):
    old: str
    new: str
    caption: str
    notices: tuple[str, ...] = ()


class Commit(NamedTuple):
    id: str
    # The first parent, which its diff is measured from.
    parent: str
    author: str
    time: int
    message: str
    # It stands for the working tree or a patch, and nobody wrote its message.
    uncommitted: bool = False
    merge: bool = False

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def comparison(self) -> Comparison:
        caption = self.subject.lower() if self.uncommitted else f"commit {self.id[:10]}"
        merged = ("This is a merge. The diff shows all that it brought into the branch.",)
        return Comparison(self.parent, self.id, caption, merged if self.merge else ())


def compare(workspace: Workspace, old: Version | None, new: Version) -> Comparison:
    """With no `old`, the whole of `new`. Across a rebase, only what the worker changed."""
    require_files(workspace, old, new)
    if old is None:
        return Comparison(new.work.base, new.work.head, f"base → {new.label}")
    caption = f"{old.label} → {new.label}"
    if old.work.base == new.work.base:
        return Comparison(old.work.head, new.work.head, caption)
    replayed = replay(workspace.git, old.work.base, old.work.head, new.work.base)
    notices = [f"The base moved. {old.label} is replayed on it, so upstream changes are left out."]
    if replayed.conflicts:
        notices.append(
            f"That replay has conflicts in {listed(replayed.conflicts)}: "
            "there the diff shows how they were resolved."
        )
    return Comparison(replayed.commit, new.work.head, caption, tuple(notices))


def unreadable_files(workspace: Workspace, version: Version) -> list[tuple[str, str]]:
    """The files of the whole change whose contents no diff shows, each with the reason."""
    files = read_diff(workspace.git, version.work.base, version.work.head).files
    return [(file.path, file.unreviewed) for file in files if file.unreviewed]


def only_named(workspace: Workspace, version: Version) -> list[tuple[str, str]]:
    """Its LFS pointers and submodules. Commits never change, so the answer is kept."""
    work = version.work
    cache, key = workspace.local_data("cache"), f"only named {work.base} {work.head}"
    if (kept := cache.get(key).get("files")) is not None:
        return [(path, what) for path, what in kept]
    found = contents_elsewhere(workspace.git, work.base, work.head)
    with suppress(Unavailable):  # A store that cannot be written to can still be read.
        cache.put(key, {"files": found})
    return found


def patch_of(workspace: Workspace, comparison: Comparison) -> tuple[bytes, tuple[FileChange, ...]]:
    span = (workspace.git, comparison.old, comparison.new)
    return patch_bytes(*span), read_diff(*span).files
