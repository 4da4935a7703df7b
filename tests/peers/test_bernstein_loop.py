"""Bernstein verifies what a real loop and a real autofix signed."""

import pytest

from rereview.actions.autofix.running import AutofixOptions, run_autofix
from rereview.actions.receipts.of_review import export_receipts
from rereview_core.receipts.issuing import bound_finding
from tests.loop_support import NAME, RUFF_FIX, RUFF_GATE, RUFF_REVIEWER, Bench
from tests.peers.bernstein_support import bernstein, bernstein_library

pytestmark = pytest.mark.peer


def test_a_chain_that_two_runs_made(repo, monkeypatch, tmp_path):
    bench = Bench(repo, monkeypatch).start()
    bench.loop(RUFF_REVIEWER)
    assert bench.loop(RUFF_REVIEWER, RUFF_FIX).ending.outcome == "approved"
    bundle = tmp_path / "bundle"
    url = export_receipts(bench.workspace, NAME, bundle).binding["pr_url"]
    inputs = ("--issue", "issue.md", "--diff", "pr.diff", "--rules", "rules.md")
    assert "passes  2" in bernstein("verify", "--chain", "--pr", url, *inputs, cwd=bundle)


def test_the_second_of_two_autofix_attempts(repo, monkeypatch):
    bench = Bench(repo, monkeypatch).start().with_finding()
    for gate in ("false", RUFF_GATE):
        review, _ = run_autofix(bench.workspace, NAME, "F1", AutofixOptions(RUFF_FIX, gate))
    finding = bound_finding(review.finding("F1"))._asdict()
    assert bernstein_library("verify_autofix", repo.path, finding=finding)["ok"]
