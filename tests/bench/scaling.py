"""Whether time and memory grow faster than the job, from its usual size to ten times that.

    python -m tests.bench.scaling [--times 10] [findings events rounds reviews diff-lines]

Commands run in forks with the modules loaded, or start-up would hide how the work grows. Time is
CPU time with git's, the least of three interleaved runs. Memory is the peak above an idle fork.
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

from rereview.actions.log.ledger import create, editing, load
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.starting import revise_brief
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import reject
from rereview.workspace.context import Workspace
from rereview_core.log import drafts
from rereview_core.review.transitions import parse_transition
from tests.faults.forkserver import ForkServer
from tests.faults.world import CODE, NAME, World

ASSESSOR = ("--assessor", "reviewer")


def source(lines, edited=0):
    return "".join(
        f"value_{n} = compute({n}, {'limit' if edited and n % edited == 0 else n % 7})\n"
        for n in range(lines)
    )


def report(world, count):
    found = [
        {
            "title": f"Check value_{n} for overflow",
            "path": f"module_{n // 25}.py",
            "line": n % 25 * 8 + 1,
        }
        for n in range(count)
    ]
    (path := world.path.with_name("findings.json")).write_text(json.dumps({"findings": found}))
    return path


def findings(world, _workspace, size):
    files = [f"module_{n}.py" for n in range(size // 25)]
    world.commit({name: f"# {name}\n{source(200)}" for name in files})
    world.fork("submit", NAME)
    world.fork("finding", "import", NAME, report(world, size))
    world.fork("assess", NAME, "F1", "still-open", *ASSESSOR, "--note", "Not yet.")
    world.fork("reject", NAME)
    world.commit({name: f"# {name}\nimport os\n{source(200, edited=16)}" for name in files})
    return size + 1, [("finding", "import", NAME, report(world, size))]


def events(world, workspace, size):
    judgement = drafts.NewAssessment(
        parse_transition("still-open").name, "reviewer", [], "Not yet."
    )
    with editing(workspace, NAME) as edit:
        review = edit.review
        for _ in range(size):
            edit.append(
                drafts.assessment(review, review.version(), review.finding("F1"), judgement)
            )
    world.fork("reject", NAME)
    world.commit({"app.py": f"{CODE}more\n"})
    return 1, []


def rounds(world, workspace, size):
    """Each has a new brief, a version, ten assessments, a rejection and its receipt."""
    for number in range(9):
        world.fork("finding", "add", NAME, f"Finding {number}", "--at", f"app.py:{number + 3}")
    labels = [f"F{n + 1}" for n in range(10)]
    for number in range(size):
        revise_brief(workspace, NAME, f"Revision {number}.")
        assess(workspace, NAME, labels, Decision("still-open", "reviewer", note="Not yet."))
        reject(workspace, NAME)
        world.write({"app.py": f"# {number}\n{CODE}"})
        if number < size - 1:
            submit(workspace, NAME)
    return 10, []


def reviews(world, workspace, size):
    base = load(workspace, NAME).base
    with workspace.store.transaction():
        for number in range(size):
            create(workspace, drafts.NewReview(f"review-{number}", "Title", "A brief.", base))
    world.commit({"app.py": f"{CODE}more\n"})
    return 1, [("list",), ("audit",)]


def diff_lines(world, _workspace, size):
    world.commit({"big.py": source(size)})
    world.fork("submit", NAME)
    world.fork("finding", "add", NAME, "Overflow", "--at", f"big.py:{size // 2}")
    world.fork("assess", NAME, "F1", "still-open", *ASSESSOR, "--note", "Not yet.")
    world.fork("reject", NAME)
    world.commit({"big.py": f"import os\n{source(size, edited=5)}"})
    return 2, [("diff", NAME), ("diff", NAME, "v2", "v3")]


# How each is built, and its usual size.
JOBS = {
    "findings": (findings, 50),
    "events": (events, 200),
    "rounds": (rounds, 5),
    "reviews": (reviews, 100),
    "diff-lines": (diff_lines, 2_000),
}


def build(server, folder, grow, size):
    world = World(server, folder / "built/repo").start()
    workspace = Workspace.open(world.path)
    count, extra = grow(world, workspace, size)
    workspace.store.close()
    labels = ",".join(f"F{n + 1}" for n in range(count))
    return [
        ("submit", NAME),
        ("show", NAME),
        ("log", NAME),
        ("assess", NAME, labels, "still-open", *ASSESSOR, "--note", "Not yet."),
        ("reject", NAME),
        ("handoff", NAME, "--worker", "worker-1"),
        ("receipt", "verify", NAME),
        *extra,
        ("doctor",),
        ("sync", "../remote.git", "--yes"),
    ]


def above_idle(world, *words):
    idle, run = world.fork("--version"), world.fork(*words, code=None)
    assert run.code in (0, 3), run
    return run._replace(peak_bytes=max(1 << 20, run.peak_bytes - idle.peak_bytes))


def measure(server, folder, commands):
    """One round of work in a fresh copy, and then a sync of it all into an empty clone."""
    shutil.copytree(folder / "built", folder / "copy")
    world = World(server, folder / "copy/repo")
    world.git("init", "-q", "--bare", "../remote.git")
    world.git("init", "-q", "../clone")
    runs = {}
    for words in commands:
        run = above_idle(world, *words)
        name = " ".join(words[: words.index(NAME)] if NAME in words else words[:1])
        runs[f"{name} between versions" if name in runs else name] = run
    runs["sync into a new clone"] = above_idle(world, "-C", "../clone", "sync", "../remote.git")
    shutil.rmtree(folder / "copy")
    return runs


def compare(server, scratch, name, times):
    grow, usual = JOBS[name]
    sizes = (usual * times, usual * times * 10)
    folders = [scratch / f"{name}-{size}" for size in sizes]
    commands = [build(server, f, grow, size) for f, size in zip(folders, sizes, strict=True)]
    trials = [
        [measure(server, *job) for job in zip(folders, commands, strict=True)] for _ in range(3)
    ]
    print(f"\n{name}: {sizes[0]:,} and {sizes[1]:,}")
    for command in trials[0][0]:
        small, large = ([trial[at][command] for trial in trials] for at in (0, 1))
        ms = [1000 * min(run.cpu_seconds for run in runs) for runs in (small, large)]
        mib = [min(run.peak_bytes for run in runs) / 2**20 for runs in (small, large)]
        print(
            f"  {command:<24}{ms[0]:7.0f}{ms[1]:7.0f} ms ×{ms[1] / ms[0]:<5.1f}"
            f"{mib[0]:7.1f}{mib[1]:7.1f} MiB ×{mib[1] / mib[0]:.1f}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument(
        "--times", type=int, default=1, help="start from this multiple of the usual"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        os.environ |= {"HOME": scratch, "REREVIEW_HOME": f"{scratch}/state"}
        for name in ("REREVIEW_STORE", "XDG_STATE_HOME"):
            os.environ.pop(name, None)
        server = ForkServer()
        for name in args.jobs:
            compare(server, Path(scratch), name, args.times)
        server.close()


if __name__ == "__main__":
    main()
