"""Listing and auditing 400 missions, against Spec Kitty's own status of one.

Run as `python -m tests.bench.spec_kitty`. Nothing is cached, so every run reads every log.
"""

import json
import os
import random
import resource
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.commands.spec_kitty.missions import TWO_ISSUES, Mission, row, write
from tests.peers.environments import install_peer
from tests.peers.spec_kitty_support import REQUIREMENT, RealMission
from tests.support import Repo

MISSIONS, PACKAGES, RUNS = 400, 6, 5
# The proportions are those of Spec Kitty's own repository.
REJECTED, UNFINISHED = 0.15, 0.03
BRIEF = "Retry uploads with capped back-off, and keep the token out of the log.\n" * 150
FEEDBACK = TWO_ISSUES + "The request is sent again although it cannot succeed.\n" * 60
FRONT = "owned_files:\n" + "".join(f"- src/part_{n}.py\n" for n in range(20))
PADDING = {"reason": "Checked against the brief. " * 8, "mission_slug": "m" * 50, "evidence": None}
ROUND = ("claimed", "in_progress", "for_review", "in_review")


def build(root):
    """Returns the number of events."""
    chance, events = random.Random(1), 0
    for number in range(MISSIONS):
        mission, rows = Mission(root, name=f"mission-{number:03}-01ABCDEF"), []
        for package in (f"WP{n + 1:02}" for n in range(PACKAGES)):
            head = f"---\nwork_package_id: {package}\ntitle: Retry uploads\n{FRONT}---\n"
            write(mission.folder / f"tasks/{package}-retry.md", head + BRIEF)
            unfinished = chance.random() < UNFINISHED
            again = ("planned", *ROUND) if unfinished or chance.random() < REJECTED else ()
            lane = "genesis"
            for goal in ("planned", *ROUND, *again, *(() if unfinished else ("approved", "done"))):
                rejects = (lane, goal) == ("in_review", "planned")
                ref = mission.keep(FEEDBACK, package) if rejects else None
                rows.append(row(len(rows), lane, goal, package, review_ref=ref, **PADDING))
                lane = goal
            note = {"kind": "annotation", "wp_id": package, "delta": {"agent": "worker-1"}}
            rows += [{**note, **PADDING}] * 2 + [{"event_type": "WPCreated", **PADDING}]
        write(mission.log, "".join(f"{json.dumps(r)}\n" for r in rows))
        write(mission.folder / "meta.json", json.dumps({"topology": "lanes"}))
        events += len(rows)
    return events


def seconds(work):
    """On the clock, and of the processor."""
    cpu = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])  # noqa: E731
    start, used = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - start, cpu() - used


def main():
    peer = install_peer(REQUIREMENT)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, REREVIEW_HOME=f"{folder}/state")
        write(Path(folder, ".gitconfig"), "[user]\nname = reviewer\nemail = reviewer@example.com\n")
        one = RealMission(Path(folder, "one"), peer, "single_branch")
        many = Repo.init(Path(folder, "many"))
        print(f"{MISSIONS} missions, {build(many.path):,} events; the least of {RUNS} runs")
        many.commit()
        contenders = {
            "spec-kitty status, 1 mission": partial(one.agent, "tasks", "status", "--json"),
            "rereview list": partial(many.run, "list"),
            "rereview list --json": partial(many.run, "list", "--json"),
            "rereview audit": partial(many.run, "audit"),
        }
        runs = [[seconds(work) for work in contenders.values()] for _ in range(RUNS)]
    least = [tuple(map(min, zip(*times, strict=True))) for times in zip(*runs, strict=True)]
    for name, (wall, cpu) in zip(contenders, least, strict=True):
        ratios = f"{wall / least[0][0]:.2f} and {cpu / least[0][1]:.2f} of the first"
        print(f"{name:<30}{wall:6.2f} s, {cpu:.2f} s of CPU: {ratios}")


if __name__ == "__main__":
    main()
