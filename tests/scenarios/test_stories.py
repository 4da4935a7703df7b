"""Each scenario is a test of its own outcome."""

import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest

from rereview.commands.base.parsing import parse
from rereview.scenarios.markdown import readable_rows
from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario
from rereview.scenarios.stories.size_budget import BUDGET


@contextmanager
def story(name, tests_pass=True):
    """Also checks that the commands shown are real, and that the sample's own tests pass."""
    with played(find_scenario(name)) as (stage, steps):
        for command in said(steps, "command"):
            if command.startswith("rereview "):
                parse(shlex.split(command)[1:])
        tests = [sys.executable, "-S", "-m", "unittest"]
        ran = subprocess.run(tests, cwd=stage.worker.root, capture_output=True)
        assert (ran.returncode == 0) == tests_pass
        yield stage, steps


def said(steps, kind):
    return [line.text for step in steps for line in step.lines if line.kind == kind]


def codes(steps):
    return [" ".join(warning.code for warning in step.warnings) for step in steps]


def checks(steps):
    reviews = [step.review for step in steps if step.review.findings]
    results = [review.finding("F1").check_on(review.version()) for review in reviews]
    return [*dict.fromkeys(result.status for result in results if result)]


def test_the_first_story_catches_a_false_claim_and_ends_in_an_open_gate():
    with story("1") as (_, steps):
        assert checks(steps) == ["failing", "proven"] and not any(codes(steps))
    returns = [deed.rpartition(": ")[2] for deed in said(steps, "deed") if "returns" in deed]
    assert returns == ["changes requested", "changes requested", "approved"]
    assert [reply.act for reply in steps[-1].review.replies] == ["disputes"]
    assert said(steps, "output")[-1] == "the gate is open"


def test_a_weakened_test_is_told_from_a_fix():
    with story("weakened-test") as (_, steps):
        assert checks(steps) == ["test-changed", "proven"]


def test_a_check_finds_a_regression_outside_the_findings_lines():
    with story("regressed", tests_pass=False) as (_, steps):
        assert checks(steps) == ["proven", "regressed", "failing"] and steps[-2].refusals
    assert "a wait is too long" in said(steps, "prompt")[-1]


def test_an_unmet_requirement_stops_the_approval_and_reaches_the_worker():
    with story("unmet-requirement") as (_, steps):
        assert steps[2].refusals == ("unassessed",) and steps[-1].review.lane == "approved"
    assert "A 403 is tried five times" in said(steps, "prompt")[1] and not any(codes(steps))


def test_what_a_dead_agent_never_read_goes_to_the_next():
    with story("dead-agent") as (_, steps):
        assert not steps[3].review.events_of("handoff") and not any(codes(steps[-2:]))
    (prompt,) = said(steps, "prompt")
    assert "A retry uploads an empty file" in prompt and "Nightly backups fail" in prompt


def test_a_prompt_that_cannot_be_built_is_announced_and_loses_nothing():
    with story("render-failed") as (_, steps):
        assert codes(steps)[-1] == "render-failed"
    prompt = said(steps, "prompt")[-1]
    assert "A retry uploads an empty file" in prompt and "Nightly backups fail" in prompt


def test_no_story_calls_the_users_desktop(monkeypatch):
    monkeypatch.setattr("rereview.actions.conversation.calling._without_an_app", pytest.fail)
    with played(find_scenario("round-trip"), 4) as (_, steps):
        assert steps[-1].review.replies


def test_markdown_reads_as_text_and_code_stays_as_it_is():
    prompt = "**⚠ Run `a`.**\n## Brief\n````markdown\n# Task\n- [ ] one\n```\n# **b**\n```\n````"
    assert [*readable_rows(prompt)] == [
        ("warning", "⚠ Run a."),
        ("heading", "Brief"),
        ("heading", "  Task"),
        ("text", "  ☐ one"),
        ("code", "    # **b**"),
    ]


def test_both_routes_deliver_the_same_feedback():
    with story("two-routes") as (_, steps):
        _, first, _, second = said(steps, "prompt")
    assert second.replace("-twin", "") == first
    assert "A retry uploads an empty file" in first and "Backups are restored rarely" in first
    goals = [steps[at].review.events_of("verdict")[0].data["lanes"][-1] for at in (2, 4)]
    assert goals == ["planned", "in_progress"] and not any(codes(steps))


def test_a_rejection_with_no_rationale_changes_nothing():
    with story("no-rationale") as (_, steps):
        assert [step.refusals for step in steps[2:]] == [("no-rationale",)] * 2 + [()]
    assert steps[3].review.events == steps[1].review.events
    assert len(steps[-1].review.open_findings) == 1


def test_a_damaged_record_is_announced_and_loses_nothing():
    with story("damaged-record") as (stage, steps):
        kept = [path.read_bytes() for path in stage.root.glob(".rereview/**/*.edited*.md")]
    faults = ["record-missing", "record-missing", "record-unreadable", "record-edited", ""]
    assert codes(steps)[3:] == faults and len(kept) == 2
    assert all("F1 (blocker)" in prompt for prompt in said(steps, "prompt")[1:])


def test_a_worker_in_another_worktree_gets_its_feedback():
    with story("other-worktree") as (stage, steps):
        assert stage.worker.root != stage.root and not (stage.worker.root / ".rereview").exists()
        assert (stage.root / ".rereview/cycles").is_dir()
    assert "A retry uploads an empty file" in said(steps, "prompt")[-1]
    assert steps[-1].review.lane == "approved" and not any(codes(steps))


def test_feedback_that_never_went_out_is_a_warning_until_it_does():
    with story("not-delivered") as (_, steps):
        assert codes(steps) == ["", "", "", "not-delivered", "not-delivered", ""]
    assert said(steps, "prompt")[-1].startswith("**⚠")


def test_a_resumed_worker_learns_what_changed():
    with story("resumed-worker") as (_, steps):
        assert not said(steps[:6], "alarm")
    assert [text.split()[0] for text in said(steps, "alarm")] == ["brief:", "F1", "AGENTS.md:"]
    assert "stale-handoff" in codes(steps)[5]
    prompt = said(steps, "prompt")[-1]
    assert all(
        part in prompt for part in ("+- Never retry a 4xx", "+- Never log", "## F1", "## F2")
    )
    assert said(steps[-1:], "output") == ["no drift"] and not steps[-1].warnings


def test_a_regression_stops_the_approval():
    with story("regression") as (_, steps):
        assert steps[-2].refusals == ("unassessed",) and not steps[-2].review.open_findings
    history = [(a.version.label, a.transition) for a in steps[-1].review.finding("F1").assessments]
    assert history == [("v2", "fixed"), ("v3", "holds"), ("v4", "reopened")]


def test_a_size_budget_names_what_it_cut():
    with story("size-budget") as (_, steps):
        assert codes(steps)[3:] == ["truncated", "truncated", ""]
    _, cut, whole = said(steps, "prompt")
    assert len(cut) <= BUDGET and "## F1" in cut and "## F4" not in cut and "## F4" in whole
