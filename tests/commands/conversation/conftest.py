import os

import pytest


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """Stand-ins for the programs that get a person's attention. `programs(name)` reads a call."""
    folder = tmp_path / "programs"
    folder.mkdir()
    for name in ("tmux", "notify-send", "osascript", "opener"):
        script = f'printf "%s\\n" "$@" "actor=$REREVIEW_ACTOR" >> "{folder}/{name}.log"'
        (folder / name).write_text(f'#!/bin/sh\n[ "$BROKEN" = {name} ] && exit 1\n{script}\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("TMUX", raising=False)
    return lambda name: log.read_text() if (log := folder / f"{name}.log").exists() else ""
