"""The desk's start-up, cursor and scrolling, as ratios to an empty Textual app (Linux).

    python -m tests.bench.desk [--rounds N]

Every program runs on a 160x48 pseudo-terminal and is timed from outside. Rounds interleave the
programs. A ratio is taken within each round, and the median is given: a shared machine's speed
changes from one second to the next.
"""

import argparse
import os
import platform
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median

from rereview.actions.review.findings import raise_finding
from rereview.workspace.context import Workspace
from rereview_core.log.drafts import NewFinding
from rereview_core.review.anchors import Anchor
from tests.bench import bigrepo, empty_app
from tests.bench.ptytime import Terminal, percentile
from tests.support import EXECUTABLE, rereview

SIZES = {"10,000 lines": (10_000, 100, 1.5), "100,000 lines": (100_000, 1_000, 2.0)}
FINDINGS = 200
PRESSES = 30
STARTS_A_ROUND = 3
QUIET = 0.08
# In this order: the cursor crosses the window first, so that the same key then scrolls it.
KEYS = {"cursor": b"j", "to the edge": b"j", "line scroll": b"j", "page scroll": b"\x1b[6~"}
KEY_TARGETS = {"cursor": 2.0, "line scroll": 4.0, "page scroll": 4.0}


def make_review(folder, lines, files):
    bigrepo.build(folder, lines, files)
    brief = "# Survive missing keys\n\nA key that has gone must be logged and skipped.\n"
    rereview("new", "bench", "--brief", "-", "--base", "main", cwd=folder, stdin=brief)
    rereview("submit", "bench", "--worker", "worker-1", cwd=folder)
    workspace = Workspace.open(folder)
    for number in range(FINDINGS):
        line = 12 + 30 * (number * files % FINDINGS // files)
        anchor = Anchor(f"src/module_{number * files // FINDINGS:05}.py", line, line)
        remark = NewFinding(f"Timeout {number} is not explained", "Say why.", anchor=anchor)
        raise_finding(workspace, "bench", remark)


def measure(command, folder, marker, keys):
    """Milliseconds to the first screen and for each key (p95), and peak memory in MiB."""
    with chdir(folder):
        terminal = Terminal(command, 160, 48)
    try:
        figures = {"first screen": terminal.wait_for(marker, 60)}
        for name, key in keys.items():
            times = [terminal.press(key, QUIET) for _ in range(PRESSES)]
            if None in times:
                raise SystemExit(f"A key changed nothing on screen ({name}).")
            figures[name] = percentile(times, 0.95)
    finally:
        memory = terminal.close()
    return {**figures, "memory": memory}


def typical(rounds, name):
    return median(figures[name] for figures in rounds if name in figures)


def report(runs):
    start, repaint = typical(runs["empty"], "first screen"), typical(runs["empty"], "repaint")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    print(f"Empty app: first screen {start:.0f} ms, one-line repaint {repaint:.1f} ms (p95)\n")
    print("| Diff | Work | Measured | Ratio | Target |\n|---|---|---|---|---|")
    for size, (_, _, start_target) in SIZES.items():
        rows = [("first screen", "first screen", start_target)]
        rows += [(name, "repaint", target) for name, target in KEY_TARGETS.items()]
        for name, yardstick, target in rows:
            pairs = zip(runs[size], runs["empty"], strict=True)
            ratio = median(ours[name] / empty[yardstick] for ours, empty in pairs if name in ours)
            print(
                f"| {size} | {name} | {typical(runs[size], name):.1f} ms | {ratio:.2f} | {target} |"
            )
        memory = max(figures["memory"] for figures in runs[size])
        print(f"| {size} | peak memory | {memory:.0f} MiB | | 100 MiB |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(REREVIEW_HOME=f"{scratch}/home", REREVIEW_ACTOR="reviewer")
        # An installed package has its bytecode compiled; the first run of each program does that.
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        for name in ("REREVIEW_STORE", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        empty = [sys.executable, empty_app.__file__]
        programs = {"empty": (empty, scratch, empty_app.MARKER, {"repaint": b"j"})}
        for size, (lines, files, _) in SIZES.items():
            folder = Path(scratch, str(lines))
            make_review(folder, lines, files)
            programs[size] = ([EXECUTABLE, "open", "bench"], folder, bigrepo.MARKER, KEYS)
        runs = {name: [] for name in programs}
        for turn in range(rounds * STARTS_A_ROUND):
            for name, (*program, keys) in programs.items():
                pressing = turn % STARTS_A_ROUND == STARTS_A_ROUND - 1
                runs[name].append(measure(*program, keys if pressing else {}))
    report(runs)


if __name__ == "__main__":
    main()
