"""What a check costs in a large repository, beside one `git worktree add` of it.

    python -m tests.bench.checks [--files N]

The repository is `bigrepo`'s. Each finding's command is a `grep`, so the time is all ours,
the program's start included. Each check is of a new version.
"""

import argparse
import os
import resource
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.bench.bigrepo import build
from tests.support import Repo

ROUNDS = 3


def timed(action):
    """Seconds on the clock, and of CPU."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, used = time.perf_counter(), cpu()
    action()
    return time.perf_counter() - start, cpu() - used


def measure(repo, scratch):
    def check(labels):
        checks = repo.json("check", "big", "--only", labels)["checks"]
        assert {one["status"] for one in checks} == {"proven"}

    def add():
        repo.git("worktree", "add", "-q", "--detach", tempfile.mkdtemp(dir=scratch), "HEAD")

    def hand_in(files):
        repo.write(files)
        repo.run("submit", "big")

    modules = [f"src/module_{n:05}.py" for n in range(3)]
    repo.run("new", "big", "--brief", "-", "--base", "HEAD", stdin="Fix three modules.")
    hand_in({"tests/test_first.py": ""})
    for path in modules:
        repo.run("finding", "add", "big", f"Fix {path}", "--repro", f"grep -q FIXED {path}")
    repo.run("reject", "big")
    hand_in(dict.fromkeys(modules, "FIXED\n"))
    rows = {"git worktree add": [], "the first check": [timed(partial(check, "F1"))]}
    for name, labels, tests in (
        ("later, 1 command", "F1", {}),
        ("later, 3 commands", "F1,F2,F3", {}),
        ("the same, tests changed", "F1,F2,F3", {"tests/test_new.py": ""}),
    ):
        for number in range(ROUNDS):
            hand_in(dict.fromkeys(modules, f"FIXED {name} {number}\n") | tests)
            rows.setdefault(name, []).append(timed(partial(check, labels)))
    rows["git worktree add"] = [timed(add) for _ in range(ROUNDS)]
    return {name: [*map(statistics.median, zip(*row, strict=True))] for name, row in rows.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, REREVIEW_HOME=f"{scratch}/state")
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        build(Path(scratch, "big"), 0, args.files)
        rows = measure(Repo(Path(scratch, "big")), scratch)
    add_clock, add_cpu = rows["git worktree add"]
    print(f"{args.files:,} files{'clock':>22}{'CPU':>15}")
    for name, (clock, cpu) in rows.items():
        print(
            f"{name:26}{clock:6.2f} s {clock / add_clock:5.2f}x{cpu:6.2f} s {cpu / add_cpu:5.2f}x"
        )


if __name__ == "__main__":
    main()
