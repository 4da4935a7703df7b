"""Forks one process for each script on standard input, and lets them all start at one instant."""

import io
import json
import multiprocessing
import sys
from contextlib import redirect_stdout

from rereview.commands.main import main
from tests.faults.forkserver import load_modules


def _follow(script, start, results):
    done = []
    start.wait()
    for words in script:
        with redirect_stdout(io.StringIO()) as output:
            code = main(["-C", sys.argv[1], "--json", *words])
        done.append((code, json.loads(output.getvalue())))
    results.send(done)


if __name__ == "__main__":
    load_modules()
    scripts, forks = json.load(sys.stdin), multiprocessing.get_context("fork")
    start, ends = forks.Barrier(len(scripts)), []
    for script in scripts:
        ours, theirs = forks.Pipe(duplex=False)
        forks.Process(target=_follow, args=(script, start, theirs)).start()
        theirs.close()
        ends.append(ours)
    print(json.dumps([end.recv() for end in ends]))
