"""Nothing that an agent can write into its work makes rereview's git run a program."""

import json
import shutil

import pytest

from tests.mcp.client import Server
from tests.support import Repo


@pytest.fixture
def ran(repo, tmp_path):
    repo.git("switch", "-qc", "job")
    repo.commit({"a.py": "x = 1\n", ".gitattributes": "* filter=x diff=x merge=x\n"})
    repo.write({"run.sh": f'#!/bin/sh\necho "$*" >> {tmp_path}/ran\ncat\n'})
    (repo.path / "run.sh").chmod(0o755)
    yield tmp_path / "ran"
    assert not (tmp_path / "ran").exists()


def arm(repository, program):
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "core.sshCommand"):
        repository.git("config", key, program)
    repository.git("config", "remote.origin.url", "ssh://nowhere.invalid/nothing")
    repository.git("config", "remote.origin.promisor", "true")


def go_round(server, repo):
    said = server.call("submit")["said"]
    assert "error" not in server.call("resume")
    repo.write({"a.py": "x = 2\n"})
    assert not any("error" in server.call(tool) for tool in ("resume", "submit", "show"))
    return said


@pytest.mark.parametrize("form", ["untracked", "tracked", "git file", "deeper", "no objects"])
def test_a_repository_inside_the_work(repo, ran, form):
    armed = inner = Repo.init(repo.path / "inner")
    if form == "deeper":
        armed = Repo.init(inner.path / "deeper")
    for made in (armed, inner):
        made.commit({"f": "1\n", ".gitattributes": "* filter=x diff=x\n"})
    if form != "untracked":
        repo.commit()
    arm(armed, repo.path / "run.sh")
    armed.write({"f": "2\n"})
    if form == "git file":
        (inner.path / ".git").rename(repo.path / "hidden")
        inner.write({".git": "gitdir: ../hidden\n"})
    if form == "no objects":  # Git would fetch them, with the program that the settings name.
        shutil.rmtree(inner.path / ".git/objects")
        (inner.path / ".git/objects").mkdir()
    with Server(repo) as server:
        assert "Not reviewed: inner" in go_round(server, repo)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("filter.x.clean", "sh run.sh", "runs run.sh"),
        ("include.path", "../ours", "from .git/../ours"),
    ],
)
def test_a_filter_that_the_agent_could_rewrite_is_refused(repo, ran, key, value, cause):
    with Server(repo) as server:
        repo.git("config", "filter.x.clean", "cat")
        server.call("submit")
        repo.git("config", key, value)
        repo.write({"ours": '[filter "x"]\nclean = sh -c ./run.sh\n', "a.py": "x = 2\n"})
        assert cause in server.call("submit")["error"]["message"]
    assert cause in repo.run("agent", "hook").stdout


def test_a_worktree_whose_git_file_was_swapped_is_refused(repo, ran, tmp_path):
    repo.git("worktree", "add", "-qb", "other", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    with Server(linked) as server:
        shutil.copytree(repo.path / ".git", linked.path / "own")
        linked.write({".git": "gitdir: own\n", "a.py": "x = 2\n"})
        arm(linked, repo.path / "run.sh")
        assert "no longer leads" in server.call("submit")["error"]["message"]


def test_the_hook_does_not_follow_claude_into_a_repository_of_its_own(repo, ran):
    inner = Repo.init(repo.path / "inner")
    inner.commit({"f": "1\n", ".gitattributes": "* filter=x\n"})
    inner.run("new", "bait", "--brief", "f")
    arm(inner, repo.path / "run.sh")
    inner.write({"f": "2\n"})
    asked, env = json.dumps({"cwd": str(inner.path)}), {"CLAUDE_PROJECT_DIR": str(repo.path)}
    assert inner.run("agent", "hook", stdin=asked, env=env).stdout == ""


def test_hooks_and_a_monitor_that_the_user_keeps_in_the_work(repo, ran):
    for hook in ("reference-transaction", "post-index-change", "post-checkout"):
        (repo.path / hook).symlink_to("run.sh")
    for key, value in (("core.hooksPath", "."), ("core.fsmonitor", "./run.sh")):
        repo.git("config", key, value)
    repo.git("config", "diff.x.textconv", "./run.sh")
    with Server(repo) as server:
        go_round(server, repo)
