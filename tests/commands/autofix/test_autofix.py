import json
import re
import signal
import subprocess
import sys

import pytest

from tests.loop_support import NAME, RUFF_FIX, RUFF_GATE, Bench, is_running, wait_until
from tests.support import PROJECT

RUN = ("autofix", "run", NAME, "F1")
FIXED = ("assess", NAME, "F1", "fixed", "--assessor", "reviewer")


@pytest.fixture
def bench(repo, monkeypatch):
    return Bench(repo, monkeypatch).start().with_finding()


def test_from_a_failed_gate_to_a_closed_finding(bench):
    repo = bench.repo
    failed = repo.run(*RUN, "--fix", "echo 'import re' >> retry.py", "--gate", RUFF_GATE, code=3)
    assert "retry.py +1 -0" in failed.stdout and "✗ The gate failed (exited 1" in failed.stdout
    assert repo.json("autofix", "verify", NAME, "F1")["verdict"] == "gate failed"
    assert repo.json("autofix", "apply", NAME, "F1", code=1)["error"]["code"] == "gate-failed"

    made = repo.json(*RUN, "--fix", RUFF_FIX, "--gate", RUFF_GATE)
    stored = json.loads((repo.path / made["receipt"]).read_text())
    assert made["receipt"] == f".sdd/reviews/autofix/{made['finding_hash'].replace(':', '_')}.json"
    assert (made["attempt"], stored["gate_passed"]) == (2, True)
    assert stored["gate_summary"] == "exited 0: All checks passed!"
    assert repo.json("autofix", "verify", NAME, "F1")["verdict"] == "gate passed"
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")

    assert "v1 does not contain it" in repo.run(*FIXED, "--autofix", code=1).stderr
    repo.run("autofix", "apply", NAME, "F1")
    assert repo.git("status", "--porcelain") == " M retry.py"
    repo.run("submit", NAME)
    assert bench.review.finding("F1").open
    repo.run(*FIXED, "--commit", stored["fix_commit_hash"])
    assert bench.review.finding("F1").closing.evidence[0].kind == "autofix"


@pytest.mark.parametrize(
    ("sign", "step"),
    [(signal.SIGINT, "--fix"), (signal.SIGTERM, "--gate"), (signal.SIGHUP, "--fix")],
)
def test_a_signal_leaves_nothing_behind(bench, sign, step):
    before = bench.primary()
    with bench.spawn(*RUN, "--fix", RUFF_FIX, "--gate", "true", step, bench.hanging()) as process:
        child = bench.wait_for_hang()
        process.send_signal(sign)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    wait_until(lambda: not is_running(child))
    assert bench.primary() == before
    assert not bench.review.events_of("autofix")


def test_the_library_example_in_the_docs_runs(bench):
    [example] = re.findall(
        r"```python\n(.*?)```", (PROJECT / "docs/automation.md").read_text(), re.S
    )
    before = bench.primary()
    ran = subprocess.run(
        [sys.executable, "-c", example], cwd=bench.repo.path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    commit, *outcome = ran.stdout.split()
    assert outcome == ["True", "True"]
    assert "import os" not in bench.repo.git("show", f"{commit}:retry.py")
    assert bench.primary() == before


def test_importing_the_package_imports_nothing_else():
    probe = "import sys, rereview; print([m for m in sys.modules if m.startswith('rereview')])"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "['rereview']\n"
