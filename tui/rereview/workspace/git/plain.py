"""Git with a repository's objects and nothing else of it.

No option turns off `.git/info/attributes` or a repository's own configuration, and both can
change a diff or a merge. So these run in an empty bare repository that borrows the objects.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rereview.workspace.git.command import Git, git_failure
from rereview.workspace.system.files import write_failure
from rereview_core.text import decode_source

_NO_SETTINGS = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "",
    "GIT_LITERAL_PATHSPECS": "0",  # Callers spell out `:(literal)`, so that they can exclude.
}
_CONFIG = """[core]
repositoryformatversion = 1
bare = true
attributesFile = {null}
[extensions]
objectformat = {hash}
"""


class PlainGit:
    """`trees` holds the tree of each commit asked for; it knows no names of the user's."""

    def __init__(self, folder: Path, objects: str, trees: list[str]) -> None:
        self.folder = folder
        self.trees = trees
        self.git = Git(folder)
        self.env = {**_NO_SETTINGS, "GIT_DIR": str(folder), "GIT_OBJECT_DIRECTORY": objects}
        if "GIT_ATTR_SOURCE" in os.environ:
            self.env["GIT_ATTR_SOURCE"] = self.run("mktree").decode().strip()

    def run(self, *args: str, stdin: bytes | None = None) -> bytes:
        return self.git.run(*args, stdin=stdin, env=self.env)


@contextmanager
def plain_git(git: Git, *commits: str) -> Iterator[PlainGit]:
    from tempfile import TemporaryDirectory  # Slow to import, and `show` often needs no diff.

    hash_name, *trees, objects = _locate(git, commits)
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="rereview-")))
            (folder / "refs").mkdir()
            (folder / "HEAD").write_text("ref: refs/heads/none\n")
            (folder / "config").write_text(_CONFIG.format(null=os.devnull, hash=hash_name))
        except OSError as error:
            raise write_failure(Path(error.filename or "the temporary folder"), error) from None
        yield PlainGit(folder.absolute(), objects, trees)


def _locate(git: Git, commits: tuple[str, ...]) -> list[str]:
    trees = [f"{commit}^{{tree}}" for commit in commits]
    where = ("--path-format=absolute", "--git-path", "objects")
    if not any(commit.startswith(("-", "^")) or "\0" in commit for commit in commits):
        result = git.attempt("rev-parse", "--show-object-format", *trees, *where)
        if not result.returncode:
            return decode_source(result.stdout).removesuffix("\n").split("\n", len(trees) + 1)
        if b"ambiguous argument" not in result.stderr:
            raise git_failure(("rev-parse",), result.stderr)
    missing = next((commit for commit in commits if not git.find_commit(commit)), commits[0])
    raise git_failure(("rev-parse",), f"bad revision {missing!r}".encode())
