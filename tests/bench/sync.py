"""A sync with one new event among 1,000 reviews, against a bare `git fetch` and `git push`.

python -m tests.bench.sync [REVIEWS] [RUNS]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from rereview.actions.log.ledger import create, editing
from rereview_core.log import drafts
from rereview_core.review.model import Submission
from tests.support import EXECUTABLE
from tests.sync_support import Team


def fill(clone, reviews):
    """Each review has a version of its own, and two findings."""
    git, base = clone.ws.git, clone.git("rev-parse", "HEAD")
    commit = "commit refs/bench\nmark :{0}\ncommitter w <w@example.com> now\ndata 0\nfrom {1}\n"
    change = "M 100644 inline x.py\ndata <<.\n{0}\n.\n\nget-mark :{0}\n"
    stream = "".join((commit + change).format(n + 1, base) for n in range(reviews))
    heads = git.text("fast-import", "--quiet", "--date-format=now", stdin=stream.encode()).split()
    trees = git.text("rev-parse", *(f"{head}^{{tree}}" for head in heads)).split()
    git.pin(base, *heads)
    with clone.ws.store.transaction():
        for number, (head, tree) in enumerate(zip(heads, trees, strict=True)):
            name = create(clone.ws, drafts.NewReview(f"r{number}", "Retry", "Retry it.", base)).name
            with editing(clone.ws, name) as edit:
                review = edit.review
                edit.append(drafts.submission(review, Submission(base, head, tree)))
                for title in ("No cap", "No test"):
                    edit.append(drafts.raising(review, review.version(), drafts.NewFinding(title)))


def timed(clone, *commands):
    env = os.environ | {"REREVIEW_HOME": str(clone.home)}
    began = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=clone.path, env=env, check=True, capture_output=True, input=b"")
    return time.perf_counter() - began


def main(reviews=1000, runs=15):
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"HOME": folder, "GIT_CONFIG_NOSYSTEM": "1"}
        # As an installed copy runs: from bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        Path(folder, ".gitconfig").write_text("[user]\nname = r\nemail = r@example.com\n")
        team = Team(Path(folder))
        one, other = team.trusting("reviewer-1", "reviewer-2")
        plain = team.clone("plain")
        fill(one, reviews)
        sync = [EXECUTABLE, "sync"]
        print(f"first sync of {reviews:,} reviews: {timed(one, sync):.1f} s to send, ", end="")
        print(f"{timed(other, sync):.1f} s to receive")
        # So that the sender, too, has a teammate's events, and must look up whom it trusts.
        other.find("First", "r1"), other.sync(), one.sync()
        fetch, push = ["git", "fetch", "origin"], ["git", "push", "origin", "HEAD"]
        one.git("checkout", "-q", "-b", "work")
        steps = {
            "git fetch and push, same clone": (one, fetch, push),
            "git fetch and push, no reviews": (plain, fetch, push),
            "sync that sends one event": (one, sync),
            "sync that receives it": (other, sync),
        }
        times = {name: [] for name in steps}
        for run in range(runs):
            one.commit({"x.py": f"{run}\n"}), plain.commit({"y.py": f"y{run}\n"})
            one.find("One more", f"r{run}")
            for name, (clone, *commands) in steps.items():
                # Or each clone's fetch would bring the commit that the other has just pushed.
                clone.git("fetch", "-q")
                times[name].append(timed(clone, *commands))
        report(times)


def report(times):
    same, plain, *_ = times.values()
    for name, took in times.items():
        for measure in (min, median):
            ratios = (f"{measure(took) / measure(bare):.1f}x" for bare in (same, plain))
            print(f"{name:<32}{measure.__name__:<7}{measure(took) * 1000:5.0f} ms ", *ratios)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
