import pytest

from tests.faults.forkserver import ForkServer
from tests.faults.world import World


@pytest.fixture(scope="session")
def server():
    server = ForkServer()
    yield server
    server.close()


@pytest.fixture
def world(server, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return World(server, tmp_path / "repo").start()
