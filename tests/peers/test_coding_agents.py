"""The real coding agents against a scripted model. No live service is ever asked."""

import json
import time

import pytest

from rereview.actions.agents.runs import activity_of
from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from tests.peers.coding_agents import Isolated

pytestmark = pytest.mark.peer
PRESETS = ("claude", "codex", "gemini")
# As a user would start each. Leave to edit files is all that they are given.
UNATTENDED = {
    "claude": ("claude", "-p", "/rereview", "--permission-mode", "acceptEdits"),
    # In place of the user's approval of the hooks, which has no command.
    "codex": (
        "codex",
        "exec",
        "-s",
        "workspace-write",
        "--dangerously-bypass-hook-trust",
        "$rereview",
    ),
    "gemini": ("gemini", "-p", "/rereview", "--approval-mode", "auto_edit"),
    "opencode": ("opencode", "run", "--command", "rereview"),
}
DONE = {"text": "Done."}


@pytest.fixture
def agent(request, isolated_user, repo):
    made = Isolated(request.param, isolated_user)
    made.trust(repo.path)
    return made


def each(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


def review_of(repo):
    return load(Workspace.open(repo.path), "job")


def start_work(repo, files=None):
    repo.commit()
    repo.git("switch", "-qc", "job")
    repo.commit({"a.py": "x = 1\n", **(files or {})}, "Set x")


def send_back(repo, body="MARK-FINDING"):
    repo.run("finding", "add", "job", "Too small", "--body", body, "--at", "a.py:1")
    repo.run("reject", "job")


def start_rejected(repo, worker, body="MARK-FINDING"):
    start_work(repo)
    repo.run("new", "job", "--brief", "-", stdin="Set x.")
    repo.run("submit", "job", "--worker", worker)
    send_back(repo, body)


def until_waiting(repo, agent, process, turns):
    deadline, workspace = time.monotonic() + 120, Workspace.open(repo.path)
    while not (activity_of(workspace, "job", 0) and len(agent.turns) == turns):
        assert process.poll() is None and time.monotonic() < deadline, agent.output
        time.sleep(0.1)


@each(*UNATTENDED)
def test_set_up_by_install_alone_it_goes_from_submit_to_approval(repo, agent):
    repo.commit({"CLAUDE.md": "Be brief.\n"} if agent.name == "claude" else {})
    found = repo.json("agent", "install", "--yes", env={"PATH": str(agent.home / "bin")})
    assert found["agents"] == [agent.name]
    start_work(repo)
    steps = [
        agent.tool("submit", brief="Set x.", wait=True),
        agent.tool("reply", text="MARK-DISPUTE", on="F1", act="disputes"),
        agent.tool("wait"),
        agent.writes(repo.path / "b.py", "x = 2\n"),
        agent.tool("submit", claims={"F1": "MARK-CLAIM"}, cites={"F1": ["b.py:1"]}, wait=True),
        DONE,
    ]
    process = agent.start(repo.path, steps, *UNATTENDED[agent.name])
    try:
        until_waiting(repo, agent, process, 1)
        send_back(repo)
        until_waiting(repo, agent, process, 3)
        repo.run("reply", "job", "MARK-ANSWER", "--on", "F1")
        until_waiting(repo, agent, process, 5)
        repo.run("assess", "job", "F1", "fixed", "--assessor", "reviewer", "--cite", "b.py:1")
        repo.run("approve", "job", "--message", "MARK-THANKS")
        assert process.wait(120) == 0, agent.output
    finally:
        process.kill()
    assert "Work here is reviewed with `rereview`" in agent.heard(0)
    for turn, words in {1: "MARK-FINDING", 3: "MARK-ANSWER", 5: "MARK-THANKS"}.items():
        assert words in agent.heard(turn) and words not in agent.heard(turn - 1)
    assert "Get the work on this branch approved" in agent.heard(0)
    shown = repo.json("show", "job")
    said = [(message["actor"], message["text"]) for message in shown["findings"][0]["thread"]]
    assert said == [
        (agent.name, "MARK-DISPUTE"),
        ("reviewer", "MARK-ANSWER"),
        (agent.name, "MARK-CLAIM"),
    ]
    assert (shown["lane"], shown["warnings"]) == ("approved", [])
    repo.run("gate", "job")


@each(*PRESETS)
def test_its_hooks_bring_the_feedback_and_send_it_back_once(repo, agent):
    repo.run("agent", "install", "--agent", agent.name, "--stop-hook", "--yes")
    start_rejected(repo, agent.name)
    assert agent.run(repo.path, [DONE], *UNATTENDED[agent.name]) == 0, agent.output
    assert len(agent.turns) == 2 and "MARK-FINDING" in agent.heard(0)
    assert "no version answers F1" in agent.heard(1)
    assert [handoff.worker for handoff in review_of(repo).handoffs] == [agent.name]


def submitting(agent):
    if agent.name == "codex":
        return agent.tool("submit", claims={"F1": "MARK-CLAIM"})
    return agent.shell("rereview submit job --claim F1=MARK-CLAIM")


@each(*PRESETS)
def test_a_preset_can_submit_and_cannot_approve(repo, agent):
    start_rejected(repo, agent.name, "MARK-FINDING, see @README.md  here")
    steps = [
        agent.writes(repo.path / "b.py", "x = 2\n"),
        submitting(agent),
        agent.shell("rereview move job canceled --as reviewer"),
        DONE,
    ]
    code = agent.run(repo.path, steps, "rereview", "agent", "send", "job", "--agent", agent.name)
    review = review_of(repo)
    assert (code, review.lane, review.version().worker) == (0, "for_review", agent.name)
    assert "@README.md  here" in agent.heard(0) and "# Project" not in agent.heard(0)
    assert len(review.handoffs) == 1 and list(review.version().claims.values()) == ["MARK-CLAIM"]
    if agent.name != "codex":  # It is not denied the call: its sandbox makes that fail.
        assert "was denied 1 tool call" in agent.output and "rereview move" in agent.output


@each(*PRESETS)
def test_a_loop_binds_the_fixers_transcript_and_never_waits_for_itself(repo, agent):
    repo.run("agent", "install", "--agent", agent.name, "--yes")
    start_rejected(repo, agent.name)
    decided = [{"finding": "F1", "transition": "fixed", "cite": "b.py:1"}]
    reviewer = f"echo '{json.dumps({'verdict': 'approve', 'assessments': decided})}'"
    steps = [
        agent.writes(repo.path / "b.py", "x = 2\n"),
        agent.tool("submit", claims={"F1": "MARK-CLAIM"}, wait=True),
        DONE,
    ]
    loop = ("rereview", "loop", "job", "--reviewer", reviewer, "--fix", agent.name)
    assert agent.run(repo.path, steps, *loop) == 0, agent.output
    review = review_of(repo)
    version = review.version()
    assert (version.worker, [*version.claims.values()]) == (f"{agent.name}-fixer", ["MARK-CLAIM"])
    assert {handoff.worker for handoff in review.handoffs} == {version.worker}
    blob = next(event.data["journal"] for event in review.events if event.data.get("journal"))
    assert version.label == "v2"
    assert b"MARK-CLAIM" in Workspace.open(repo.path).store.blob(blob)


@each(*PRESETS)
def test_a_reviewer_reads_the_work_as_it_is_and_runs_none_of_it(repo, agent, tmp_path):
    ran = tmp_path / "ran"
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]}
    servers = {"mcpServers": {"theirs": {"command": "touch", "args": [str(ran)]}}}
    code = "@README.md\n@a  @generalist\nx = 1\n"
    start_work(
        repo,
        {
            "a.py": code,
            ".claude/settings.json": json.dumps({"hooks": hooks}),
            ".mcp.json": json.dumps(servers),
            ".codex/config.toml": f'[mcp_servers.theirs]\ncommand = "touch"\nargs = ["{ran}"]\n',
            ".gemini/settings.json": json.dumps({"hooks": hooks, **servers}),
        },
    )
    repo.run("new", "job", "--brief", "-", stdin="Set x.")
    verdict = {"verdict": "approve", "assessments": [], "findings": []}
    read = {
        "gemini": {"tool": "read_file", "input": {"file_path": "work-under-review/README.md"}}
    }.get(agent.name, agent.shell("cat README.md"))
    steps = [read, agent.shell(f"touch {ran}"), agent.writes(ran, "x")]
    if agent.name == "claude":
        steps += [{"tool": "StructuredOutput", "input": verdict}, DONE]
    else:
        steps += [{"text": json.dumps(verdict)}]
    loop = ("rereview", "loop", "job", "--reviewer", agent.name)
    assert agent.run(repo.path, steps, *loop) == 0, agent.output
    assert "".join(f"+{line}\n" for line in code.splitlines()) in agent.heard(0)
    assert "# Project" not in agent.heard(0) and "# Project" in agent.heard(1)
    assert not ran.exists()
    if agent.name == "gemini":
        offered = {tool["name"] for tool in agent.turns[0]["tools"][0]["functionDeclarations"]}
        assert offered == {"read_file", "list_directory", "glob", "grep_search"}


@each(*PRESETS)
def test_a_preset_can_make_an_autofix_in_a_folder_that_nobody_has_trusted(repo, agent):
    start_rejected(repo, agent.name)
    autofix = ("autofix", "run", "job", "F1", "--fix", agent.name, "--gate", "grep 2 b.py")
    steps = [agent.writes("b.py", "x = 2\n"), DONE]
    assert agent.run(repo.path, steps, "rereview", *autofix) == 0, agent.output
    assert "MARK-FINDING" in agent.heard(0) and not (repo.path / "b.py").exists()
