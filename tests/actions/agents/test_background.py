import os
import signal

import pytest

from rereview.actions.agents.background import send_to_agent, start_loop, stop_background
from rereview.actions.agents.runs import activities, waiting
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.listing import list_reviews
from rereview.actions.review.verdicts import reject
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.log.drafts import NewFinding
from tests.loop_support import NAME, TOUCH, Bench, is_running, wait_until


@pytest.fixture
def bench(repo, monkeypatch):
    made = Bench(repo, monkeypatch).start().with_finding()
    reject(made.workspace, NAME)
    return made


def shown(bench):
    return activities(bench.workspace, list_reviews(bench.workspace)).get(NAME)


def ended(bench):
    wait_until(lambda: not shown(bench).alive)
    return shown(bench)


def refusal(action, *args):
    with pytest.raises(RereviewError) as raised:
        action(*args)
    return raised.value.code


def test_the_configured_agent_gets_the_handoff_in_the_reviews_worktree(bench):
    assert refusal(send_to_agent, bench.workspace, NAME) == "no-agent"
    line = f"cat > {bench.file('prompt')}; {TOUCH}; rereview submit {NAME} --worker agent"
    (bench.repo.path / ".git/rereview/config.toml").write_text(f"agent = '''{line}'''")
    bench.repo.git("switch", "-q", "main")
    assert refusal(send_to_agent, bench.workspace, NAME) == "not-checked-out"
    bench.repo.git("worktree", "add", bench.folder / "there", "work")
    bench.repo.write({"rereview.py": "raise SystemExit('the work was imported')"})
    send_to_agent(bench.workspace, NAME)
    assert ended(bench)[:4] == ("exited", "agent", "exited 0", "agent exited 0")
    assert not shown(bench).trouble and "MARK-1" in bench.read("prompt")
    assert [handoff.worker for handoff in bench.review.handoffs] == ["agent"]
    assert "# more" in bench.read("there/retry.py") and bench.review.version().label == "v2"


@pytest.mark.parametrize(
    ("line", "said", "handoffs"),
    [
        ("echo 'No key' >&2; exit 7", "agent exited 7 without reading the handoff", 0),
        ("head -c 20 >/dev/null; echo No key", "agent exited 0 without reading the handoff", 0),
        ("cat >/dev/null; echo No key", "agent exited 0 without submitting or replying", 1),
    ],
)
def test_an_agent_that_fails_does_not_look_healthy(bench, line, said, handoffs):
    send_to_agent(bench.workspace, NAME, line)
    activity = ended(bench)
    assert (activity.line, activity.output, activity.trouble) == (said, "No key", True)
    assert len(bench.review.handoffs) == handoffs
    later = Workspace(bench.workspace.repository, bench.workspace.home, clock=lambda: 2**32)
    raise_finding(later, NAME, NewFinding("Something else"))
    assert shown(bench) is None


def test_an_agent_outlives_its_starter_runs_alone_and_can_be_stopped(bench):
    bench.repo.run("agent", "send", NAME, "--agent", bench.hanging(), "--detach")
    child = bench.wait_for_hang()
    assert shown(bench).state == "running"
    assert refusal(send_to_agent, bench.workspace, NAME, "true") == "agent-running"
    assert refusal(start_loop, bench.workspace, NAME, "true") == "agent-running"
    with waiting(bench.workspace, NAME, "agent"):
        assert shown(bench).line == "agent is waiting for the reviewer"
    stop_background(bench.workspace, NAME)
    assert shown(bench).line == "agent was stopped"
    wait_until(lambda: not is_running(child))


def test_a_loop_shows_as_reviewing_and_then_as_needing_a_person(bench):
    start_loop(bench.workspace, NAME, f"echo $PPID > {bench.file('loop')}; {bench.hanging()}")
    bench.wait_for_hang()
    assert shown(bench).state == "reviewing"
    os.kill(int(bench.read("loop")), signal.SIGKILL)
    assert ended(bench).line.startswith("The loop was killed")
    start_loop(bench.workspace, NAME, "echo 'Out of credit'; exit 4")
    activity = ended(bench)
    assert (activity.state, activity.output) == ("needs-you", "Out of credit")
    assert "exited 4" in activity.line
