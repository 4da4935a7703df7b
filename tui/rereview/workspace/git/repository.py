"""Finding the repository, and with it the places that every worktree shares."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import Git, git_failure
from rereview_core.canonical import sha256_hex
from rereview_core.errors import NotFound
from rereview_core.handoff.placement import Placement, native_placement
from rereview_core.text import decode_source


class Repository(NamedTuple):
    # The top of the worktree that we were started in.
    root: Path
    # This worktree's git folder. None in a Spec Kitty project that is not under git.
    git_dir: Path | None
    # The git folder that all worktrees share; without git, the root.
    common_dir: Path
    main_checkout: Path
    store_folder: Path
    # The folder that we were started in.
    start: Path | None = None

    @property
    def git(self) -> Git:
        return Git(self.root)

    @property
    def placement(self) -> Placement:
        return native_placement(str(self.store_folder), str(self.main_checkout))

    @property
    def kitty_root(self) -> Path | None:
        """The folder that holds `kitty-specs/`. A lane's worktree has only stale copies of it."""
        start = self.start if self.start and self.start.is_relative_to(self.root) else self.root
        inner = start.relative_to(self.root)
        tops = dict.fromkeys((self.main_checkout, self.root))
        folders = (top / part for part in (inner, *inner.parents) for top in tops)
        return next((folder for folder in folders if os.path.isdir(folder / "kitty-specs")), None)


def find_repository(folder: Path, home: Path, store: Path | None = None) -> Repository:
    """`store` overrides where the store lives. Raises NotFound outside a repository."""
    asked = (
        "rev-parse",
        "--path-format=absolute",
        "--show-toplevel",
        "--git-dir",
        "--git-common-dir",
    )
    result = Git(folder).attempt(*asked)
    if result.returncode:
        if lost := re.search(rb"not a git repository: (.*/worktrees/.*)", result.stderr):
            raise NotFound(
                "repository-moved",
                f"This worktree's repository is no longer at {decode_source(lost[1])}. "
                "Run `git worktree repair` in the repository's new place.",
            )
        if b"not a git repository" not in result.stderr and b"work tree" not in result.stderr:
            raise git_failure(asked, result.stderr)
        return _without_git(folder, home, store)
    lines = decode_source(result.stdout).removesuffix("\n").split("\n")
    if len(lines) != 3:  # A folder's name holds a newline.
        lines = [Git(folder).text(*asked[:2], question) for question in asked[2:]]
    root, git_dir, common = map(Path, lines)
    main = root if git_dir == common else _main_checkout(Git(root), common)
    return Repository(root, git_dir, common, main, store or common / "rereview", folder.resolve())


def moved_store() -> Path | None:
    moved = os.environ.get("REREVIEW_STORE")
    return Path(moved).absolute() if moved else None


def worktrees(git: Git) -> list[tuple[Path, str | None]]:
    """Each worktree with the branch that it has checked out, the main one first."""
    found: list[tuple[Path, str | None]] = []
    for field in git.text("worktree", "list", "--porcelain", "-z").split("\0"):
        key, _, value = field.partition(" ")
        if key == "worktree":
            found.append((Path(value), None))
        elif key == "branch":
            found[-1] = (found[-1][0], value.removeprefix("refs/heads/"))
    return found


def _main_checkout(git: Git, common: Path) -> Path:
    if common.name == ".git":
        return common.parent
    # A submodule's git folder names its checkout. A bare repository has only itself.
    named = git.answer("config", "-f", str(common / "config"), "core.worktree")
    return (common / (named or ".")).resolve()


def _without_git(folder: Path, home: Path, store: Path | None) -> Repository:
    start = folder.resolve()
    for root in (start, *start.parents):
        if (root / "kitty-specs").is_dir():
            own = home / "stores" / sha256_hex(os.fsencode(root))[:16]
            return Repository(root, None, root, root, store or own)
    raise NotFound(
        "no-repository",
        f"{start} is not in a git working tree. Go to one, or try `rereview demo`.",
    )
