import os
import re
import shlex
import signal
import subprocess
import time
from random import Random

import pytest
import yaml

from rereview.actions.doctor.checking import doctor
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import approve, reject
from rereview_core.review.anchors import Anchor
from rereview_core.sync.transfer import pack
from tests.support import EXECUTABLE, PROJECT, Repo
from tests.sync_support import Clone, Team


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def started(clone, *words):
    env = os.environ | {"REREVIEW_HOME": str(clone.home)}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "start_new_session": True}
    return subprocess.Popen([EXECUTABLE, *words], cwd=clone.path, env=env, **options)


def test_the_documented_workflow_works_in_a_shallow_detached_clone(team):
    worker, reviewer = team.clone("worker-1"), team.clone("reviewer")
    team.pin_on_trunk(reviewer)
    worker.git("fetch", "-q")
    head = worker.start().work.head
    worker.git("push", "-q", "origin", "retry")
    worker.sync(), reviewer.sync()
    # What actions/checkout does: one commit, no branch, and no trunk.
    made = Repo.init(team.folder / "ci")
    made.git("remote", "add", "origin", team.url)
    made.git("fetch", "-q", "--depth=1", "origin", "retry")
    made.git("checkout", "-q", "--detach", head)
    text = re.search(r"```yaml\n(.*?)```", (PROJECT / "docs/teams.md").read_text(), re.DOTALL)[1]
    step = yaml.safe_load(text)["jobs"]["gate"]["steps"][-1]
    assert "vars." not in text and "env" not in step  # A fork gets no variables.

    def check():
        env = {"PATH": f"{os.path.dirname(EXECUTABLE)}:{os.environ['PATH']}"}
        env["HOME"] = str(team.folder / "ci-home")
        line = ["bash", "-e", "-c", step["run"]]
        return subprocess.run(line, cwd=made.path, env=env, stdin=subprocess.DEVNULL).returncode

    approve(worker.ws, "retry")
    worker.sync()
    assert check() == 3
    reviewer.sync()
    approve(reviewer.ws, "retry")
    reviewer.sync()
    tip = team.tip()
    assert check() == 0
    assert (team.tip(), made.git("status", "--porcelain")) == (tip, "")
    assert not (team.folder / "ci-home").exists()
    assert doctor(Clone(made.path, "ci").ws).problems == []


@pytest.mark.parametrize("options", [["--depth=1"], ["--filter=blob:none"]])
def test_a_partial_clone_sends_and_receives(team, options):
    team.remote.git("config", "uploadpack.allowFilter", "true")
    team.pin_on_trunk()
    one, other = team.clone("worker-1", *options), team.clone("reviewer", *options)
    one.start()
    one.sync(), other.sync()
    assert "+line 20" in other.run("diff", "retry").stdout


def test_sync_says_how_to_trust_and_that_command_works(team):
    worker, reviewer = team.clone("worker-1"), team.clone("reviewer")
    worker.start()
    assert worker.run("sync").stdout == "Sent 2 events to origin.\n"
    assert reviewer.run("sync").stderr == ""
    reviewer.run("approve", "retry", "--as", "reviewer; touch x")
    assert "Your key is not pinned" in reviewer.run("sync").stderr
    command = shlex.split(worker.run("sync").stderr.splitlines()[-1])
    assert command[:4] == ["rereview", "trust", "add", "reviewer-touch-x"]
    worker.run("gate", "retry", code=3)
    worker.run(*command[1:], "--local")
    worker.run("gate", "retry")


def test_withheld_work_shows_as_withheld_and_not_as_damage(team):
    worker, reviewer = team.trusting("worker-1", "reviewer")
    worker.start()
    worker.write({"x.py": "new\n"})
    submit(worker.ws, "retry")
    worker.find("No cap", anchor=Anchor("x.py", 1, 1))
    reject(worker.ws, "retry")
    assert "Would send 6 events" in worker.run("sync", "--receive-only").stdout
    assert team.tip() == ""
    said = worker.run("sync").stderr
    assert all(words in said for words in ("1 snapshot", "--yes", "a finding's lines"))
    reviewer.sync()
    for *words, code in (["show", 0], ["diff", 1], ["handoff", "--worker", "worker-2", 0]):
        assert "withheld" in reviewer.run(*words, "retry", code=code).stderr.lower()
    assert "withheld" in reviewer.run("receipt", "verify", "retry").stdout
    assert worker.json("sync", "--yes")["published"] == {"uncommitted": 1}
    reviewer.sync()
    assert "+new" in reviewer.run("diff", "retry").stdout


@pytest.mark.parametrize("answer", ["y", "n"])
def test_on_a_terminal_it_asks_before_it_publishes(team, answer):
    worker = team.clone("worker-1")
    worker.start()
    worker.write({".env": "SECRET-FILE"})
    submit(worker.ws, "retry")
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    subprocess.run([EXECUTABLE, "sync"], cwd=worker.path, stdin=theirs, stderr=theirs, check=True)
    assert b"1 snapshot of uncommitted work" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert team.has("SECRET-FILE") == (answer == "y")


def test_an_altered_event_exits_2(team):
    worker = team.clone("worker-1")
    worker.start()
    event = worker.review().events[0]
    team.plant({f"{event.id}.event": pack(event._replace(signature=bytes(64)))})
    assert "signature that does not hold" in team.clone("ci").run("sync", code=2).stderr
    assert "The true one was sent" in worker.run("sync", code=2).stderr
    worker.run("sync")


@pytest.mark.parametrize(
    ("remote", "code"),
    [
        ("--upload-pack=touch made", "bad-remote"),
        ("ext::sh -c touch% made", "remote-failed"),
        ("orign", "no-remote"),
        (".git/hooks", "remote-failed"),
    ],
)
def test_the_remote_is_only_ever_an_address(team, remote, code):
    clone = team.clone("reviewer")
    clone.git("config", "protocol.ext.allow", "always")
    assert f'"{code}"' in clone.run("sync", "--json", "--", remote, code=1).stdout
    assert not (clone.path / "made").exists()


def test_a_refused_push_keeps_what_was_received(team):
    one, other = team.trusting("reviewer-1", "reviewer-2")
    one.start(), other.start("other"), other.sync()
    team.remote.git("config", "receive.hideRefs", "refs/rereview")
    reply = one.json("sync", code=1)
    assert (reply["received"], reply["sent"], reply["error"]["code"]) == (2, 0, "remote-failed")
    team.remote.git("config", "--unset", "receive.hideRefs")
    assert len(one.sync().sent) == 2


def test_the_users_refs_and_settings_are_left_alone(team):
    clone = team.clone("reviewer")
    clone.start()
    clone.git("tag", "-a", "-m", "Mine", "mine")
    for setting in ("push.followTags", "fetch.prune", "fetch.pruneTags"):
        clone.git("config", setting, "true")
    before = clone.git("for-each-ref", "refs/heads", "refs/tags", "refs/remotes")
    clone.sync(), clone.sync()
    assert clone.git("for-each-ref", "refs/heads", "refs/tags", "refs/remotes") == before
    assert team.remote.git("tag") == clone.git("status", "--porcelain") == ""


def test_clones_that_sync_at_once_all_get_through(team):
    clones = [team.clone(f"reviewer-{number}") for number in range(4)]
    for clone in clones:
        start_review(clone.ws, clone.ws.actor, "Look.")
    processes = [started(clone, "sync") for clone in (*clones, clones[0])]
    assert [process.wait() for process in processes] == [0] * 5
    clones[0].sync()
    assert len(clones[0].ws.store.names()) == 4


def test_a_killed_sync_is_safe_to_repeat(team):
    random, clones = Random(0), team.trusting("reviewer-1", "reviewer-2")
    clones[0].start()
    clones[0].sync()
    began = time.monotonic()
    started(clones[1], "sync").wait()
    usual, kills = time.monotonic() - began, int(os.environ.get("SYNC_KILLS", "4"))
    for number in range(kills):
        clone = clones[number % 2]
        clone.write({"x.py": f"{number}\n"})
        submit(clone.ws, "retry")
        process = started(clone, "sync", "--yes")
        time.sleep(usual * random.uniform(0.4, 1.4))
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        # The remote's own git died too, which a server's would not.
        (team.remote.path / "refs/rereview/log.lock").unlink(missing_ok=True)
        assert clone.sync(share=True).refused == []
    for clone in clones:
        clone.sync()
        assert len(clone.review().versions) == kills + 1
        assert doctor(clone.ws, repair=True).problems == []
