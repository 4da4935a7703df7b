"""A scenario's frames, which another process takes.

There the second app has a core and Textual's globals to itself, and can be ended at any moment.
"""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from rereview.scenarios.frames import Frame, read_frame
from rereview.scenarios.script import Scenario
from rereview.workspace.system.posix import kill_group
from rereview_core.errors import Unavailable
from rereview_core.json_codec import parse_json
from rereview_core.text import decode_source


class Film:
    """The process runs only a little ahead of what is read, since its pipe fills up."""

    def __init__(
        self, scenario: Scenario, size: tuple[int, int], theme: str, scratch: Path
    ) -> None:
        self.made_for = (size, theme)
        self._closed, self._lock = False, threading.Lock()
        folder = tempfile.mkdtemp(prefix="", dir=scratch)
        self._complaints = Path(folder, "stderr")
        # The player's own filters take the colours away again.
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        program = (sys.executable, "-P", "-m", "rereview.screens.demo.filming")
        with self._complaints.open("wb") as complaints:
            self._process = subprocess.Popen(
                [*program, scenario.name, *map(str, size), theme],
                env={**inherited, "TMPDIR": folder},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=complaints,
                start_new_session=True,
            )

    def next_step(self) -> list[Frame] | None:
        """None after the last, or once it is closed. Any thread may call it."""
        assert self._process.stdout is not None
        with self._lock:
            row = b"" if self._closed else self._process.stdout.readline()
            if row.endswith(b"\n"):
                return [read_frame(frame) for frame in parse_json(row)]
            if self._closed or not self._process.wait() or self._closed:
                return None
            said = decode_source(self._complaints.read_bytes()).strip().rpartition("\n")[2]
        raise Unavailable(
            "demo-failed",
            f"The scenario broke off in the app ({said or 'no reason given'}). Please report "
            "that. `rereview demo --print` plays it as text.",
        )

    def close(self) -> None:
        self._closed = True
        if self._process.poll() is None:
            kill_group(self._process)
        with self._lock, self._process:
            pass
