"""The package as a user installs it, outside the checkout."""

import subprocess
import sys

import pytest

from tests.guide import Guide
from tests.peers.environments import find_python, run_outside
from tests.screens.test_terminal import running
from tests.support import PROJECT, Repo

pytestmark = pytest.mark.peer


@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_a_wheel_and_a_git_url_each_run_the_demo_and_a_real_review(python, tmp_path):
    environment = tmp_path / "venv"
    run_outside(find_python(python), "-m", "venv", environment)
    run_outside(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, PROJECT)
    executable, interpreter = environment / "bin/rereview", environment / "bin/python"
    assert f" {python}." in subprocess.check_output([interpreter, "--version"], text=True)

    sources = {"wheel": next(tmp_path.glob("*.whl")), "git": f"git+{PROJECT.as_uri()}"}
    for name, source in sources.items():
        run_outside(interpreter, "-m", "pip", "uninstall", "--yes", "rereview")
        run_outside(interpreter, "-m", "pip", "install", source)
        (tmp_path / name).mkdir()
        with Guide(tmp_path / name, executable) as guide:
            guide.play()
        repo = Repo(guide.folder)
        options = {"cwd": repo.path, "text": True}
        assert subprocess.check_output([executable, "--version"], **options).startswith("rereview ")
        assert "The gate opens" in subprocess.check_output(
            [executable, "demo", "three-rounds", "--print"], **options
        )
        with running(repo, (str(executable),)) as app:
            app.sees("return min(2**n, 30)")
        with running(repo, (str(executable), "demo")) as app:
            app.sees("Three clean rounds")
