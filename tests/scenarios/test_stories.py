"""Each scenario is a test of its own outcome."""

import shlex
import subprocess
import sys
from contextlib import contextmanager

from rereview.commands.base.parsing import parse
from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario
from rereview.scenarios.stories.size_budget import BUDGET


@contextmanager
def story(name):
    """Also checks that the commands shown are real, and that the sample's own tests pass."""
    with played(find_scenario(name)) as (stage, steps):
        for command in said(steps, "command"):
            if command.startswith("rereview "):
                parse(shlex.split(command)[1:])
        tests = [sys.executable, "-S", "-m", "unittest"]
        assert subprocess.run(tests, cwd=stage.worker.root, capture_output=True).returncode == 0
        yield stage, steps


def said(steps, kind):
    return [line.text for step in steps for line in step.lines if line.kind == kind]


def codes(steps):
    return [" ".join(warning.code for warning in step.warnings) for step in steps]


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
