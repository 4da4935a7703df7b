import json
import shutil
import tomllib
from pathlib import Path

import pytest

from rereview.actions.agents.runs import waiting
from rereview.actions.agents.setup import (
    OWN_SETTINGS,
    SHARED_SETTINGS,
    agents_in_use,
    apply_changes,
    plan_install,
    plan_uninstall,
)
from rereview.actions.conversation.replying import reply
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.log.ledger import load
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import NewVersion, submit
from rereview.actions.review.verdicts import reject
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Refused
from rereview_core.handoff.prompt import Request
from rereview_core.log.drafts import NewFinding
from tests.support import EXECUTABLE, Repo, rereview

THEIRS = {
    "model": "é",
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}], "Stop": []},
}


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on PATH, so that no agent of this machine is found."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for program in (shutil.which("git"), EXECUTABLE):
        (folder / Path(program).name).symlink_to(program)
    monkeypatch.setenv("PATH", str(folder))
    return folder


def install(workspace, worker=None):
    apply_changes(workspace, plan_install(workspace, SHARED_SETTINGS, worker))


def uninstall(workspace):
    apply_changes(workspace, plan_uninstall(workspace))


def hook(folder, *args, **asked):
    sent = {"cwd": str(folder), "hook_event_name": "SessionStart", "source": "compact", **asked}
    return rereview("agent", "hook", *args, cwd=folder.parent, stdin=json.dumps(sent))


def test_install_shows_the_change_first_is_idempotent_and_can_be_undone(repo):
    shown = repo.run("agent", "install", "--hook", code=1)
    assert "+## Reviews" in shown.stdout and "--yes" in shown.stderr
    assert repo.git("status", "--porcelain") == ""
    assert "rereview agent hook" in repo.run("agent", "install", "--hook", "--yes").stdout
    assert "installed already" in repo.run("agent", "install", "--hook").stdout
    repo.run("agent", "uninstall", "--yes")
    assert sorted(path.name for path in repo.path.iterdir()) == [".git", "README.md"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_files_keep_their_form_and_get_their_bytes_back(repo, codec, ending):
    texts = {"AGENTS.md": f"# Notes{ending}No last newline", SHARED_SETTINGS: json.dumps(THEIRS)}
    files = {
        path: (text + ending * (path != "AGENTS.md")).encode(codec) for path, text in texts.items()
    }
    repo.write(files)
    workspace = Workspace.open(repo.path)
    install(workspace)
    install(workspace, "it's me")
    notes = (repo.path / "AGENTS.md").read_bytes()
    assert notes.startswith(files["AGENTS.md"]) and f"## Reviews{ending}" in notes.decode(codec)
    settings = json.loads((repo.path / SHARED_SETTINGS).read_bytes().decode(codec))
    theirs, ours = settings["hooks"]["SessionStart"]
    assert theirs == THEIRS["hooks"]["SessionStart"][0] and settings["model"] == "é"
    assert ours["hooks"][0]["command"].startswith("rereview agent hook --worker='it'")
    assert plan_install(workspace, SHARED_SETTINGS) == []
    uninstall(workspace)
    assert {path: (repo.path / path).read_bytes() for path in files} == files


def test_uninstall_keeps_what_was_added_since_and_a_link_stays_a_link(repo):
    repo.write({"CLAUDE.md": "Before.\n"})
    (repo.path / "AGENTS.md").symlink_to("CLAUDE.md")
    workspace = Workspace.open(repo.path)
    install(workspace)
    settings = json.loads((repo.path / SHARED_SETTINGS).read_text())
    text = (repo.path / "CLAUDE.md").read_text()
    repo.write({"CLAUDE.md": text + "After.\n", SHARED_SETTINGS: json.dumps({**settings, "a": 1})})
    uninstall(workspace)
    assert (repo.path / "AGENTS.md").is_symlink()
    assert (repo.path / "CLAUDE.md").read_text() == "Before.\nAfter.\n"
    assert json.loads((repo.path / SHARED_SETTINGS).read_text()) == {"a": 1}


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (SHARED_SETTINGS, '{\n"a": 1,\n}', "is not JSON"),
        (SHARED_SETTINGS, '{"a": 1, "a": 2}', "one key twice"),
        (SHARED_SETTINGS, '{"hooks": []}', "must be an object"),
        (SHARED_SETTINGS, '{"hooks": {"SessionStart": {}}}', "must have a list"),
        (SHARED_SETTINGS, "[" * 100_000, "nested too deeply"),
        (".mcp.json", '{"mcpServers": []}', "must be an object"),
        (".codex/config.toml", "model = ", "is not TOML"),
        (".codex/config.toml", "mcp_servers = {}", "as one value"),
        ("AGENTS.md", "x\n<!-- rereview:begin -->\nMine.\n", "line 2"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_kept_whole_is_refused(repo, path, text, cause):
    repo.commit({path: text})
    with pytest.raises(BadInput, match=cause):
        install(Workspace.open(repo.path))
    assert repo.git("status", "--porcelain") == ""


def test_an_edit_made_while_the_question_stood_is_not_overwritten(repo):
    workspace = Workspace.open(repo.path)
    changes = plan_install(workspace)
    repo.write({"AGENTS.md": "Mine.\n"})
    with pytest.raises(Refused):
        apply_changes(workspace, changes)


def test_the_hook_is_quiet_and_writes_nothing_where_there_is_no_review(repo, isolated_user):
    for folder in (repo.path, isolated_user):
        result = hook(folder)
        assert (result.stdout, result.stderr) == ("", "")
    assert not (repo.path / ".git/rereview").exists() and not (isolated_user / ".local").exists()
    workspace = Workspace.open(repo.path)
    start_review(workspace, "job", "Add b.")
    assert hook(repo.path, hook_event_name="Stop").stdout == ""
    repo.git("switch", "-qc", "unrelated")
    assert hook(repo.path).stdout == ""
    assert not load(workspace, "job").handoffs


def test_the_hook_resumes_the_last_worker_within_the_limit(repo, isolated_user):
    workspace = Workspace.open(repo.path, "reviewer")
    start_review(workspace, "job", "Add b.")
    hand_off(workspace, "job", Request("agent"))
    repo.write({"b.py": "b\n"})
    submit(workspace, "job")
    for number in range(40):
        raise_finding(workspace, "job", NewFinding(f"Finding {number}", "🔥 hot " * 100))
    reject(workspace, "job")
    (isolated_user / ".gitconfig").unlink()
    reply = json.loads(hook(repo.path).stdout)
    context = reply["hookSpecificOutput"]["additionalContext"]
    assert 8_000 < len(context.encode("utf-16-le")) // 2 <= 10_000
    assert "(truncated)" in context.split("\n")[0] and "(truncated)" in reply["systemMessage"]
    handoff = load(workspace, "job").handoffs[-1]
    assert handoff.worker == "agent" and workspace.store.blob(handoff.prompt).decode() == context


def test_a_hook_that_cannot_read_the_review_tells_the_agent(repo):
    repo.write({".git/rereview/store.sqlite": "not a database" * 100})
    context = json.loads(hook(repo.path).stdout)["hookSpecificOutput"]["additionalContext"]
    assert context.startswith("⚠") and "rereview doctor" in context


def files_of(repo):
    found = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {str(p.relative_to(repo.path)): p.is_file() and p.read_bytes() for p in found}


@pytest.mark.parametrize(
    ("files", "installed", "agents", "instructed"),
    [
        ({}, [], [], ["AGENTS.md"]),
        ({}, ["codex", "gemini"], ["codex", "gemini"], ["AGENTS.md", "GEMINI.md"]),
        ({"CLAUDE.md": "Be brief.\n"}, ["codex"], ["claude"], ["CLAUDE.md"]),
        ({".claude/CLAUDE.md": ""}, [], ["claude"], [".claude/CLAUDE.md"]),
        ({".claude/settings.json": ""}, [], ["claude"], ["AGENTS.md"]),
        (
            {"CLAUDE.md": "See @AGENTS.md\n", "AGENTS.md": "Be brief.\n"},
            ["codex", "gemini"],
            ["claude", "codex"],
            ["AGENTS.md"],
        ),
        ({"AGENTS.override.md": "Mine.\n"}, [], ["codex"], ["AGENTS.override.md"]),
        (
            {".gemini/settings.json": '{"context": {"fileName": "NOTES.md"}} // Mine.'},
            [],
            ["gemini"],
            ["NOTES.md"],
        ),
        ({"opencode.jsonc": '{"mcp": {},}'}, [], ["opencode"], ["AGENTS.md"]),
    ],
)
def test_each_agent_in_use_is_told_in_the_file_that_it_reads(
    repo, programs, files, installed, agents, instructed
):
    for name in installed:
        (programs / name).symlink_to(programs / "git")
    repo.commit(files)
    before, workspace = files_of(repo), Workspace.open(repo.path)
    assert [agent.name for agent in agents_in_use(workspace)] == agents
    apply_changes(workspace, plan_install(workspace, stop_hook=True))
    told = [path for path, data in files_of(repo).items() if data and b"## Reviews" in data]
    assert sorted(told) == instructed
    assert plan_install(workspace) == []
    uninstall(workspace)
    assert files_of(repo) == before


def test_a_teammate_can_undo_an_install_and_the_users_own_entries_stay(repo, tmp_path):
    own = {"command": "uv", "args": ["run", "rereview", "mcp"]}
    repo.commit(
        {
            ".mcp.json": json.dumps({"mcpServers": {"rereview": own}}),
            SHARED_SETTINGS: '{\n\t"permissions": {\n\t\t"allow": [\n\t\t\t"Edit"\n\t\t]\n\t}\n}\n',
            ".claude/skills/rereview/SKILL.md": "My own rereview skill.\n",
            ".codex/config.toml": '# Mine.\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n',
            ".gemini/settings.json": '{\n  "ui": {} // Mine.\n}\n',
        }
    )
    before = files_of(repo)
    said = repo.json("agent", "install", "--yes", "--stop-hook", "--worker", 'é "x"')
    assert said["agents"] == ["claude", "codex", "gemini"]
    assert not {".mcp.json", ".claude/skills/rereview/SKILL.md"} & {
        change["path"] for change in said["changes"]
    }
    servers = tomllib.loads((repo.path / ".codex/config.toml").read_text())["mcp_servers"]
    assert list(servers) == ["docs", "rereview"]
    assert servers["rereview"]["args"] == ["mcp", '--worker=é "x"']
    assert plan_install(Workspace.open(repo.path)) == []
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    clone.run("agent", "uninstall", "--yes")
    assert files_of(clone) == before


def test_a_released_install_is_upgraded_where_it_is(repo):
    start = [{"hooks": [{"type": "command", "command": "rereview agent hook --worker=bot"}]}]
    repo.write(
        {
            "AGENTS.md": "<!-- rereview:begin -->\nOld advice.\n<!-- rereview:end -->\nMine.\n",
            OWN_SETTINGS: json.dumps({"hooks": {"SessionStart": start}}),
        }
    )
    said = repo.run("agent", "install", "--yes").stdout
    assert "trust the folder" in said and "lets no agent start checks" in said
    notes = (repo.path / "AGENTS.md").read_text()
    assert "Old advice" not in notes and "--wait" in notes and notes.endswith("-->\nMine.\n")
    assert json.loads((repo.path / OWN_SETTINGS).read_text())["hooks"] == {"SessionStart": start}
    assert "--worker=bot" in (repo.path / ".mcp.json").read_text()
    assert not (repo.path / SHARED_SETTINGS).exists()
    repo.write({".git/rereview/config.toml": "check_on_submit = true"})
    assert "lets an agent start checks" in repo.run("agent", "install").stdout


@pytest.mark.parametrize("event", ["Stop", "AfterAgent"])
def test_the_stop_hook_sends_the_worker_back_once(repo, event):
    def stop(worker="agent", **asked):
        said = hook(repo.path, f"--worker={worker}", hook_event_name=event, **asked).stdout
        return json.loads(said) if said else None

    workspace = Workspace.open(repo.path, "reviewer")
    start_review(workspace, "job", "Add b.")
    repo.write({"b.py": "b\n"})
    submit(workspace, "job", NewVersion(worker="agent"))
    raise_finding(workspace, "job", NewFinding("No test"))
    assert stop() is None
    reject(workspace, "job")
    assert "have not read" in stop()["reason"] and not load(workspace, "job").handoffs
    hand_off(workspace, "job", Request("agent"))
    assert stop()["decision"] == "block" and "answers F1" in stop()["reason"]
    assert stop(stop_hook_active=True) is None and stop("another") is None
    reply(workspace.acting_as("agent"), "job", "There is one.", "F1", "disputes")
    assert stop() is None


def test_a_second_agent_that_starts_does_not_take_work_that_is_with_the_reviewer(repo):
    workspace = Workspace.open(repo.path, "reviewer")
    start_review(workspace, "job", "Add b.")
    repo.write({"b.py": "b\n"})
    submit(workspace, "job", NewVersion(worker="claude"))
    assert "claude is its worker" in hook(repo.path, "--worker=codex").stdout
    assert not load(workspace, "job").handoffs
    raise_finding(workspace, "job", NewFinding("No test"))
    reject(workspace, "job")
    with waiting(workspace, "job", "claude"):
        assert "No test" not in hook(repo.path, "--worker=codex").stdout
    assert "No test" in hook(repo.path, "--worker=codex").stdout


def test_the_stop_hook_asks_for_an_answer_to_a_question_that_was_read(repo):
    workspace = Workspace.open(repo.path, "reviewer")
    start_review(workspace, "job", "Add b.")
    submit(workspace, "job", NewVersion(worker="agent"))
    reply(workspace, "job", "Why not c?", None, "asks")
    hand_off(workspace, "job", Request("agent"))
    assert "not answered" in hook(repo.path, "--worker=agent", hook_event_name="Stop").stdout
    reply(workspace.acting_as("agent"), "job", "It was not asked for.", None, "says")
    assert not hook(repo.path, "--worker=agent", hook_event_name="Stop").stdout


def test_uninstall_leaves_the_leave_to_call_a_server_of_the_users_own(repo):
    own = {
        ".mcp.json": '{"mcpServers": {"rereview": {"command": "my-wrapper"}}}\n',
        ".claude/settings.json": '{"permissions": {"allow": ["mcp__rereview"]}, '
        '"enabledMcpjsonServers": ["rereview"]}\n',
    }
    repo.commit(own)
    repo.run("agent", "install", "--yes", "--agent", "claude")
    repo.run("agent", "uninstall", "--yes")
    assert repo.git("status", "--porcelain") == ""


def test_the_hooks_serve_an_agent_that_submitted_with_no_name(repo):
    workspace = Workspace.open(repo.path, "reviewer")
    start_review(workspace, "job", "Add b.")
    hand_off(workspace, "job", Request("worker"))
    submit(workspace, "job")
    assert "Add b." in hook(repo.path, "--worker=claude").stdout
    assert load(workspace, "job").handoffs[-1].worker == "worker"
    raise_finding(workspace, "job", NewFinding("No test"))
    reject(workspace, "job")
    assert "have not read" in hook(repo.path, "--worker=claude", hook_event_name="Stop").stdout
