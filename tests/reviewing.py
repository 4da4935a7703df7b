"""A small review under way, for tests that drive the executable or the app."""

import contextlib
import io
import json
import os
import subprocess

from rereview.commands.main import main

V1 = """\
import time


def backoff(attempt):
    return 2**attempt


def upload(send):
    for attempt in range(5):
        if send().ok:
            return True
        time.sleep(backoff(attempt))
    return False
"""
V2 = V1.replace("return 2**attempt", "return min(2**attempt, 30)")
V3 = V2.replace("if send().ok:", "if send(timeout=10).ok:")
BRIEF = "# Retry uploads\n\nTry five times, and wait at most 30 seconds.\n"


class Cli:
    """The command line's own `main`, in this process: a tenth of the cost of starting it."""

    def __init__(self, repo):
        self.repo = repo

    def __call__(self, *words, code=0):
        out, err, here = io.StringIO(), io.StringIO(), os.getcwd()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                exit_code = main(["-C", str(self.repo.path), *map(str, words)])
            finally:
                os.chdir(here)
        result = subprocess.CompletedProcess(words, exit_code, out.getvalue(), err.getvalue())
        assert exit_code == code, result
        return result

    def json(self, *words, code=0):
        return json.loads(self(*words, "--json", code=code).stdout)

    def refusal(self, *words):
        return self.json(*words, code=1)["error"]["code"]

    def file(self, text, name="input.md"):
        """A file outside the repository."""
        path = self.repo.path.parent / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def show(self):
        return self.json("show", "up")

    def finding(self, label):
        return next(finding for finding in self.show()["findings"] if finding["label"] == label)

    def find(self, title, *options):
        return self("finding", "add", "up", title, *options)

    def assess(self, label, transition, *options, code=0):
        return self(
            "assess", "up", label, transition, "--assessor", "reviewer", *options, code=code
        )

    def hand_off(self, *options, code=0):
        return self("handoff", "up", "--worker", "worker-1", *options, code=code)

    def work(self, files, *options):
        self.repo.write(files)
        return self("submit", "up", *options)


def started(repo, brief=BRIEF):
    """Review `up`, on branch `work`, with nothing submitted."""
    cli = Cli(repo)
    repo.git("switch", "-qc", "work")
    cli("new", "up", "--brief", cli.file(brief))
    return cli


def first_version(repo, brief=BRIEF):
    cli = started(repo, brief)
    cli.hand_off()
    cli.work({"retry.py": V1})
    return cli


def second_version(repo):
    """F1 (no cap) and F2 (no timeout) were rejected on v1; v2 has mended F1."""
    cli = first_version(repo)
    cli.find("The delay has no cap", "--at", "retry.py:5", "--repro", "grep -q 'min(' retry.py")
    cli.find("send has no timeout", "--at", "retry.py:10", "--body", "It can hang for ever.")
    cli("reject", "up")
    cli.hand_off()
    cli.work({"retry.py": V2}, "--claim", "F1=Capped at 30")
    return cli
