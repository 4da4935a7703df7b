import subprocess
import sys
import threading
import time

import pytest
from mcp import Client, StdioServerParameters

from rereview.actions.agents.runs import activity_of
from rereview.actions.log.ledger import load
from rereview.mcp.session import Session
from rereview.mcp.worker import Submit, Wait
from rereview.workspace.context import Workspace
from tests.loop_support import wait_until
from tests.mcp.client import Server
from tests.support import EXECUTABLE


@pytest.fixture
def serve(repo):
    repo.git("switch", "-qc", "job")
    repo.commit({"a.py": "x = 1\n"}, "Add a")
    started = []
    yield lambda *args, **more: started.append(Server(repo, *args, **more)) or started[-1]
    for server in started:
        server.process.kill()


def review_of(repo):
    return load(Workspace.open(repo.path), "job")


def is_waiting(repo):
    return activity_of(Workspace.open(repo.path), "job", 0) is not None


def send_back(repo, *more):
    repo.run("finding", "add", "job", "Too small", "--body", "MARK-1", "--at", "a.py:1", *more)
    repo.run("reject", "job")


def test_two_agents_go_from_submit_to_approval(repo, serve):
    worker, reviewer = serve(), serve("--role", "reviewer", client="claude-code")
    assert worker.call("submit", brief="Set x.")["version"] == "v1"
    assert reviewer.call("raise_finding", title="Too small", at="a.py:1")["label"] == "F1"
    reviewer.call("reject", message="MARK-1")
    told = worker.call("wait")
    assert told["outcome"] == "changes_requested" and "MARK-1" in told["said"]
    assert worker.call("wait", timeout=0)["outcome"] == "timeout"
    worker.call("reply", text="It is enough.", on="F1", act="disputes")
    assert not reviewer.call("reply", text="MARK-2", on="F1")["by_worker"]
    assert "MARK-2" in worker.call("wait")["prompt"]
    repo.write({"a.py": "x = 2\n"})
    worker.call("submit", claims={"F1": "Doubled."}, cites={"F1": ["a.py:1"]}, id=None)
    assert "F1" in reviewer.call("approve")["error"]["message"]
    reviewer.call("assess", finding="F1", transition="fixed", cites=["a.py:1"])
    bare = reviewer.call("assess", finding="F1", transition="holds", note=" ")
    assert bare["error"]["message"] == "Give a citation or a note."
    reviewer.call("approve", message="MARK-3")
    told = worker.call("wait")
    assert told["outcome"] == "approved" and "MARK-3" in told["said"]
    shown = worker.call("show")
    del shown["said"]
    assert shown.items() <= repo.json("show", "job").items() and shown["warnings"] == []
    assert {event.actor for event in review_of(repo).events} == {"codex", "claude-reviewer"}
    worker.end()


def test_a_worker_has_no_way_to_approve_run_a_command_or_read_another_file(repo, serve, tmp_path):
    server, ran = serve("--worker", "bot"), tmp_path / "ran"
    (tmp_path / "secret").write_text("SECRET\n")
    (repo.path / "link").symlink_to(tmp_path / "secret")
    server.call("submit")
    send_back(repo, "--repro", f"touch {ran}")
    repo.write({"a.py": "x = 2\n"})
    refused = [
        server.call("approve"),
        *(server.call("submit", **{key: "x"}) for key in ("check", "journal", "patch", "worker")),
        server.call("submit", cites={"F1": [f"{tmp_path}/secret:1"]}),
        server.call("submit", cites={"F1": ["../secret:1"]}),
        server.call("wait", timeout=-1),
        server.call("show", id="--help"),
    ]
    assert all("error" in answer for answer in refused)
    said = server.call("submit", claims={"F1": "Done."}, proofs={"F1": f"touch {ran}"})
    assert said["version"] == "v2" and not ran.exists()
    server.call("submit", claims={"F1": "See."}, cites={"F1": ["link:1"]})
    assert "SECRET" not in server.call("show")["said"] + server.call("resume")["said"]


def test_only_the_users_own_setting_starts_checks(repo, serve):
    server = serve()
    server.call("submit")
    send_back(repo, "--repro", "echo MARK-$((1 + 1)); false")
    server.call("wait")
    repo.write({".git/rereview/config.toml": "check_on_submit = true", "a.py": "x = 2\n"})
    told = server.call("submit", claims={"F1": "Done."})
    assert told["checks"][0]["status"] == "failing"
    assert told["outcome"] == "changes_requested" and "MARK-2" in told["prompt"]


def test_checks_that_outlast_a_call_go_on_and_the_next_wait_brings_them(repo, tmp_path, serve):
    def call(tool, seconds):
        begun = session.begin("codex", threading.Event())
        return tool.run(begun._replace(deadline=time.monotonic() + seconds)).data

    session = Session(Workspace.open(repo.path), None, "worker")
    call(Submit(), 60)
    send_back(repo, "--repro", f"until [ -e {tmp_path}/go ]; do sleep 0.05; done; false")
    repo.write({".git/rereview/config.toml": "check_on_submit = true", "a.py": "x = 2\n"})
    assert call(Submit(claims={"F1": "Done."}), 0)["outcome"] == "timeout"
    assert "still running" in call(Wait(), 0)["prompt"]
    (tmp_path / "go").touch()
    assert "a check sent v2 back" in call(Wait(), 60)["prompt"]
    session.close()


def test_a_cancelled_or_dropped_call_delivers_nothing(repo, serve):
    server = serve()
    server.call("submit")
    asked = server.begin("tools/call", name="wait", arguments={})
    wait_until(lambda: is_waiting(repo))
    server.send(method="notifications/cancelled", params={"requestId": asked})
    wait_until(lambda: not is_waiting(repo))
    server.begin("tools/call", name="wait", arguments={})
    wait_until(lambda: is_waiting(repo))
    server.process.stdout.close()
    send_back(repo)
    wait_until(lambda: not is_waiting(repo))
    server.end()
    assert not review_of(repo).handoffs
    again = serve()
    assert "MARK-1" in again.call("wait")["said"]
    again.begin("tools/call", name="wait", arguments={})
    wait_until(lambda: is_waiting(repo))
    again.end()
    assert len(review_of(repo).handoffs) == 1


def test_it_never_acts_under_gits_name(repo, serve):
    assert serve("--worker", "Reviewer").call("submit")["error"]["code"] == "no-identity"
    assert serve(client="unheard-of").call("submit")["worker"] == "agent"


async def test_the_sdks_own_client_finds_the_workers_tools(repo, isolated_user):
    env = {"HOME": str(isolated_user)}
    server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], cwd=repo.path, env=env)
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["submit", "wait", "reply", "resume", "show"]
        assert "no review" in (await client.call_tool("show", {})).content[0].text


def test_no_other_command_imports_the_sdk():
    probe = (
        "import sys; from rereview.commands.base.parsing import parser_for, COMMANDS;"
        "[*map(parser_for, COMMANDS.values())]; sys.exit('mcp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


@pytest.mark.parametrize("tool", ["resume", "wait"])
def test_a_reviewer_does_not_become_the_worker_by_reading(repo, serve, tool):
    serve().call("submit")
    send_back(repo)
    before = review_of(repo).handoffs
    assert "Call `show`" in serve("--role", "reviewer").call(tool)["error"]["message"]
    assert len(review_of(repo).handoffs) == len(before)
