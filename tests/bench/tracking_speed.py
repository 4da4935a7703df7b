"""Time 200 anchors through a change of 1,000 files, against `git diff` of the same change.

python -m tests.bench.tracking_speed
"""

import random
import tempfile
import time
from pathlib import Path

from rereview.workspace.git.command import Git
from rereview.workspace.tracking import follow_anchors
from rereview_core.review.anchors import Anchor
from tests.bench.line_edits import Editor
from tests.bench.tracking import installed_sources, sample_texts, source_files
from tests.support import Repo

FILES, ANCHORS, RUNS = 1000, 200, 3


def commit(repo, files):
    repo.write({path: "\n".join(lines).encode(errors="replace") for path, lines in files.items()})
    git = Git(repo.path)
    git.run("add", "-A")
    return git.commit_tree(git.text("write-tree"), (), "Files")


def fastest(work, *args):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work(*args)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    rng = random.Random(1)
    files = [file for found in source_files(installed_sources(), "tune").values() for file in found]
    texts = sample_texts(files, FILES, rng)
    editors = {f"f{n}": Editor(lines, rng).run(clusters=4) for n, lines in enumerate(texts)}
    anchors = {"untouched": [], "edited": [], "deleted": []}
    for path, editor in editors.items():
        truth = editor.truth()
        lines = {kind: [] for kind in anchors}
        for n, text in enumerate(editor.original):
            kind = "deleted" if n not in truth else "edited" if n in editor.kinds else "untouched"
            lines[kind] += [n + 1] * (len(text.strip()) > 20)
        for kind in filter(lines.get, anchors):
            line = rng.choice(lines[kind])
            anchors[kind].append(Anchor(path, line, line))
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.init(Path(folder, "repo"))
        old = commit(repo, {path: editor.original for path, editor in editors.items()})
        new = commit(repo, {path: editor.texts() for path, editor in editors.items()})
        git = Git(repo.path)
        print(f"{len(editors)} files, {sum(len(e.original) for e in editors.values()):,} lines")
        for kind, found in anchors.items():
            base = fastest(git.run, "diff", old, new)
            took = fastest(follow_anchors, git, old, new, found[:ANCHORS])
            print(f"{kind:10} {took:5.2f} s  {took / base:4.1f} times git diff")


if __name__ == "__main__":
    main()
