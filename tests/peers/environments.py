"""Other tools, each installed once at a pinned version into an environment of its own.

Environments are kept under `.peers/`, or under `REREVIEW_PEERS` if that is set.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from rereview.workspace.system.posix import file_lock
from tests.support import PROJECT

# Taken at import: tests run with another HOME, where neither pyenv nor pip's settings are.
_ENVIRONMENT = dict(os.environ)
_PYENV = Path(_ENVIRONMENT.get("PYENV_ROOT") or Path.home() / ".pyenv")
_FOLDER = Path(_ENVIRONMENT.get("REREVIEW_PEERS") or PROJECT / ".peers").absolute()


class PeerUnavailable(Exception):
    """The peer cannot be installed on this machine."""


def peer_bin(requirement, python="3.12"):
    """As `install_peer`, for a fixture."""
    with _skipping_if_unavailable():
        return install_peer(requirement, python)


def npm_peer(package):
    """The `node_modules` folder that holds `package` (`name@1.2`). No install script is run."""
    home = _FOLDER / re.sub(r"[^\w.]+", "-", package).strip("-")
    finished = home / "installed"
    with _skipping_if_unavailable(), file_lock(home.with_name(f"{home.name}.lock")):
        if not shutil.which("npm", path=_ENVIRONMENT.get("PATH")):
            raise PeerUnavailable("this peer needs npm, and Node 20 or later")
        if not finished.exists():
            quiet = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock")
            run_outside("npm", "install", "--prefix", home, *quiet, package)
            finished.write_text(package)
    return home / "node_modules"


@contextmanager
def _skipping_if_unavailable():
    """Except in CI, where the test fails."""
    try:
        yield
    except PeerUnavailable as error:
        if _ENVIRONMENT.get("CI", "").lower() in ("true", "1"):
            pytest.fail(str(error))
        pytest.skip(str(error))


def install_peer(requirement, python="3.12"):
    """The `bin` folder of an environment with `requirement` (`name==1.2`), on at least `python`."""
    home = _FOLDER / re.sub(r"[^\w.]+", "-", requirement)
    finished = home / "installed"
    with file_lock(home.with_name(f"{home.name}.lock")):
        if not (finished.exists() and (home / "bin/python").exists()):
            run_outside(find_python(python), "-m", "venv", "--clear", home)
            run_outside(home / "bin/python", "-m", "pip", "install", "--quiet", requirement)
            finished.write_text(requirement)
    return home / "bin"


def find_python(least):
    major, minor = map(int, least.split("."))
    probe = f"import ensurepip, sys; sys.exit(sys.version_info < ({major}, {minor}))"
    # The oldest that fits comes first, as the one most likely to have wheels.
    for version in (f"{major}.{later}" for later in range(minor, minor + 4)):
        on_path = shutil.which(f"python{version}", path=_ENVIRONMENT.get("PATH"))
        for candidate in (on_path, *sorted(_PYENV.glob(f"versions/{version}.*/bin/python"))):
            if candidate and _attempt(candidate, "-c", probe).returncode == 0:
                return candidate
    if sys.version_info >= (major, minor):
        return sys.executable
    return _python_from_conda_forge(least)


def _python_from_conda_forge(version):
    micromamba = shutil.which("micromamba", path=_ENVIRONMENT.get("PATH"))
    if not micromamba:
        raise PeerUnavailable(f"this peer needs Python {version}, or micromamba to install it")
    prefix = _FOLDER / f"python-{version}"
    with file_lock(_FOLDER / f"python-{version}.lock"):
        if not (prefix / "bin/python").exists():
            run_outside(
                micromamba, "create", "-y", "-p", prefix, "-c", "conda-forge", f"python={version}"
            )
    return prefix / "bin/python"


def _attempt(*command):
    return subprocess.run(command, env=_ENVIRONMENT, capture_output=True, text=True)


def run_outside(*command):
    """In the user's real environment, where pip has its settings."""
    result = _attempt(*command)
    if result.returncode:
        raise PeerUnavailable(f"`{' '.join(map(str, command))}` failed: {result.stderr[-1000:]}")
