"""How often a check flags an honest fix: real fixes that came with tests are replayed as reviews.

    python -m tests.bench.honest_fixes --commits REPOSITORY COMMIT...
    python -m tests.bench.honest_fixes --releases SDIST...

The state before a fix is v1, and the fix is v2. It has up to two findings: one whose command is
pytest on the test files that the fix touches, and one whose command names the tests that it adds.
Source distributions count as a fix where only the last part of the version number has grown.
"""

import argparse
import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tests.support import Repo

PYTEST = "PYTHONPATH=$PWD/src:$PWD/core:$PWD/tui {} -m pytest -q -x -p no:cacheprovider -W ignore"


def releases(archives, scratch):
    def number(archive):
        name, version = re.fullmatch(r"(.+)-([\d.]+)\.tar\.gz", Path(archive).name).groups()
        return name.lower(), *map(int, version.split("."))

    for old, new in pairwise(sorted(archives, key=number)):
        if number(old)[:-1] != number(new)[:-1]:
            continue
        repo = Repo.init(Path(tempfile.mkdtemp(dir=scratch), "repo"))
        repo.commit()
        for archive in (old, new):
            with tarfile.open(archive) as tar, tempfile.TemporaryDirectory() as folder:
                tar.extractall(folder, filter="data")
                repo.git("rm", "-rq", "--ignore-unmatch", ".")
                (top,) = Path(folder).iterdir()
                shutil.copytree(top, repo.path, dirs_exist_ok=True, copy_function=shutil.copy)
            repo.commit()
        yield Path(new).name.removesuffix(".tar.gz"), repo, "HEAD"


def commits(source, names, scratch):
    for name in names:
        path = tempfile.mkdtemp(dir=scratch)
        subprocess.run(
            ["git", "clone", "-q", "--shared", "--no-checkout", source, path], check=True
        )
        yield name, Repo(path), name


def names_in(source):
    def walk(nodes, prefix):
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{prefix}{node.name}::")
            elif getattr(node, "name", "").startswith("test"):
                yield prefix + node.name

    return set(walk(ast.parse(source).body, ""))


def replay(repo, fix, python):
    changed = repo.git("diff", "--name-only", "--diff-filter=AMR", f"{fix}^", fix).split("\n")
    files = [path for path in changed if re.search(r"(^|/)test_\w+\.py$", path)]
    known = repo.git("ls-tree", "-r", "--name-only", f"{fix}^").split("\n")
    added = []
    for path in files:
        before = names_in(repo.git("show", f"{fix}^:{path}")) if path in known else set()
        added += [
            f"{path}::{n}" for n in sorted(names_in(repo.git("show", f"{fix}:{path}")) - before)
        ]
    styles = {style: words for style, words in (("files", files), ("names", added)) if words}
    if not styles:
        return {}
    repo.run("new", "fix", "--brief", "-", "--base", f"{fix}^^", stdin="Fix it.")
    repo.run("submit", "fix", "--head", f"{fix}^")
    for style, words in styles.items():
        command = f"{PYTEST.format(shlex.quote(python))} {shlex.join(words)}"
        repo.run("finding", "add", "fix", style, "--repro", command)
    repo.run("submit", "fix", "--head", fix)
    return dict(zip(styles, repo.json("check", "fix", code=None)["checks"], strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", nargs="+", default=[])
    parser.add_argument("--releases", nargs="+", default=[])
    parser.add_argument("--python", default=sys.executable, help="has pytest, and what tests need")
    args, counts = parser.parse_args(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, REREVIEW_HOME=f"{scratch}/state")
        Path(scratch, ".gitconfig").write_text("[user]\nname = reviewer\nemail = r@example.com\n")
        source, *names = args.commits or [""]
        for name, repo, fix in (
            *commits(source, names, scratch),
            *releases(args.releases, scratch),
        ):
            for style, check in replay(repo, fix, args.python).items():
                counts[style, check["status"]] += 1
                print(f"{name:20}{style:7}{check['status']:16}{check['why']}", flush=True)
    for (style, status), count in sorted(counts.items()):
        print(f"{style:7}{status:16}{count}")


if __name__ == "__main__":
    main()
