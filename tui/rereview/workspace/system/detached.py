"""Starting another rereview that outlives this one."""

import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from rereview.workspace.git.command import user_environment
from rereview.workspace.system.files import write_atomically


def start_detached(words: Sequence[str], folder: Path, log: Path) -> subprocess.Popen[bytes]:
    """It has no terminal, so closing ours does not end it. All that it prints goes to `log`."""
    write_atomically(log, b"", 0o600, durable=False)
    with log.open("ab") as output:
        process = subprocess.Popen(
            # Without -P, Python would import from the work under review.
            [sys.executable, "-P", "-m", "rereview", *words],
            cwd=folder,
            env=user_environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # Leave no zombie.
    return process
