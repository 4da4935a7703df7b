import shlex
import sys

import pytest

from rereview.workspace.context import Workspace
from tests.commands.spec_kitty import missions
from tests.commands.spec_kitty.missions import Mission

UNCAPPED = "def backoff(n):\n    return 2 ** n\n"


@pytest.fixture
def mission(repo):
    """WP01, handed in once, on a single branch."""
    made = Mission(repo.path).add(front="owned_files: [src/retry.py]\n")
    made.move("claimed", "in_progress")
    repo.commit()
    repo.commit({"src/retry.py": UNCAPPED})
    made.move("for_review")
    repo.commit()
    return made


@pytest.fixture
def workspace(repo):
    return Workspace.open(repo.path)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    program = tmp_path / "spec-kitty"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, missions.__file__])} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("REREVIEW_SPEC_KITTY", str(program))
