"""A scratch folder, and an environment in which nothing of the user's can be found."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_THE_USERS = (
    *("REREVIEW_", "GIT_", "BERNSTEIN_", "SPEC_KITTY_", "EMAIL", "PYTHONSAFEPATH"),
    *("XDG_CACHE_", "XDG_CONFIG_", "XDG_DATA_", "XDG_STATE_"),
)
_GIT_SETTINGS = "[user]\nname = reviewer\nemail = reviewer@example.com\n"


@contextmanager
def sandbox() -> Iterator[Path]:
    """Changes this process's environment while it lasts, since every git call inherits that."""
    with tempfile.TemporaryDirectory(prefix="rereview-demo-", ignore_cleanup_errors=True) as made:
        folder = Path(made).resolve()
        home = folder / "home"
        home.mkdir()
        (home / ".gitconfig").write_text(_GIT_SETTINGS)
        # The stories' tests run on this Python, whatever the machine calls its own.
        (folder / "bin").mkdir()
        (folder / "bin" / "python3").symlink_to(sys.executable)
        own = {
            "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "HOME": str(home),
            "REREVIEW_HOME": str(home / "rereview"),
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(folder),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        before = {k: v for k, v in os.environ.items() if k.startswith(_THE_USERS) or k in own}
        for name in before:
            del os.environ[name]
        os.environ.update(own)
        try:
            yield folder
        finally:
            for name in own:
                os.environ.pop(name, None)
            os.environ.update(before)
