import os
import shutil
import tempfile
import threading
from pathlib import Path

import pytest

from rereview.workspace.context import Workspace
from tests.commands.github.stand_in import HOST, PROJECT_URL, Hub, Server
from tests.commands.github.work import FIRST, START
from tests.support import Repo


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch, isolated_user):
    """In every test here, gh can reach only the stand-in, and git only folders."""
    if shutil.which("gh") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("gh is not installed")
    for name in list(os.environ):
        if name.startswith(("GH_", "GITHUB_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    made = Hub(tmp_path, {"retry.py": START, "README.md": "# Uploads\n"})
    made.push({"retry.py": FIRST})
    with (isolated_user / ".gitconfig").open("a") as config:
        config.write(f'[url "{made.bare.path}"]\ninsteadOf = {PROJECT_URL}.git\n')
    # A socket's path may be only about 100 bytes long.
    with tempfile.TemporaryDirectory() as folder, Server(f"{folder}/api", made) as server:
        Path(folder, "config.yml").write_text(f"http_unix_socket: {folder}/api\n")
        settings = {"GH_HOST": HOST, "GH_TOKEN": "dummy", "GH_CONFIG_DIR": folder}
        settings |= {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "0"}
        for name, value in (settings | {"GIT_ALLOW_PROTOCOL": "file"}).items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield made
        server.shutdown()


@pytest.fixture
def clone(hub, tmp_path):
    """Has only `main`: the pull request's commits must be fetched."""
    Repo(tmp_path).git("clone", "-q", "--no-local", f"{PROJECT_URL}.git", "clone")
    return Repo(tmp_path / "clone")


@pytest.fixture
def workspace(clone):
    return Workspace.open(clone.path)
