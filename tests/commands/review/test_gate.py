"""The gate is open only for the approved content, and says what nobody has read."""

import subprocess

import pytest

from rereview.actions.versions.merging import merged_reviews
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import MAX_UNTRACKED_BYTES
from tests.reviewing import V1, V2, started
from tests.support import EXECUTABLE, Repo

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 12345\n"


def approve(cli, files=None):
    said = cli.work(files or {"retry.py": V1}, "--worker", "agent").stderr
    cli("approve", "up")
    return said


def why_shut(cli, *options):
    return " ".join(r["message"] for r in cli.json("gate", "up", *options, code=3)["reasons"])


def with_submodule(outer, inner, name):
    inner.commit({"lib.txt": "a\n"})
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.path, name)
    outer.commit()


@pytest.mark.parametrize("edit", ["edited\n", None])
@pytest.mark.parametrize("flag", ["assume-unchanged", "skip-worktree"])
def test_an_edit_behind_an_index_flag_shuts_it(repo, flag, edit):
    cli = started(repo)
    approve(cli)
    repo.git("update-index", f"--{flag}", "README.md")
    cli("gate", "up")
    repo.write({"README.md": edit})
    assert "README.md is not as it was in v1" in why_shut(cli) and flag in why_shut(cli)


def test_a_local_override_is_named_and_stays_out_of_the_version(repo):
    cli = started(repo)
    repo.git("update-index", "--skip-worktree", "README.md")
    assert "Not reviewed: README.md" in approve(cli, {"README.md": "secret\n", "retry.py": V1})
    assert "secret" not in cli("diff", "up").stdout
    assert "Not reviewed: README.md" in cli("gate", "up").stdout
    repo.write({"README.md": "other!\n"})
    assert "README.md" in why_shut(cli)


def test_files_outside_a_sparse_checkout_are_no_change(repo):
    repo.commit({"far/away.txt": "x\n"})
    cli = started(repo)
    repo.git("sparse-checkout", "set", "near")
    assert approve(cli) == ""
    assert cli.json("gate", "up")["not_reviewed"] == []


@pytest.mark.parametrize("path", ["lib/lib.txt", "lib/new.txt", "lib/deep/lib.txt"])
def test_every_edit_inside_a_submodule_shuts_it(repo, tmp_path, path):
    with_submodule(lib := Repo.init(tmp_path / "lib"), Repo.init(tmp_path / "deep"), "deep")
    with_submodule(repo, lib, "lib")
    repo.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
    repo.git("config", "submodule.lib.ignore", "all")
    cli = started(repo)
    assert approve(cli) == ""
    repo.write({path: "one\n"})
    assert "It is a submodule" in why_shut(cli)
    assert "Not reviewed: lib is a submodule" in approve(cli)
    assert "lib (a submodule" in cli("receipt", "verify", "up").stdout
    cli("gate", "up")
    repo.write({path: "two\n"})
    assert "It is a submodule" in why_shut(cli)


def test_a_left_out_file_or_repository_must_stay_as_it_was(repo):
    cli = started(repo)
    (nested := Repo.init(repo.path / "nested")).commit({"a.txt": "a\n"})
    repo.git("worktree", "add", "-q", "--detach", "beside")
    approve(cli, {"retry.py": V1, "big.bin": b"a" * (MAX_UNTRACKED_BYTES + 1)})
    repo.write({"beside/README.md": "other work\n"})
    assert len(cli.json("gate", "up")["not_reviewed"]) == 3
    nested.commit({"a.txt": "b\n"})
    assert "nested/" in why_shut(cli) and "big.bin" not in why_shut(cli)
    repo.write({"big.bin": b"b" * (MAX_UNTRACKED_BYTES + 1)})
    assert "big.bin" in why_shut(cli)


@pytest.mark.parametrize("tracked", [False, True])
def test_no_command_in_a_nested_repositorys_config_is_run(repo, tmp_path, tracked):
    cli = started(repo)
    inner = Repo.init(repo.path / "inner")
    inner.commit({"a.txt": "a\n", ".gitattributes": "* filter=x\n"})
    if tracked:
        repo.commit()
    for setting in ("filter.x.clean", "core.fsmonitor"):
        inner.git("config", setting, f"touch {tmp_path}/ran; cat")
    assert "uncommitted" not in approve(cli)
    cli("gate", "up")
    inner.write({"a.txt": "b\n"})
    assert "inner" in why_shut(cli)
    assert not (tmp_path / "ran").exists()


def test_an_lfs_pointer_is_not_reviewed(repo):
    cli = started(repo)
    said = approve(cli, {"model.bin": POINTER, "notes.md": f"A pointer:\n{POINTER}"})
    assert said == "Not reviewed: model.bin is a Git LFS pointer.\n"
    assert said in cli("gate", "up").stdout
    assert cli("diff", "up").stderr == "Not reviewed: model.bin (Git LFS pointer).\n"
    assert "model.bin (Git LFS pointer)" in cli("receipt", "verify", "up").stdout
    assert "Not reviewed: 1 file." in cli("receipt", "comment", "up").stdout
    assert "not reviewed: model.bin is a Git LFS pointer" in cli("show", "up").stdout
    assert cli.show()["not_reviewed"] == [{"path": "model.bin", "reason": "a Git LFS pointer"}]


def test_files_that_the_work_newly_ignores_are_pointed_out(repo):
    repo.commit({".gitignore": "*.log\nold/\n*.cfg\n!kept.cfg\n"})
    cli = started(repo)
    quiet = {"a.log": "x", "old/a": "x", ".cache/.gitignore": "*\n", ".cache/a": "x"}
    hidden = {"src/:hack.py": "x", "out/a": "x", "kept.cfg": "x"}
    rules = {".gitignore": "*.log\nold/\n*.cfg\nout/\n", "src/.gitignore": "*hack.py\n"}
    assert "newly ignored by `*hack.py` in src/.gitignore" in approve(cli, quiet | hidden | rules)
    repo.write({"src/later_hack.py": "x"})
    assert not cli.json("submit", "up")["new"]
    unread = {entry["path"] for entry in cli.json("gate", "up")["not_reviewed"]}
    assert unread == {"src/:hack.py", "src/later_hack.py", "out/", "kept.cfg"}


def test_a_folder_that_ignores_itself_is_pointed_out_unless_a_tool_made_it(repo):
    cli = started(repo)
    approve(cli)
    repo.write({"env/.gitignore": "*\n", "env/pyvenv.cfg": "", "plugins/.gitignore": "*\n"})
    repo.write({"plugins/hack.py": "x"})
    said = cli("gate", "up").stdout
    assert "plugins/hack.py is newly ignored" in said and "env/" not in said


@pytest.mark.parametrize("linked", [False, True])
def test_in_a_commit_hook_it_judges_what_is_being_committed(repo, tmp_path, linked):
    hook = repo.path / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\nexec {EXECUTABLE} gate\n")
    hook.chmod(0o755)
    if linked:
        repo.git("worktree", "add", "-q", "--detach", tmp_path / "linked")
        repo = Repo(tmp_path / "linked")
    approve(started(repo), {"README.md": "New\n", "retry.py": V1})

    def commit(*options):
        command = ["git", "commit", "-qm", "Work", *options]
        return subprocess.run(command, cwd=repo.path, capture_output=True, text=True)

    assert "being committed differs from the approved v1, in retry.py" in commit("-a").stderr
    repo.git("add", "-A")
    assert commit("README.md").returncode
    repo.write({"retry.py": V2})
    assert commit().returncode == 0


@pytest.mark.parametrize("how", ["merge", "rebase", "squash"])
def test_once_merged_it_says_so_and_advises_no_submit(repo, how):
    cli = started(repo)
    repo.commit({"retry.py": V1})
    repo.commit({"docs.md": "Retries\n"})
    approve(cli)
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "x\n"})
    assert merged_reviews(Workspace.open(repo.path), ["up"]) == {}
    assert "rereview submit" in why_shut(cli)
    ways = {"merge": "merge --no-edit work", "rebase": "cherry-pick ..work"}
    repo.git(*ways.get(how, "merge --squash work").split())
    repo.commit()
    repo.commit({"retry.py": V2})
    repo.git("branch", "-qD", "work")
    assert "already merged into main" in why_shut(cli) and "submit" not in why_shut(cli)
    assert merged_reviews(Workspace.open(repo.path), ["up"]) == {"up": "main"}
    assert "already merged into main" in cli("submit", "up").stderr


def test_a_change_that_was_merged_in_part_or_altered_is_not_called_merged(repo):
    cli = started(repo)
    approve(cli, {"retry.py": V1, "docs.md": "Retries\n"})
    repo.commit()
    repo.git("switch", "-q", "main")
    for files in ({"docs.md": "Retries\n"}, {"retry.py": V2}):
        repo.commit(files)
        assert cli.json("gate", "up", code=3)["merged_into"] is None


def test_an_open_gate_shows_weak_evidence(repo):
    cli = started(repo)
    cli.work({"retry.py": V1}, "--worker", "agent")
    cli.find("No cap", "--at", "retry.py:5")
    cli("reject", "up")
    cli.work({"retry.py": V2}, "--worker", "agent")
    cli.assess("F1", "fixed", "--run", "true")
    cli("approve", "up")
    assert "Weak evidence for F1" in cli("gate", "up").stdout
    assert [weak["finding"] for weak in cli.json("gate", "up")["weak"]] == ["F1"]


def test_a_regression_found_after_the_approval_shuts_it(repo, tmp_path):
    cli, broken = started(repo), tmp_path / "broken"
    cli.work({"retry.py": V1}, "--worker", "agent")
    cli.find("No cap", "--at", "retry.py:5")
    cli("reject", "up")
    cli.work({"retry.py": V2}, "--worker", "agent")
    cli.assess("F1", "fixed", "--run", f"grep -q min retry.py && test ! -e {broken}")
    cli("approve", "up")
    broken.touch()
    cli("check", "up", code=3)
    assert "F1 regressed" in why_shut(cli)
    cli.assess("F1", "holds", "--cite", "retry.py:5", "--despite", "A flaky test")
    cli("approve", "up", "--despite", "A flaky test")
    assert "A flaky test" in cli("gate", "up").stdout
    assert cli.json("gate", "up")["despite"] == "A flaky test"


def test_with_no_id_a_commits_files_find_their_review(repo):
    cli = started(repo)
    approve(cli)
    repo.commit()
    repo.git("switch", "-q", "--detach")
    assert cli("gate", "--head", "HEAD").stdout.startswith("Open for up: ")
    assert cli.refusal("gate", "--head", "main") == "no-review"


def test_a_path_that_could_mean_two_files_names_the_other(repo):
    cli = started(repo)
    cli.work({"web/README.md": "x\n"})
    said = Repo(repo.path / "web").run("finding", "add", "up", "Wrong", "--at", "README.md:1")
    assert "at README.md:1" in said.stdout
    assert "For web/README.md, write ./README.md:1" in said.stderr
