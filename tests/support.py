"""Real git and the real executable, for tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent
SHARED = PROJECT.parent / "shared"
EXECUTABLE = str(Path(sys.executable).with_name("rereview"))

needs_shared = pytest.mark.skipif(
    not (SHARED / "data").is_dir(), reason="the sample data in ../shared is not in this clone"
)


def rereview(*args, cwd, stdin="", env=None, code=0):
    """Run the executable and assert its exit code (None accepts any)."""
    result = subprocess.run(
        [EXECUTABLE, *map(str, args)],
        cwd=cwd,
        input=stdin,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=300,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert code in (None, result.returncode), (result.returncode, result.stdout, result.stderr)
    return result


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def init(cls, path):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main")
        return repo

    def git(self, *args):
        result = subprocess.run(
            ["git", *map(str, args)],
            cwd=self.path,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.rstrip("\n")

    def write(self, files):
        """Write text or bytes by path; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *args, **options):
        return rereview(*args, cwd=self.path, **options)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)
