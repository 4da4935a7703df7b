"""The released main, as a second rereview to run in a clone."""

import sys

import pytest

from tests.peers.environments import run_outside
from tests.support import PROJECT, Repo

RELEASED = "931202d"


def install_released(folder):
    """The folder to put on PYTHONPATH. It shares our libraries."""
    if not (PROJECT / ".git").exists():
        pytest.skip("this copy has no history to install the released main from")
    archive = folder / "rereview.tar.gz"
    Repo(PROJECT).git("archive", "--prefix=rereview/", "-o", archive, RELEASED)
    run_outside(
        sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", folder / "site", archive
    )
    return folder / "site"


class Released(Repo):
    """A clone, as the released main sees it."""

    def __init__(self, clone, site):
        super().__init__(clone.path)
        self._clone, self._site = clone, site

    def run(self, *args, **options):
        return self._clone.run(*args, env={"PYTHONPATH": str(self._site)}, **options)
