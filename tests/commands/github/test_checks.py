import json
import re
import shlex
import threading

import pytest
import yaml

from rereview.actions.github import checks
from rereview.actions.github.opening import open_pull
from rereview.actions.loop.plan import LoopOptions
from rereview.actions.loop.running import run_loop
from rereview.actions.sync.exchange import sync
from rereview.workspace.git.command import Git
from rereview.workspace.sync.remote_log import extend_log
from rereview.workspace.sync.remotes import LOG_REF
from tests.commands.github.stand_in import Refusal
from tests.commands.github.work import SECOND
from tests.support import PROJECT

pytestmark = pytest.mark.peer

APPROVES = "echo " + shlex.quote(json.dumps({"verdict": "approve"}))
COMMIT = "echo '# capped' >> retry.py && git commit -qam Fix"


def run(conclusion, name="tests"):
    status = "COMPLETED" if conclusion else "IN_PROGRESS"
    return {"__typename": "CheckRun", "name": name, "status": status, "conclusion": conclusion}


@pytest.fixture(autouse=True)
def checked_out(hub, clone, workspace, monkeypatch):
    monkeypatch.setattr(checks, "_FIRST_PAUSE", 0.01)
    open_pull(workspace, "7")
    clone.git("switch", "-qc", "retry", hub.head)


def loop(workspace, fix=None, seconds=120, cancel=None, **more):
    options = LoopOptions(APPROVES, fix, until_green=True, checks_seconds=seconds, **more)
    return run_loop(workspace, "pr-7", options, cancel=cancel)


def test_it_waits_through_no_checks_pending_and_a_hiccup(hub, workspace):
    hub.checks = [[], [run("SUCCESS", "lint")], [run(None)], [run("SUCCESS"), run("SKIPPED")]]
    start = len(hub.requests)

    def hiccup(*_):
        if len(hub.requests) == start + 2:
            raise Refusal(502, "Bad Gateway")

    hub.before = hiccup
    [done] = loop(workspace).passes
    assert done.verdict.approves and "1 skipped and 1 success" in done.checks[0].ending


@pytest.mark.parametrize(("rows", "words"), [([], "no checks yet"), ([run(None)], "1 pending")])
def test_the_wait_is_bounded(hub, clone, rows, words):
    hub.checks = [rows]
    green = ("--until-checks-green", "--checks-timeout", "0.1")
    ended = clone.json("loop", "pr-7", "--reviewer", APPROVES, *green, code=3)
    assert (ended["reason"], ended["passes"]) == ("checks-unsettled", [])
    assert words in ended["message"]


def test_cancelled_is_red_until_a_pushed_fix_is_green(hub, clone, workspace, tmp_path):
    hub.checks = [[run("CANCELLED"), run(None, "slow")]]

    def follow_pushes(*_):
        if (head := hub.bare.git("rev-parse", "refs/pull/7/head")) != hub.head:
            hub.head, hub.checks = head, [[run("SUCCESS")]]

    hub.after = follow_pushes
    prompt = tmp_path / "prompt"
    fix = f"cat > {prompt}; {COMMIT} && git push -q origin HEAD:refs/pull/7/head"

    looped = loop(workspace, fix)

    assert [done.verdict.approves for done in looped.passes] == [False, True]
    assert "cancelled: tests" in prompt.read_text()
    assert looped.review.finding("F1").state == "fixed"
    assert not open_pull(workspace, "7").versions


@pytest.mark.parametrize(("commits", "words"), [(False, "is not committed"), (True, "Push v2")])
def test_the_old_heads_green_does_not_count(hub, clone, workspace, commits, words):
    hub.checks = [[run("SUCCESS")]]
    clone.write({"retry.py": SECOND})
    if commits:
        clone.commit()
    looped = loop(workspace, seconds=0.1)
    assert not looped.passes and words in looped.ending.message

    hub.head = clone.commit()
    assert loop(workspace).ending.reason == "approved"


@pytest.mark.parametrize("others", [[], [run("SUCCESS")]])
def test_the_documented_gate_job_does_not_hold_up_the_approval(hub, workspace, others):
    text = re.search(r"```yaml\n(.*?)```", (PROJECT / "docs/teams.md").read_text(), re.DOTALL)[1]
    workflow = yaml.safe_load(text)
    [job] = workflow["jobs"]
    suite = {"workflowRun": {"workflow": {"name": workflow["name"]}}}
    hub.checks = [[run("FAILURE", job) | {"checkSuite": suite}, *others]]
    [done] = loop(workspace).passes
    assert done.verdict.approves and "leaving out review / gate" in done.checks[0].ending


def test_a_checkout_that_lags_is_not_submitted(hub, workspace):
    hub.checks = [[run("SUCCESS")]]
    hub.push({"retry.py": SECOND})
    open_pull(workspace, "7")
    [done] = loop(workspace).passes
    assert done.version.work.head == hub.head


def test_a_wait_can_be_interrupted_and_github_left_out(hub, workspace):
    cancel = threading.Event()
    hub.after = lambda *_: cancel.set()
    assert loop(workspace, cancel=cancel).ending.reason == "interrupted"
    hub.requests.clear()
    assert loop(workspace, checks=["true"], local_checks_only=True).ending.reason == "approved"
    assert not hub.requests


def test_an_approval_that_sync_doubts_needs_an_operator(hub, workspace):
    hub.checks = [[run("SUCCESS")]]
    extend_log(Git(hub.bare.path), LOG_REF, "", [(f"{'a' * 64}.event", b"Altered")], [])
    assert [refusal.code for refusal in sync(workspace).refused] == ["altered"]
    ending = loop(workspace).ending
    assert (ending.outcome, ending.reason) == ("needs-operator", "refused-events")
