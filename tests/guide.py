"""Playing the shell blocks of docs/guide.md: for its test, and for its pictures."""

import os
import re
import subprocess
import time

from tests.support import EXECUTABLE, PROJECT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


class Guide:
    def __init__(self, scratch, executable=EXECUTABLE):
        self.folder = scratch / "uploader"
        self.worker_exits = []
        self._scratch, self._log = scratch, scratch / "printed"
        self._blocks = blocks(PROJECT / "docs/guide.md", "sh")
        self._env = {**os.environ, "PATH": f"{os.path.dirname(executable)}:{os.environ['PATH']}"}
        self._worker = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._worker:
            os.killpg(self._worker.pid, 9)
            self._worker.wait()

    @property
    def printed(self):
        return self._log.read_text() if self._log.exists() else ""

    def play(self, count=None):
        """The next so many blocks, or all. A worker's is left waiting for the block after it."""
        for _ in range(count or len(self._blocks)):
            block, calls = self._blocks.pop(0), self.printed.count("rereview open")
            process = self._start(block)
            if block.startswith("# The worker"):
                self._worker, deadline = process, time.monotonic() + 120
                while self.printed.count("rereview open") == calls:
                    assert process.poll() is None and time.monotonic() < deadline, self.printed
                    time.sleep(0.05)
                continue
            assert process.wait(120) == 0, self.printed
            if self._worker:
                self.worker_exits.append(self._worker.wait(120))
                self._worker = None

    def _start(self, block):
        with self._log.open("a") as log:
            return subprocess.Popen(
                ["bash", "-e", "-o", "pipefail", "-c", block],
                cwd=self.folder if self.folder.exists() else self._scratch,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
