import json
import shutil
from pathlib import Path

import pytest

from rereview.actions.agents.setup import (
    SHARED_SETTINGS,
    apply_changes,
    plan_install,
    plan_uninstall,
)
from rereview.actions.handoff.prompting import hand_off
from rereview.actions.log.ledger import load
from rereview.actions.review.findings import raise_finding
from rereview.actions.review.starting import start_review
from rereview.actions.review.submitting import submit
from rereview.actions.review.verdicts import reject
from rereview.workspace.context import Workspace
from rereview_core.errors import BadInput, Refused
from rereview_core.handoff.prompt import Request
from rereview_core.log.drafts import NewFinding
from tests.support import EXECUTABLE, rereview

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
        ("AGENTS.md", "x\n<!-- rereview:begin -->\nMine.\n", "line 2"),
    ],
    ids=range(6),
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
