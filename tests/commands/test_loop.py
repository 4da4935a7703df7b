"""The loop as a user runs it, with ruff as reviewer and fixer and pytest as the check."""

import json
import signal

import pytest

from rereview.actions.loop.progress import loop_progress
from rereview_core.receipts.ruleset import parse_ruleset
from tests.loop_support import (
    APPROVE,
    CAP,
    NAME,
    PYTEST,
    REJECT,
    RUFF_FIX,
    RUFF_REVIEWER,
    RULES,
    TOUCH,
    Bench,
    deciding,
    is_running,
    wait_until,
)

RUFF_LOOP = ("loop", NAME, "--reviewer", RUFF_REVIEWER)


@pytest.fixture
def bench(repo, monkeypatch):
    return Bench(repo, monkeypatch)


def test_reviews_and_fixes_until_green_with_a_chain_that_verifies(bench):
    repo = bench.start().repo
    handoff = bench.file("handoff")
    fix = f"cat > {handoff}; if grep -q '^## F1' {handoff}; then {RUFF_FIX}; else {CAP}; fi"
    result = repo.json(*RUFF_LOOP, "--fix", fix, "--check", PYTEST, "--until-checks-green")
    passes = result["passes"]
    assert (result["outcome"], result["warnings"]) == ("approved", [])
    assert [p["verdict"] for p in passes] == ["changes_requested"] * 2 + ["approved"]
    assert [p["checks"][0]["state"] for p in passes] == ["failed", "failed", "passed"]
    assert [p["pass_index"] for p in passes] == [1, 2, 3]
    assert [p["prev_entry_hash"] for p in passes] == [None, *(p["anchor"] for p in passes[:2])]
    assert {p["ruleset_digest"] for p in passes} == {parse_ruleset(RULES).digest}
    assert "assert 512 == 60" in bench.read("handoff")
    lint, check = bench.review.findings.values()
    assert [a.transition for a in lint.assessments] == ["fixed", "holds"]
    assert (check.state, check.closing.evidence[0].command) == ("fixed", PYTEST)
    assert repo.json("receipt", "verify", NAME)["verified"]
    repo.run("gate", NAME)
    assert "approved already" in repo.run(*RUFF_LOOP).stdout
    assert len(bench.review.verdicts) == 3


@pytest.mark.parametrize(
    ("words", "reason", "passes"),
    [
        (("--fix", TOUCH, "--max-passes", "2"), "budget-spent", 2),
        ((), "no-fix-command", 1),
        (("--fix", "ruff check --no-cache --select F ."), "fix-failed", 1),
        (("--fix", "ruff check --no-cache --select E9 --fix ."), "fix-changed-nothing", 1),
        (("--check", f"{PYTEST}; sleep 60", "--until-checks-green"), "checks-unsettled", 0),
    ],
)
def test_needs_an_operator_and_says_why(bench, words, reason, passes):
    repo = bench.start({".rereview/config.toml": "command_timeout = 0.3\n"}).repo
    result = repo.json(*RUFF_LOOP, *words, code=3)
    assert (result["outcome"], result["reason"]) == ("needs-operator", reason)
    assert [verdict.approves for verdict in bench.review.verdicts] == [False] * passes


def test_progress_and_uncovered_rules_show_on_the_terminal(bench):
    repo = bench.start().repo
    (bench.folder / "rules.md").write_text("# Raise\n- Waits\n  without a cap\n", "utf-16")
    result = repo.run(*RUFF_LOOP, "--rules", bench.folder / "rules.md", code=3)
    assert "not line 3" in result.stderr
    assert "pass 1 · v1 · changes requested · 1 finding open · receipt 1" in result.stderr
    assert result.stdout.startswith("needs-operator (no-fix-command): ")
    assert "without a cap" in repo.run("loop", NAME, "--transcript").stdout


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_children_and_the_next_run_continues_the_chain(bench, sign):
    bench.start()
    reviewer = f"if grep -q F1; then {bench.hanging()}; else {bench.replying(REJECT)}; fi"
    with bench.spawn("loop", NAME, "--reviewer", reviewer, "--fix", CAP) as process:
        child = bench.wait_for_hang()
        process.send_signal(sign)
        assert "1 pass recorded" in process.communicate()[1]
    assert process.returncode == 130
    wait_until(lambda: not is_running(child))
    assert bench.repo.git("worktree", "list").count("\n") == 0
    assert not list((bench.folder / "tmp").iterdir())
    [done] = bench.loop(bench.replying(deciding("approve", "fixed", cite="retry.py:5"))).passes
    assert (done.version.label, done.receipt.binding["pass_index"]) == ("v2", 2)


def test_a_person_sees_the_loop_and_takes_over_its_pass(bench):
    repo, review = bench.start().repo, bench.review
    assert loop_progress(bench.workspace, review) is None
    with bench.spawn("loop", NAME, "--reviewer", bench.hanging(), "--json") as process:
        child = bench.wait_for_hang()
        progress = loop_progress(bench.workspace, review)
        assert progress.describe() == "pass 1 of 3 · v1 · Asking loop-reviewer"
        assert repo.json(*RUFF_LOOP, code=1)["error"]["code"] == "loop-running"
        repo.run("loop", NAME, "--take-over")
        assert loop_progress(bench.workspace, review) is None
        assert json.loads(process.communicate()[0])["reason"] == "taken-over"
    assert process.returncode == 3
    wait_until(lambda: not is_running(child))
    assert bench.loop(bench.replying(APPROVE)).ending.reason == "approved"


def test_a_killed_loop_does_not_show_as_running_and_its_worktree_is_cleared(bench):
    bench.start()
    with bench.spawn("loop", NAME, "--reviewer", "kill -9 $PPID") as process:
        assert process.wait() == -signal.SIGKILL
    assert loop_progress(bench.workspace, bench.review) is None
    assert bench.repo.json("loop", NAME, "--take-over", code=1)["error"]["code"] == "no-loop"
    assert bench.loop(bench.replying(APPROVE)).ending.reason == "approved"
    assert not list((bench.folder / "tmp").iterdir())
