"""Whole-process time and memory of `receipt verify` beside Bernstein's, and of `receipt emit`.

Run as `python -m tests.bench.receipts [RUNS]`. Runs are interleaved, and the fastest counts.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rereview.workspace.receipts.appending import ensure_audit_key
from rereview_core.receipts.spine import anchoring_row, head_bytes, row_bytes
from tests.peers.bernstein_support import REQUIREMENT
from tests.peers.environments import install_peer
from tests.receipt_support import EMIT, PR, VERIFY, Folder, review_binding
from tests.support import EXECUTABLE

CHAIN = ("--chain", *VERIFY, "--rules", "rules.md")
# A child's peak memory starts from its parent's, so a small interpreter starts the command.
METER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def with_rows(path, count):
    """A folder whose spine has `count` rows for other pull requests."""
    folder, key, previous = Folder(path), ensure_audit_key(), ""
    folder.rows.parent.mkdir(parents=True)
    with folder.rows.open("wb") as rows:
        for number in range(count):
            row = anchoring_row(review_binding(f"{PR}/{number}").at(number), previous)
            rows.write(row_bytes(row, key))
            previous = row["entry_hash"]
    folder.head.write_bytes(head_bytes(count, previous, key))
    return folder


def best(runs, *jobs):
    """For each (folder, command): the least seconds, CPU seconds and MiB over the runs."""
    rounds = [[measure(*job) for job in jobs] for _ in range(runs)]
    return [
        [min(column) for column in zip(*rows, strict=True)] for rows in zip(*rounds, strict=True)
    ]


def measure(folder, command):
    meter = [sys.executable, "-S", "-c", METER, *map(str, command)]
    return list(map(float, subprocess.check_output(meter, cwd=folder.path).split()))


def show(seconds, cpu, mib):
    return f"{seconds * 1000:8.0f} ms ({cpu * 1000:.0f} CPU) {mib:4.0f} MiB"


def compare(title, folder, args, runs):
    ours = (folder, [EXECUTABLE, "receipt", "verify", *args])
    peer = (folder, [install_peer(REQUIREMENT) / "bernstein", "review-receipt", "verify", *args])
    *mine, theirs = best(runs, ours, ours, ours, peer)
    fastest = min(mine)
    ratios = f"{theirs[0] / fastest[0]:.0f}x ({theirs[1] / fastest[1]:.0f}x CPU)"
    print(f"{title:<26}{show(*fastest)} | Bernstein{show(*theirs)} | {ratios}", flush=True)


def main(runs):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        # An installed package has its bytecode, so a checkout must be allowed to write its own.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["REREVIEW_HOME"] = str(root / "home")
        os.environ["BERNSTEIN_AUDIT_KEY_PATH"] = str(root / "audit.key")
        small, large = with_rows(root / "small", 0), with_rows(root / "large", 9_899)
        small.emit()
        large.emit()
        large.emit_chain(100)
        compare("one receipt", small, VERIFY, runs)
        compare("one receipt, 10,000 rows", large, VERIFY, runs)
        compare("100 passes, 10,000 rows", large, CHAIN, 1)
        folders = {1: small, 10_000: large, 100_000: with_rows(root / "huge", 100_000)}
        emit = [EXECUTABLE, "receipt", "emit", "--pr", PR, *EMIT]
        figures = best(3 * runs, *((folder, emit) for folder in folders.values()))
        for rows, figure in zip(folders, figures, strict=True):
            print(f"{f'emit onto {rows:,} rows':<26}{show(*figure)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
