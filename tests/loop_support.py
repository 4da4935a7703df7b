"""A review with a real defect, and the programs that a loop or an autofix runs on it."""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from rereview.actions.log.ledger import load
from rereview.actions.loop.plan import LoopOptions
from rereview.actions.loop.running import run_loop
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import submit
from rereview.workspace.context import Workspace
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from tests.support import EXECUTABLE, PROJECT

NAME = "retry"
BRIEF = "Retry uploads, and never wait over a minute.\n"
RULES = "## Raise\n- Unused imports\n## Guard\n- Line length\n"
CODE = "import os\n\n\ndef backoff(n):\n    return 2**n\n"
TEST = "from retry import backoff\n\n\ndef test_cap():\n    assert backoff(9) == 60\n"
PYTHON = shlex.quote(sys.executable)
RUFF_REVIEWER = (
    f"{PYTHON} {shlex.quote(str(PROJECT / 'docs/examples/ruff_reviewer.py'))} --select F"
)
RUFF_FIX = "ruff check --no-cache --quiet --select F --fix ."
RUFF_GATE = "ruff check --no-cache --select F ."
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest -q"
CAP = "sed 's/return 2..n/return min(2**n, 60)/' retry.py > new && mv new retry.py"
TOUCH = "echo '# more' >> retry.py"
APPROVE = {"verdict": "approve", "assessments": [], "findings": []}
UNCAPPED = {"title": "No cap", "severity": "major", "at": "retry.py:5", "body": "MARK-1"}
REJECT = {"verdict": "request_changes", "findings": [UNCAPPED]}


def deciding(verdict, transition, **more):
    return {
        "verdict": verdict,
        "assessments": [{"finding": "F1", "transition": transition, **more}],
    }


class Bench:
    """`folder` lies outside the repository, and its `bin` is first on PATH."""

    def __init__(self, repo, monkeypatch):
        self.repo, self.folder = repo, repo.path.parent
        for name in ("bin", "tmp"):
            (self.folder / name).mkdir()
        path = (self.folder / "bin", Path(sys.executable).parent, os.environ["PATH"])
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
        # Whatever a test does, it cannot reach a real agent.
        for agent in ("claude", "codex", "gemini"):
            self.program(agent, "exit 97")
        self._scripts = 0

    def start(self, base=None, rules=RULES):
        self.repo.commit({"test_retry.py": TEST, **(base or {})})
        self.repo.git("switch", "-q", "-c", "work")
        self.repo.commit({"retry.py": CODE})
        self.workspace = Workspace.open(self.repo.path)
        start_review(self.workspace, NAME, BRIEF, rules=rules)
        return self

    def with_finding(self):
        submit(self.workspace, NAME)
        remark = NewFinding("Unused import", "MARK-1", anchor=Anchor("retry.py", 1, 1))
        raise_finding(self.workspace, NAME, remark, typed=True)
        return self

    @property
    def review(self):
        return load(self.workspace, NAME)

    def file(self, name):
        return shlex.quote(str(self.folder / name))

    def read(self, name):
        return (self.folder / name).read_text()

    def program(self, name, script):
        path = self.folder / "bin" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def replying(self, *replies):
        """A reviewer that gives these in turn. What it is told is kept in `prompts`."""
        self._scripts += 1
        home = self._home = self.folder / f"reviewer-{self._scripts}"
        (home / "prompts").mkdir(parents=True)
        for number, reply in enumerate(replies):
            (home / str(number)).write_text(reply if isinstance(reply, str) else json.dumps(reply))
        home = shlex.quote(str(home))
        return f"n=$(($(ls {home}/prompts | wc -l))); cat > {home}/prompts/$n; cat {home}/$n"

    @property
    def prompts(self):
        return [path.read_text() for path in sorted((self._home / "prompts").iterdir())]

    def loop(self, reviewer, fix=None, **options):
        return run_loop(self.workspace, NAME, LoopOptions(reviewer, fix, **options))

    def hanging(self):
        """A command that never ends, and has a child."""
        return (
            f"sleep 600 & echo $! > {self.file('p')}; mv {self.file('p')} {self.file('pid')}; wait"
        )

    def wait_for_hang(self):
        wait_until((self.folder / "pid").exists)
        return int(self.read("pid"))

    def spawn(self, *args):
        return subprocess.Popen(
            [EXECUTABLE, *args],
            cwd=self.repo.path,
            env={**os.environ, "TMPDIR": str(self.folder / "tmp")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def primary(self):
        """All that an autofix or a reviewer must leave as it was."""
        git, root = self.repo.git, self.repo.path
        own = (path for path in root.rglob("*") if path.is_file())
        hidden = {".git", ".sdd", ".rereview"}
        return (
            {path: path.read_bytes() for path in own if not hidden & {*path.parts}},
            (root / ".git/index").read_bytes(),
            git("--no-optional-locks", "status", "--porcelain", "--branch"),
            git("for-each-ref", "refs/heads", "refs/tags", "refs/stash"),
            git("worktree", "list", "--porcelain"),
            list((self.folder / "tmp").iterdir()),
        )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")
