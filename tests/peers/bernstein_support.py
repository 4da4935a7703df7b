"""Running the real Bernstein."""

import json
import subprocess
from pathlib import Path

from tests.peers.environments import peer_bin

REQUIREMENT = "bernstein==3.23.0"


def bernstein(*args, cwd, code=0):
    """Run `bernstein review-receipt` and assert its exit code."""
    command = [peer_bin(REQUIREMENT) / "bernstein", "review-receipt", *args]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout


def bernstein_library(function, cwd, **arguments):
    script = Path(__file__).with_name("bernstein_library.py")
    command = [peer_bin(REQUIREMENT) / "python", "-I", script, function]
    result = subprocess.run(
        command, cwd=cwd, input=json.dumps(arguments), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
