"""What a check costs in a large repository, beside one `git worktree add` of it.

    python -m tests.bench.checks [--files N] [--kib N]

The finding's command is a `grep`, so the time is all ours, the program's start included.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support import Repo

WORDS = ["order", "invoice", "total", "=", "if", "return", "self", "store", "key", "\n", "\n   "]
ROUNDS = 3


def build(path, files, kib):
    repo, chance = Repo.init(path), random.Random(1)
    texts = [" ".join(chance.choices(WORDS, k=int(kib * 200))) for _ in range(64)]
    asked = ["git", "fast-import", "--quiet", "--depth=0"]
    with subprocess.Popen(asked, cwd=path, stdin=subprocess.PIPE, text=True) as git:
        git.stdin.write("commit refs/heads/main\ncommitter a <a@example.com> 1 +0000\ndata 0\n")
        for n in range(files):
            text = f"# {n}\n{texts[n % 64]}\n"
            name = f"p{n // 1000}/m{n // 25}/f{n}.py"
            git.stdin.write(f"M 100644 inline {name}\ndata {len(text)}\n{text}\n")
    repo.git("reset", "-q", "--hard")
    repo.git("switch", "-qc", "work")
    return repo


def timed(action):
    """Seconds on the clock, and of CPU."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, used = time.perf_counter(), cpu()
    action()
    return time.perf_counter() - start, cpu() - used


def measure(repo, scratch):
    def check():
        assert repo.json("check", "big")["checks"][0]["status"] == "proven"

    def add():
        repo.git("worktree", "add", "-q", "--detach", tempfile.mkdtemp(dir=scratch), "HEAD")

    repo.run("new", "big", "--brief", "-", stdin="Cap the delay.")
    repo.commit({"retry.py": "2**n\n", "tests/test_retry.py": "first\n"})
    repo.run("submit", "big")
    repo.run("finding", "add", "big", "No cap", "--repro", "grep -q min retry.py")
    repo.run("reject", "big")
    repo.commit({"retry.py": "min(2**n, 30)\n"})
    repo.run("submit", "big")
    rows = {"git worktree add": [], "the first check": [timed(check)]}
    for label, tests in (
        ("a later check, 2 runs", {}),
        ("with new tests, 3 runs", {"tests/t": ""}),
    ):
        for number in range(ROUNDS):
            repo.commit({"retry.py": f"min(2**n, {number})\n", **tests})
            repo.run("submit", "big")
            rows.setdefault(label, []).append(timed(check))
    rows["git worktree add"] = [timed(add) for _ in range(ROUNDS)]
    return {name: [*map(statistics.median, zip(*row, strict=True))] for name, row in rows.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--kib", type=float, default=8, help="the size of each file")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, REREVIEW_HOME=f"{scratch}/state")
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        rows = measure(build(Path(scratch, "big"), args.files, args.kib), scratch)
    add_clock, add_cpu = rows["git worktree add"]
    print(f"{args.files:,} files of {args.kib:g} KiB{'clock':>14}{'CPU':>15}")
    for name, (clock, cpu) in rows.items():
        print(
            f"{name:26}{clock:6.2f} s {clock / add_clock:5.2f}x{cpu:6.2f} s {cpu / add_cpu:5.2f}x"
        )


if __name__ == "__main__":
    main()
