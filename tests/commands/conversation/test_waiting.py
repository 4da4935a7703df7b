import json
import subprocess
from contextlib import contextmanager

import pytest

from rereview.actions.conversation.calling import listening
from rereview.workspace.context import Workspace
from tests.reviewing import V1, V2, Cli, first_version, second_version
from tests.support import EXECUTABLE, Repo


@contextmanager
def blocked(repo, *words):
    """The executable, once it has said that it is waiting."""
    pipe = subprocess.PIPE
    command = [EXECUTABLE, *words, "--timeout", "30"]
    with subprocess.Popen(command, cwd=repo.path, stdout=pipe, stderr=pipe, text=True) as worker:
        try:
            assert any("rereview open" in line for line in worker.stderr)
            yield worker
        finally:
            worker.kill()


def heard(worker, code):
    reply = json.loads(worker.stdout.read())
    assert worker.wait() == code
    return reply["outcome"], reply["prompt"]


def wait(cli, *options, code=3):
    reply = cli.json("wait", "--timeout", "0", *options, code=code)
    return reply["outcome"], reply["prompt"]


def test_the_round_trip_is_one_step_for_the_reviewer(repo):
    cli = Cli(repo)
    repo.git("switch", "-qc", "up")
    repo.commit({"retry.py": V1}, "Retry uploads")
    with blocked(repo, "--as", "agent", "submit", "--wait", "--json") as worker:
        cli.find("No cap", "--at", "retry.py:5")
        assert cli.show()["brief"]["text"] == "Retry uploads" and worker.poll() is None
        cli("reject", "-m", "Mind the cap.")
        outcome, prompt = heard(worker, 3)
    assert outcome == "changes_requested" and "No cap" in prompt and "Mind the cap." in prompt
    assert f"Work in {repo.path}, on branch up." in prompt and " --wait\n" in prompt

    cli("--as", "agent", "reply", "up", "--on", "F1", "--dispute", "The caller caps it.")
    with blocked(repo, "wait", "--json") as worker:
        assert "⚠" not in cli("reply", "up", "--on", "F1", "Not every caller.").stderr
        outcome, prompt = heard(worker, 3)
    assert outcome == "message" and prompt.index("caller caps") < prompt.index("Not every")

    repo.write({"retry.py": V2})
    claim = ("--claim", "F1=Capped", "--cite", "F1=retry.py:5")
    with blocked(repo, "--as", "agent", "submit", *claim, "--wait", "--json") as worker:
        cli.assess("F1", "fixed", "--cite", "retry.py:5")
        cli("approve", "-m", "Squash it.")
        outcome, prompt = heard(worker, 0)
    assert outcome == "approved" and "Squash it." in prompt and cli.show()["warnings"] == []


def test_a_wait_that_timed_out_or_was_killed_loses_nothing(repo):
    cli = first_version(repo)
    assert wait(cli)[0] == "timeout"
    with blocked(repo, "wait"):
        pass
    cli("reject", "-m", "MARK")
    assert "MARK" in wait(cli)[1]
    outcome, prompt = wait(cli)
    assert outcome == "timeout" and "it is your turn" in prompt


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        (("canceled",), "canceled"),
        (("blocked",), "message"),
        (("approved", "--force", "--reason", "Late"), "message"),
        (("done", "--force", "--reason", "Late"), "canceled"),
    ],
)
def test_only_an_approval_exits_0(repo, words, outcome):
    cli = first_version(repo)
    cli("move", "up", *words)
    assert wait(cli, "up")[0] == outcome


def test_a_blocked_worker_hears_a_reply_and_never_the_reason_in_the_log(repo):
    cli = first_version(repo)
    cli("move", "up", "blocked", "--reason", "PRIVATE")
    cli("reply", "up", "Wait for the storage team.")
    prompt = cli("resume", "up", "--worker", "worker-1").stdout
    assert "Stop: the review is blocked" in prompt and "the storage team" in prompt
    assert "PRIVATE" not in prompt and "rereview submit" not in prompt
    assert "up was blocked, and v2 has put it back" in cli.work({"retry.py": V2}).stderr


def test_what_does_not_fit_stays_owed_and_the_next_wait_brings_it(repo):
    cli = first_version(repo)
    for number in range(6):
        cli.find(f"Finding {number}", "--body", "word " * 600 + f"END-{number}")
    cli("reject")
    resumed = cli("resume", "--worker", "worker-1", code=3)
    pages = [resumed.stdout + resumed.stderr]
    while cli.show()["warnings"]:
        done = cli("wait", "--timeout", "0", code=3)
        pages.append(done.stdout + done.stderr)
    assert max(map(len, pages)) < 10_000
    assert ["".join(pages).count(f"END-{number}") for number in range(6)] == [1] * 6


@pytest.mark.parametrize("reader", ["| false", "| sleep 1.5", "> /dev/full"])
def test_a_prompt_that_nobody_read_is_not_delivered(repo, reader):
    cli = first_version(repo)
    cli("reject", "-m", "MARK")
    line = f"{EXECUTABLE} handoff --worker worker-1 {reader}"
    done = subprocess.run(line, shell=True, cwd=repo.path, capture_output=True, text=True)
    assert "was not delivered" in done.stderr and cli.show()["lane"] == "planned"
    assert "MARK" in wait(cli)[1]


def test_a_peek_records_nothing(repo):
    cli = first_version(repo)
    cli("reject", "-m", "MARK")
    events = cli.json("log")["events"]
    assert "MARK" in cli("handoff", "--peek").stdout and cli.json("log")["events"] == events
    assert cli.refusal("handoff") == "usage"


def test_a_false_claim_goes_back_before_the_reviewer_is_called(repo, programs):
    cli = first_version(repo)
    cli.find("No cap", "--repro", "grep -q 'min(' retry.py || { echo STILL-$((1+1)); exit 1; }")
    cli("reject")
    wait(cli)
    repo.write({"retry.py": V1 + "# Capped\n"})
    reply = cli.json("submit", "--claim", "F1=Done", "--check", "--wait", "--timeout", "0", code=3)
    assert (reply["outcome"], reply["checks"][0]["status"]) == ("changes_requested", "failing")
    assert "a check sent v2 back" in reply["prompt"] and "STILL-2" in reply["prompt"]
    assert wait(cli)[0] == "timeout" and not programs("notify-send") + programs("osascript")
    cli("reply", "up", "--worker", "worker-1", "--on", "F1", "--dispute", "The test is wrong.")
    assert "worker-1 disputes F1" in programs("notify-send") + programs("osascript")


def test_a_slip_in_the_evidence_submits_nothing(repo):
    cli = second_version(repo)
    repo.write({"retry.py": V2 + "\n"})
    assert cli.refusal("submit", "--cite", "F1=retry.py:99") == "no-such-lines"
    assert cli.refusal("submit", "--proof", "F9=true") == "no-finding"
    assert cli.refusal("submit", "--proof", "F1=") == "usage"
    assert len(cli.show()["versions"]) == 2


def test_a_review_is_started_only_for_work_and_never_beside_the_branchs_own(repo):
    cli, waits = Cli(repo), ("--wait", "--timeout", "0")
    repo.git("switch", "-qc", "up")
    assert (cli.refusal("submit"), cli.refusal("show")) == ("no-review", "usage")
    assert cli.refusal("submit", *waits) == "empty-version" and not cli.json("list")["reviews"]
    repo.write({"retry.py": V1})
    assert cli.json("submit", *waits, "--brief", cli.file("Do it."), code=3)["started"]
    assert cli.refusal("submit", "pu", *waits) == "no-review"
    assert "stays" in cli("submit", *waits, "--brief", cli.file("Do less."), code=3).stderr
    assert cli.show()["brief"]["text"] == "Do it."


def test_gits_user_never_becomes_the_worker(repo):
    cli = Cli(repo)
    repo.write({"retry.py": V1})
    cli("submit", "up", "--wait", "--timeout", "0", code=3)
    cli("reject", "-m", "No.")
    assert cli.json("wait", code=3)["worker"] == "worker"


def test_a_prompt_names_the_worktree_that_has_the_branch(repo, tmp_path):
    repo.git("worktree", "add", "-qb", "up", tmp_path / "lane")
    lane = Repo(tmp_path / "lane")
    Cli(lane)("new", "up", "--brief", Cli(lane).file("Do it."))
    assert f"Work in {lane.path}, on branch up." in Cli(repo).hand_off().stdout


def test_an_open_app_hears_each_call_once_and_nothing_else_is_started(repo, programs, monkeypatch):
    cli = first_version(repo)
    monkeypatch.setenv("TMUX", "stand-in")
    with listening(Workspace.open(repo.path)) as listener:
        for _ in range(2):
            assert "rereview open up" in cli("wait", "--timeout", "0", code=3).stderr
        assert [call.text for call in listener.new_calls()] == ["up: worker-1 submitted v1"]
        assert not listener.new_calls() and not programs("tmux")


@pytest.mark.parametrize(
    ("setting", "broken", "used", "said"),
    [
        ('open_with = "opener {}"', "", "opener", "`open_with` command."),
        ('open_with = "opener {}"', "opener", "tmux", "failed. Opened the review in a tmux popup"),
        ("", "tmux", None, "desktop notification"),
    ],
)
def test_with_no_app_open_the_best_other_means_is_used(
    repo, programs, monkeypatch, setting, broken, used, said
):
    cli = first_version(repo)
    (repo.path / ".git/rereview/config.toml").write_text(setting)
    for name, value in {"TMUX": "stand-in", "BROKEN": broken, "REREVIEW_ACTOR": "worker-1"}.items():
        monkeypatch.setenv(name, value)
    told = cli("wait", "--timeout", "0", code=3).stderr
    assert said in told and "`rereview open up`" in told
    call = programs(used) if used else programs("notify-send") + programs("osascript")
    assert "open up" in " ".join(call.split()) and call.endswith("actor=\n")


def test_an_option_given_twice_loses_nothing(repo):
    cli = first_version(repo)
    cli.find("T", "--body", "ONE", "--body", "TWO", "--severity", "note", "--severity", "minor")
    assert (cli.finding("F1")["body"], cli.finding("F1")["severity"]) == ("ONE\n\nTWO", "minor")
    assert "--repro is given twice" in cli.find("T", "--repro", "a", "--repro", "b").stderr
    assert cli.refusal("reject", "--feedback-file", "a", "--feedback-file", "b") == "usage"


def test_a_reviewers_reply_is_drift_and_a_workers_own_is_not(repo):
    cli = first_version(repo)
    cli("reply", "up", "--worker", "worker-1", "--ask", "Which cap?")
    cli("drift", "--worker", "worker-1")
    assert "(unsent-feedback)" in cli("reply", "up", "Thirty.").stderr
    drift = cli.json("drift", "--worker", "worker-1", code=3)["drift"]
    assert [item["detail"] for item in drift if item["must_act"]] == ["Thirty."]


def test_a_worker_on_its_branch_need_name_neither_the_review_nor_itself(repo):
    cli = first_version(repo)
    asked = cli.json("--as", "worker-1", "reply", "--ask", "Which cap?")
    assert (asked["id"], asked["text"], asked["by_worker"]) == ("up", "Which cap?", True)
    assert cli.refusal("reply", "up") == cli.refusal("reply") == "usage"
    assert cli.json("resume")["worker"] == cli.json("drift")["worker"] == "worker-1"


def test_a_call_that_reached_nobody_is_not_claimed_and_is_tried_again(repo, programs, monkeypatch):
    cli = first_version(repo)
    with monkeypatch.context() as patch:
        patch.setattr("rereview.workspace.system.desktop.notify", lambda *_: False)
        for _ in range(2):
            assert "tell the reviewer yourself" in cli("wait", "--timeout", "0", code=3).stderr
    assert "desktop notification" in cli("wait", "--timeout", "0", code=3).stderr


def test_an_answer_comes_first_and_only_once(repo):
    cli = second_version(repo)
    cli("reply", "up", "--worker", "worker-1", "--ask", "Which cap?")
    cli("reply", "up", "SIXTY")
    prompt = wait(cli)[1]
    assert prompt.index("reviewer's reply") < prompt.index("SIXTY") < prompt.index("## F1")
    cli.assess("F2", "waived", "--note", "RARE")
    cli.assess("F1", "still-open", "--note", "No.")
    cli("reject")
    prompt = wait(cli)[1]
    assert "SIXTY" not in prompt and prompt.count("RARE") == 1


def test_a_finding_that_came_back_says_where_its_fix_was(repo):
    cli = second_version(repo)
    cli.assess("F1", "fixed", "--cite", "retry.py:5")
    cli.work({"retry.py": V1 + "\n"})
    cli.assess("F1", "reopened", "--note", "Again.")
    prompt = cli("handoff", "--peek", code=3).stdout
    assert "In v2 the fix was at retry.py:5:\n```\n    return min(" in prompt
    assert "On v3, reviewer reopened it" in prompt


def test_the_log_names_a_waiting_worker_and_not_gits_user(repo):
    cli = first_version(repo)
    cli("reject", "-m", "No.")
    wait(cli)
    repo.write({"retry.py": V2})
    cli("submit", "--worker", "worker-1", "--wait", "--timeout", "0", code=3)
    assert [event["actor"] for event in cli.json("log")["events"][-2:]] == ["worker-1"] * 2


def test_an_approval_says_what_it_does_not_cover(repo):
    cli = first_version(repo)
    cli("approve")
    assert wait(cli, code=0)[1].startswith("# up is approved")
    repo.write({"retry.py": V2})
    assert wait(cli, code=0)[1].startswith("**The files in the worktree differ from v1")
    cli("brief", "up", cli.file("Something else."))
    assert "# up has no approval that stands" in wait(cli)[1]


def test_a_fresh_review_names_the_canceled_one_on_its_branch(repo):
    cli = first_version(repo)
    cli("require", "Cap the delay")
    cli("move", "up", "blocked", "--reason", "WHY")
    assert "Blocked: WHY" in cli("show").stdout
    cli("move", "up", "canceled")
    assert "up was canceled with 1 finding" in cli("submit", "--wait", "--timeout=0", code=3).stderr


def test_a_replaced_worker_is_told_to_stop_and_takes_nothing_back(repo):
    cli = first_version(repo)
    with blocked(repo, "wait", "--worker", "worker-1", "--json") as worker:
        cli("handoff", "up", "--worker", "worker-2")
        outcome, prompt = heard(worker, 3)
    assert outcome == "message" and "worker-2 has the work now" in prompt
    cli("reply", "up", "MARK-1")
    assert "MARK-1" not in wait(cli, "--worker", "worker-1")[1]
    [warning] = cli.show()["warnings"]
    assert "--worker worker-2" in warning["message"]
    assert "MARK-1" in wait(cli, "--worker", "worker-2")[1]


def test_a_wait_with_no_id_hears_of_a_cancellation_and_of_no_old_approval(repo):
    cli = first_version(repo)
    cli("reply", "up", "MARK-1")
    cli("move", "up", "canceled")
    outcome, prompt = wait(cli)
    assert outcome == "canceled" and "MARK-1" in prompt
    cli("new", "next", "--brief", cli.file("Next."))
    cli("submit", "next", "--worker", "worker-1")
    cli("approve", "next")
    cli("move", "next", "done")
    assert "its last, next, is done" in cli("wait", "--timeout", "0", code=1).stderr
