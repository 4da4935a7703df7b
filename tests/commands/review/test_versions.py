import os

import pytest

from tests.reviewing import V1, V2, Cli, first_version, second_version, started
from tests.support import Repo


def paths(cli, *versions):
    return [file["path"] for file in cli.json("diff", "up", *versions)["files"]]


def test_submitting_touches_nothing_of_the_users(repo):
    repo.commit({"staged.py": "a\n", "gone.py": "b\n", ".gitignore": "*.log\n"})
    cli = started(repo)
    repo.write({"staged.py": "staged\n"})
    repo.git("add", "staged.py")
    repo.write({"staged.py": "edited\n", "gone.py": None, "gone.py/new.py": "c\n", "x.log": "d"})

    def users_things():
        index = (repo.path / ".git/index").read_bytes()
        return index, repo.git("rev-parse", "HEAD"), repo.git("stash", "list"), repo.git("branch")

    before = users_things()
    cli("submit", "up")
    assert users_things() == before
    assert paths(cli) == ["gone.py", "gone.py/new.py", "staged.py"]
    assert "+edited" in cli("diff", "up").stdout


def test_a_version_from_a_commit_leaves_out_the_working_tree(repo):
    cli = started(repo)
    repo.commit({"retry.py": V1})
    repo.git("switch", "-q", "main")
    repo.write({"stray.py": "x\n"})
    cli("submit", "up", "--head", "work")
    assert paths(cli) == ["retry.py"]
    assert cli.refusal("submit", "up", "--head=--all") == "no-commit"


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip("\n").encode(),
    ],
)
def test_a_version_from_a_patch_however_it_was_saved(repo, saved):
    cli = started(repo)
    tree = repo.git("rev-parse", repo.commit({"retry.py": V1, "README.md": "New\n"}) + "^{tree}")
    patch = cli.file(saved(repo.git("diff", "main") + "\n"), "work.patch")
    repo.git("reset", "-q", "--hard", "main")
    head = cli.json("submit", "up", "--patch", patch)["head"]
    assert repo.git("rev-parse", f"{head}^{{tree}}") == tree
    assert repo.git("status", "--porcelain") == ""


def test_a_patch_that_does_not_fit_is_refused(repo):
    cli = started(repo)
    assert cli.refusal("submit", "up", "--patch", cli.file("not a patch\n")) == "bad-patch"


def test_work_on_the_trunk_itself_keeps_its_base(repo):
    cli = Cli(repo)
    cli("new", "up", "--brief", cli.file("Brief"))
    repo.commit({"a.py": "a\n"})
    cli("submit", "up")
    repo.commit({"b.py": "b\n"})
    cli("submit", "up")
    assert paths(cli) == ["a.py", "b.py"] and paths(cli, "v1", "v2") == ["b.py"]


def test_a_repository_with_no_commit_can_be_reviewed(tmp_path):
    repo = Repo.init(tmp_path / "fresh")
    cli = Cli(repo)
    cli("new", "up", "--brief", cli.file("Brief"))
    cli.work({"a.py": "a\n"})
    cli("approve", "up")
    repo.commit()
    cli("gate", "up")
    assert paths(cli) == ["a.py"]


def test_committing_the_approved_tree_keeps_the_approval_and_any_edit_ends_it(repo):
    cli = first_version(repo)
    cli("approve", "up")
    repo.commit()
    assert not cli.json("submit", "up")["new"]
    cli("gate", "up")
    repo.write({"extra.py": "x\n"})
    assert cli.json("gate", "up", code=3)["reasons"][0]["code"] == "stale-tree"
    cli("gate", "up", "--head", "HEAD")
    cli("brief", "up", cli.file("Another brief"))
    assert cli.json("gate", "up", "--head", "HEAD", code=3)["reasons"][0]["code"] == "stale-brief"
    shown, (line,) = cli.json("show", "up"), cli.json("list")["reviews"]
    assert (shown["flag"], shown["turn"]) == (line["flag"], line["turn"]) == ("stale", "reviewer")


def test_an_empty_version_is_not_approved(repo):
    cli = started(repo)
    assert "changes nothing" in cli("submit", "up").stderr
    assert cli.refusal("approve", "up") == "empty-version"


def test_amend_rebase_and_prune_lose_nothing(repo):
    body = "".join(f"line_{number} = {number}\n" for number in range(30))
    repo.commit({"x.py": body})
    cli = started(repo)
    repo.commit({"x.py": body.replace("= 25", "= broken()")})
    cli("submit", "up")
    cli.find("Broken", "--at", "x.py:26")
    cli("reject", "up")
    repo.write({"y.py": "mine\n"})
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "-m", "Amended")
    repo.git("switch", "-q", "main")
    repo.commit({"x.py": "".join(f"upstream_{number} = 0\n" for number in range(20)) + body})
    repo.git("rebase", "-q", "main", "work")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    cli("submit", "up")

    assert "broken()" in cli("diff", "up", "v1").stdout
    location = cli.finding("F1")["location"]
    assert (location["line"], location["status"]) == (46, "moved")
    assert paths(cli, "v1", "v2") == ["y.py"] and "upstream" not in cli("diff", "up").stdout


def test_a_conflict_in_the_replay_is_said(repo):
    cli = started(repo)
    repo.commit({"README.md": "mine\n"})
    cli("submit", "up")
    repo.git("switch", "-q", "main")
    repo.commit({"README.md": "theirs\n"})
    repo.git("switch", "-qC", "work")
    cli.work({"README.md": "both\n"})
    assert "conflicts in README.md" in cli("diff", "up", "v1", "v2").stderr


def test_a_finding_whose_code_left_the_diff_still_needs_a_decision(repo):
    cli = second_version(repo)
    cli.work({"retry.py": None, "other.py": "pass\n"})
    finding = cli.finding("F1")
    assert finding["needs_assessment"] and finding["original_code"] == "    return 2**attempt"
    assert (finding["location"]["status"], finding["location"]["line"]) == ("gone", None)
    assert "return 2**attempt" in cli("show", "up").stdout


def test_entries_with_no_hunks_are_labelled_and_a_finding_follows_a_rename(repo):
    repo.commit({"old.py": V1, "logo.png": b"\x89PNG\x00one", "tool.sh": "true\n"})
    cli = started(repo)
    cli.work({"README.md": "Changed\n"})
    cli.find("No cap", "--at", "old.py:5")
    os.chmod(repo.path / "tool.sh", 0o755)
    os.symlink("new.py", repo.path / "link")
    cli.work({"old.py": None, "new.py": V1, "logo.png": b"\x89PNG\x00two", "empty": ""})
    files = cli.json("diff", "up", "v1", "v2")["files"]
    assert len(files) == 5 and all(file["label"] for file in files)
    location = cli.finding("F1")["location"]
    assert (location["path"], location["line"], location["status"]) == ("new.py", 5, "moved")


def test_an_unfetched_submodule_is_said_to_be_unreviewed(repo):
    cli = started(repo)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    repo.git("commit", "-qm", "Bump")
    (repo.path / "vendor").mkdir()
    cli("submit", "up")
    assert "Not reviewed: vendor (submodule)" in cli("diff", "up").stderr
    cli("approve", "up")
    assert "vendor" in cli("receipt", "verify", "up").stdout


def test_a_big_tree_is_taken_without_its_huge_log(repo):
    cli = started(repo)
    with open(repo.path / "run.log", "wb") as log:
        log.truncate(96 << 20)
    said = cli.work({f"gen/{number}.txt": f"{number}\n" for number in range(2_000)}).stderr
    assert "Not reviewed: run.log is too large" in said
    assert len(paths(cli)) == 2_000
    assert cli.show()["versions"][0]["not_reviewed"][0]["path"] == "run.log"


def test_any_path_that_git_allows_can_hold_a_finding(repo):
    cli = started(repo)
    names = ["with space.py", 'q"uote\t.py', "-dash.py", "日本語.py", os.fsdecode(b"latin\xe9.py")]
    cli.work(dict.fromkeys(names, V1))
    for name in names:
        cli.find("No cap", f"--at={name}:5")
    cli("reject", "up")
    assert cli.hand_off().stdout.count("return 2**attempt") == len(names)
    cli.work({name: f"# {number}\n{V2}" for number, name in enumerate(names)})
    found = [finding["location"] for finding in cli.show()["findings"]]
    assert [(at["path"], at["line"], at["status"]) for at in found] == [
        (n, 6, "changed") for n in names
    ]


def test_the_base_branchs_checkout_is_not_taken_for_work_that_is_in_a_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "job", tmp_path / "job")
    lane, main = Cli(Repo(tmp_path / "job")), Cli(repo)
    lane("new", "up", "--brief", lane.file("Brief"))
    lane.work({"retry.py": V1})
    main("approve", "up")
    assert "the work is on job" in main("gate", "up", code=3).stderr
    assert main.refusal("submit", "up") == "other-worktree"
    lane("gate", "up")


def test_amending_the_branch_below_does_not_make_its_files_the_workers(repo):
    repo.git("switch", "-qc", "below")
    repo.commit({"below.py": "1\n"})
    repo.git("switch", "-qc", "above")
    cli = Cli(repo)
    cli("new", "up", "--brief", cli.file("Brief"), "--base", "below")
    repo.commit({"above.py": "1\n"})
    repo.git("branch", "-f", "below", "main")
    cli("submit", "up")
    assert paths(cli) == ["above.py"]
