"""A rejected version with a finding that has a command, and the versions that answer it."""

import shlex
import sys

from rereview.actions.checks.running import run_checks
from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from tests.reviewing import started

PYTHON = shlex.quote(sys.executable)
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest -q"
BUG = "def delay(n):\n    return 2**n\n"
FIX = "def delay(n):\n    return min(2**n, 30)\n"
CAPPED = "grep -q 'min(' retry.py"


def rejected(repo, files, *repros, at="retry.py:2", config=""):
    """v1 has `files`. It gets a finding for each repro, or one with none, and goes back."""
    cli = started(repo)
    configure(cli, config)
    cli.hand_off()
    cli.work(files)
    for number, repro in enumerate(repros or [""], 1):
        cli.find(f"Defect {number}", "--at", at, *(("--repro", repro) if repro else ()))
    cli("reject", "up")
    return cli


def configure(cli, config):
    (cli.repo.path / ".git/rereview/config.toml").write_text(config)


def statuses(cli, *options):
    """What a check says of each finding."""
    checked = run_checks(Workspace.open(cli.repo.path), "up", *options)
    return {finding.label: results[0].status for finding, results in checked.by_finding.items()}


def kinds(cli):
    return [event.kind for event in load(Workspace.open(cli.repo.path), "up").events]
