"""A repository inside the work, looked at without running anything that it names.

Its configuration can name programs, such as a filter, and whoever wrote the work could write that
too. Only a submodule's own git folder is out of their reach, since it lies inside ours.
"""

import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rereview.workspace.git.command import Git
from rereview.workspace.git.repository import Repository

_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {hash}\n"
_BORROWED = ("index", "sharedindex.*", "info/exclude")


class _PinnedGit(Git):
    """It does not look for `.git`, which may have been swapped since we last looked."""

    def __init__(self, folder: Path, git_dir: Path | None) -> None:
        super().__init__(folder)
        self._env = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(folder)}

    def start(
        self, *args: str, env: Mapping[str, str] | None = None, **more: Any
    ) -> subprocess.Popen[bytes]:
        return super().start(*args, env={**self._env, **(env or {})}, **more)


class _Nested(Repository):
    @property
    def git(self) -> Git:
        return _PinnedGit(self.root, self.git_dir)


@contextmanager
def nested_repository(outer: Repository, folder: Path) -> Iterator[Repository | None]:
    """None unless `folder` is the top of a readable one. Its `common_dir` stays ours."""
    asked = ("--show-object-format", "--show-toplevel", "--git-dir", "--git-common-dir")
    found = (Git(folder).answer("rev-parse", "--path-format=absolute", *asked) or "").split("\n")
    if len(found) != len(asked) or found[1] != str(folder):
        yield None
        return
    git_dir, common_dir = (Path(path).resolve() for path in found[2:])
    inner = _Nested(*outer._replace(root=folder, git_dir=git_dir))
    if git_dir.is_relative_to(outer.common_dir.resolve()):
        yield inner
        return
    head = Git(folder).answer("rev-parse", "-q", "--verify", "HEAD")  # This reads no object.
    with TemporaryDirectory(prefix="rereview-") as name:
        stand_in = Path(name)
        for part in ("refs", "info", "objects/info"):
            (stand_in / part).mkdir(parents=True)
        (stand_in / "config").write_text(_CONFIG.format(hash=found[0]))
        (stand_in / "HEAD").write_text(f"{head or 'ref: refs/heads/none'}\n")
        (stand_in / "objects/info/alternates").write_bytes(bytes(common_dir / "objects"))
        for file in (file for pattern in _BORROWED for file in git_dir.glob(pattern)):
            if file.is_file():
                shutil.copy2(file, stand_in / file.relative_to(git_dir))
        inner = inner._replace(git_dir=stand_in)
        yield None if head and not inner.git.find_commit(head) else inner
