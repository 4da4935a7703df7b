"""How soon `wait` returns after a verdict, against a `show`; and what it costs while it idles.

    python -m tests.bench.waiting [--rounds N] [--idle SECONDS]

The time runs from the verdict's commit, in this process, to the waiting process's exit.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from rereview.actions.conversation.calling import listening
from rereview.actions.review.verdicts import move
from rereview.workspace.context import Workspace
from rereview_core.log.moves import Feedback
from tests.reviewing import V2, second_version
from tests.support import EXECUTABLE, Repo


def run(repo, *words):
    """Seconds on the clock and on the processor."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([EXECUTABLE, *words], cwd=repo.path, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def wake(repo, workspace, number):
    repo.write({"retry.py": f"{V2}# {number}\n"})
    pipe, command = subprocess.PIPE, [EXECUTABLE, "submit", "--wait"]
    with subprocess.Popen(command, cwd=repo.path, stdout=pipe, stderr=pipe, text=True) as worker:
        assert any("rereview open" in line for line in worker.stderr)
        time.sleep(0.2 + number * 0.007)  # So that the verdicts fall all over the polling interval.
        move(workspace, "up", "planned", Feedback("Not yet."))
        start = time.perf_counter()
        assert "Not yet." in worker.communicate()[0]
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--idle", type=float, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, REREVIEW_HOME=f"{scratch}/state")
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        repo = Repo.init(Path(scratch, "repo"))
        repo.commit({"README.md": "# Project\n"})
        second_version(repo)
        workspace = Workspace.open(repo.path)
        with listening(workspace):  # So that no popup opens.
            start_up = run(repo, "wait", "--timeout", "0")[1]
            idle = (run(repo, "wait", "--timeout", str(args.idle))[1] - start_up) / args.idle
            pairs = [(wake(repo, workspace, n), run(repo, "show")[0]) for n in range(args.rounds)]
    ratios = [woke / shown for woke, shown in pairs]
    print(f"`wait` returns {median(woke for woke, _ in pairs) * 1000:.0f} ms after the verdict:")
    print(f"{median(ratios):.2f} times a `show`, and at worst {max(ratios):.2f} times.")
    print(f"While it idles, it takes {idle:.2%} of a core.")


if __name__ == "__main__":
    main()
