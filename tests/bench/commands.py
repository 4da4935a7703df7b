"""Everyday commands against `python -c pass`, in a small store and a large one; and the board.

    python -m tests.bench.commands [--rounds N] [--reviews N]

Whole processes are timed from outside, interleaved. Each ratio is the median of the rounds'.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from rereview.actions.log.ledger import save_summary
from rereview.workspace.context import Workspace
from rereview_core.log import drafts
from rereview_core.log.fold import Fold, trust_all
from tests.bench import empty_app
from tests.bench.desk import measure
from tests.core.clones import Clone
from tests.reviewing import second_version
from tests.support import EXECUTABLE, Repo

COMMANDS = {
    "show": ["show", "up"],
    "handoff": ["handoff", "up", "--worker", "worker-1"],
    "assess": ["assess", "up", "F2", "still-open", "--assessor", "me", "--cite", "retry.py:10"],
}
EVENTS_A_REVIEW = 20


class Filler(Clone):
    """A review of twenty real, signed events."""

    def __init__(self, name, key):
        self.actor, self.key, self.time = "reviewer", key, 1_000
        self._fold = Fold(trust_all)
        self.review = self._fold.review
        self.append(drafts.opening(drafts.NewReview(name, f"Task {name}", "The brief.", "b" * 40)))
        self.submit()
        while len(self.review.events) < EVENTS_A_REVIEW:
            self.find(f"Finding {len(self.review.events)}")


def make_store(folder, other_reviews):
    repo = Repo.init(folder / "repo")
    repo.commit({"README.md": "# Project\n"})
    second_version(repo).hand_off()
    workspace = Workspace.open(repo.path)
    with workspace.store.transaction():
        for number in range(other_reviews):
            review = Filler(f"task-{number}", workspace.key).review
            for event in review.events:
                workspace.store.append(event)
            save_summary(workspace, review)
    workspace.store.close()
    return repo.path


def milliseconds(command, folder):
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--reviews", type=int, default=10_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, REREVIEW_HOME=f"{scratch}/state")
        for name in ("REREVIEW_STORE", "REREVIEW_ACTOR", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        stores = {"small": 0, "large": args.reviews}
        folders = {size: make_store(Path(scratch, size), count) for size, count in stores.items()}
        runs = {("python", ""): ([sys.executable, "-c", "pass"], scratch)}
        for name, words in COMMANDS.items():
            runs |= {(name, size): ([EXECUTABLE, *words], at) for size, at in folders.items()}
        rounds = [
            {key: milliseconds(*run) for key, run in runs.items()} for _ in range(args.rounds)
        ]
        screens = {
            "empty": ([sys.executable, empty_app.__file__], scratch, empty_app.MARKER),
            "board": ([EXECUTABLE, "open", "--board"], folders["large"], "your turn"),
        }
        shown = [{key: measure(*run, {}) for key, run in screens.items()} for _ in range(11)]
    report(rounds, [{key: run["first screen"] for key, run in turn.items()} for turn in shown])


def report(rounds, screens):
    def took(turns, key):
        return f"{median(turn[key] for turn in turns):.0f} ms"

    def ratio(turns, key, yardstick):
        return f"{median(turn[key] / turn[yardstick] for turn in turns):.2f}"

    python = ("python", "")
    print(f"python -c pass: {took(rounds, python)}. Empty app: {took(screens, 'empty')}.\n")
    print("| Command | Small store | Times `python -c pass` | Large store, times the small |")
    print("|---|---|---|---|")
    for name in COMMANDS:
        small, large = (name, "small"), (name, "large")
        cells = (took(rounds, small), ratio(rounds, small, python), ratio(rounds, large, small))
        print(f"| `{name}` | {' | '.join(cells)} |")
    print(f"\nThe large board: {took(screens, 'board')}, {ratio(screens, 'board', 'empty')} times.")


if __name__ == "__main__":
    main()
