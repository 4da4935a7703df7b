import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """Under `nohup` or `&` these signals are ignored, and every child would inherit that.

    A handler is not inherited, so the tests' children can still be interrupted and hung up on.
    """
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that the run does not end with one core at work."""
    items.sort(key=lambda item: "peers/test_spec_kitty" not in item.nodeid)


@pytest.fixture(autouse=True)
def isolated_user(tmp_path_factory, monkeypatch):
    """No test sees or changes the real user's keys, settings or git configuration."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("REREVIEW_", "GIT_", "XDG_", "BERNSTEIN_")):
            monkeypatch.delenv(name)
    # A test that calls the reviewer must not open a popup in the developer's own session.
    desktop = ("TMUX", "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS")
    for name in ("NO_COLOR", "FORCE_COLOR", "EDITOR", "VISUAL", *desktop):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text(
        "[user]\nname = reviewer\nemail = reviewer@example.com\n[init]\ndefaultBranch = main\n"
    )
    return home


@pytest.fixture
def repo(tmp_path):
    """A git repository with one commit on `main`."""
    made = Repo.init(tmp_path / "repo")
    made.commit({"README.md": "# Project\n"}, "Start")
    return made
