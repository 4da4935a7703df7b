"""Whose commits a review shows, in the shapes that repositories really have."""

import pytest

from tests.reviewing import Cli
from tests.support import Repo


def start(repo, *options):
    cli = Cli(repo)
    said = cli("new", "up", "--brief", cli.file("Do it.\n"), *options)
    return said.stdout + said.stderr


def submitted(repo):
    """The files of the next version, and what `submit` said."""
    cli = Cli(repo)
    said = cli("submit", "up").stderr
    return [file["path"] for file in cli.json("diff", "up")["files"]], said


def branch(repo, name, *files, at=()):
    repo.git("switch", "-qc", name, *at)
    for file in files:
        repo.commit({file: f"{file}\n"})


def clone(repo, *options):
    repo.git("clone", "-q", *options, f"file://{repo.path}", repo.path.parent / "clone")
    return Repo(repo.path.parent / "clone")


def forget(repo):
    repo.git("reflog", "expire", "--expire=all", "--all")


def land(repo, name, how):
    here = repo.git("branch", "--show-current")
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "other\n"})
    if how == "merge":
        repo.git("merge", "-q", "--no-edit", name)
    elif how == "rebase":
        repo.git("cherry-pick", f"main..{name}")
    else:
        repo.git("merge", "-q", "--squash", name)
        repo.commit()
    repo.git("switch", "-q", here)


@pytest.mark.parametrize("track", ["--track", "--no-track"])
def test_a_fork_is_measured_from_upstream(repo, track):
    mine = clone(repo)
    repo.commit({"theirs.txt": "x\n"})
    mine.git("remote", "add", "-f", "upstream", repo.path)
    branch(mine, "job", "mine.txt", at=(track, "upstream/main"))
    assert "from upstream/main (" in start(mine)
    assert submitted(mine)[0] == ["mine.txt"]


def test_a_rebase_onto_the_only_remote_is_not_the_workers(repo):
    mine = clone(repo, "-o", "company")
    branch(mine, "job", "mine.txt")
    start(mine)
    submitted(mine)
    repo.commit({"theirs.txt": "x\n"})
    mine.git("pull", "-q", "--rebase", "company", "main")
    assert submitted(mine)[0] == ["mine.txt"]


@pytest.mark.parametrize("trunk", ["develop", "dev"])
def test_work_from_develop_is_measured_from_it(repo, trunk):
    branch(repo, trunk, "shipped.txt")
    branch(repo, "job", "mine.txt")
    forget(repo)
    assert f"from {trunk} (" in start(repo)
    assert submitted(repo)[0] == ["mine.txt"]


def test_a_backport_is_measured_from_its_release_branch(repo):
    branch(repo, "release/1.2", "shipped.txt")
    repo.git("switch", "-q", "main")
    mine = clone(repo)
    branch(mine, "job", at=["origin/release/1.2"])
    assert "from origin/release/1.2 (" in start(mine)


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only"])
def test_work_that_was_tried_out_on_develop_is_not_hidden(repo, how):
    branch(repo, "job", "first.txt")
    branch(repo, "develop", at=["main"])
    repo.git("merge", "-q", "--no-edit", how, "job")
    repo.git("switch", "-q", "job")
    repo.commit({"second.txt": "x\n"})
    if how == "--no-ff":
        forget(repo)
    start(repo)
    assert submitted(repo)[0] == ["first.txt", "second.txt"]


def test_copies_of_the_work_under_other_names_hide_nothing(repo):
    mine = clone(repo)
    branch(mine, "job", "first.txt")
    mine.git("branch", "backup")
    mine.git("push", "-qu", "origin", "job:shared")
    mine.commit({"second.txt": "x\n"})
    start(mine)
    assert submitted(mine)[0] == ["first.txt", "second.txt"]


def test_a_colleagues_branch_under_a_local_name_is_reviewed_whole(repo):
    branch(repo, "feature", "theirs.txt")
    repo.git("switch", "-q", "main")
    mine = clone(repo)
    branch(mine, "look", at=["origin/feature"])
    start(mine)
    assert submitted(mine)[0] == ["theirs.txt"]


def test_a_clone_of_a_checkout_on_the_works_branch_still_finds_the_trunk(repo):
    branch(repo, "job", "mine.txt")
    mine = clone(repo)
    assert "from origin/main (" in start(mine)
    assert submitted(mine)[0] == ["mine.txt"]


@pytest.mark.parametrize("amended", [False, True])
def test_a_stacked_branch_is_measured_from_the_one_below_and_says_so(repo, amended):
    branch(repo, "below", "below.txt")
    branch(repo, "job", "mine.txt")
    if amended:
        repo.git("switch", "-q", "below")
        repo.git("commit", "-q", "--amend", "-m", "Reworded")
        repo.git("switch", "-q", "job")
    said = start(repo)
    assert "from below (" in said and "leaves out 1 commit" in said and "--base main" in said
    assert submitted(repo)[0] == ["mine.txt"]


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize("then", ["rebase", "merge", "nothing"])
@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_stack_whose_parent_has_landed_keeps_only_its_own_files(repo, how, then, deleted):
    branch(repo, "below", "one.txt", "two.txt")
    branch(repo, "job", "mine.txt")
    start(repo, "--base", "below")
    submitted(repo)
    land(repo, "below", how)
    if then == "rebase":
        repo.git("rebase", "-q", "--onto", "main", "below")
    elif then == "merge":
        repo.git("merge", "-q", "--no-edit", "main")
    if deleted:
        repo.git("branch", "-qD", "below")
    repo.commit({"mine.txt": "better\n"})
    files, said = submitted(repo)
    assert files == ["mine.txt"]
    assert ("onto main" in said) == (then != "nothing")
    assert ("below, is gone" in said) == (deleted and then == "nothing")


@pytest.mark.parametrize("how", ["merge", "rebase", "squash"])
def test_a_new_review_leaves_out_a_parent_that_has_landed(repo, how):
    branch(repo, "below", "one.txt", "two.txt")
    branch(repo, "job", "mine.txt")
    land(repo, "below", how)
    repo.git("branch", "-qD", "below")
    forget(repo)
    assert "from main (" in start(repo)
    assert submitted(repo)[0] == ["mine.txt"]


def test_a_trunk_that_was_renamed_is_found_again(repo):
    branch(repo, "job", "mine.txt")
    start(repo)
    land(repo, "main", "merge")
    repo.git("branch", "-m", "main", "trunk")
    repo.git("rebase", "-q", "trunk")
    assert submitted(repo)[0] == ["mine.txt"]


def test_what_a_pull_brings_to_the_trunk_is_not_the_workers(repo):
    mine = clone(repo)
    start(mine)
    mine.commit({"mine.txt": "x\n"})
    submitted(mine)
    repo.commit({"theirs.txt": "x\n"})
    mine.git("pull", "-q", "--rebase")
    assert submitted(mine)[0] == ["mine.txt"]


@pytest.mark.parametrize("option", ["--single-branch", "--depth=1"])
def test_a_clone_with_no_trunk_warns_until_a_base_is_named(repo, option):
    branch(repo, "job", "committed.txt")
    mine = clone(repo, option, "-b", "job")
    assert "No trunk" in start(mine)
    mine.write({"small.txt": "x\n"})
    assert "earlier commits are not reviewed" in submitted(mine)[1]
    mine.git("fetch", "-q", "--depth=9", "origin", "main:main", "job")
    assert "not reviewed" not in Cli(mine)("submit", "up", "--base", "main").stderr
    assert submitted(mine)[0] == ["committed.txt", "small.txt"]


def test_a_servers_default_branch_is_a_trunk_whatever_its_name(repo):
    branch(repo, "production", "shipped.txt")
    mine = clone(repo)
    mine.git("remote", "set-url", "origin", "git@example.invalid:project.git")
    mine.commit({"mine.txt": "x\n"})
    assert "No trunk" not in start(mine)
    assert submitted(mine) == (["mine.txt"], "")


def test_a_shallow_clone_that_cannot_see_the_fork_is_refused(repo):
    branch(repo, "job", "one.txt", "two.txt")
    repo.git("switch", "-q", "main")
    cli = Cli(clone(repo, "--depth=1", "--no-single-branch", "-b", "job"))
    assert "--unshallow" in cli("new", "up", "--brief", cli.file("Do it."), code=1).stderr


def test_unrelated_work_on_a_detached_head_is_not_the_next_version(repo):
    cli = Cli(repo)
    repo.git("switch", "-q", "--detach")
    start(repo)
    repo.commit({"mine.txt": "x\n"})
    submitted(repo)
    repo.write({"mine.txt": "amended\n"})
    repo.git("commit", "-qa", "--amend", "--no-edit")
    assert "HEAD is detached" in submitted(repo)[1]
    repo.git("switch", "-q", "--detach", "main")
    repo.write({"unrelated.txt": "x\n"})
    assert cli.refusal("submit", "up") == "detached-head"
    assert "Under way: up" in cli("gate", code=1).stderr
    assert cli.json("submit", "up", "--base", "main")["version"] == "v3"


@pytest.mark.parametrize("has_remote", [True, False])
def test_work_that_began_on_the_trunk_stays_in_when_it_gets_a_branch(repo, has_remote):
    mine = clone(repo) if has_remote else repo
    start(mine)
    if not has_remote:
        mine.write({"first.txt": "x\n"})
        submitted(mine)
    mine.commit({"first.txt": "x\n"})
    branch(mine, "job", "second.txt")
    files, said = submitted(mine)
    assert files == ["first.txt", "second.txt"] and "includes 1 commit made on main" in said
    mine.commit({"third.txt": "x\n"})
    assert submitted(mine)[0] == ["first.txt", "second.txt", "third.txt"]


def test_a_trunk_that_moved_before_any_work_is_left_out_and_that_is_said(repo):
    start(repo)
    repo.commit({"whose.txt": "x\n"})
    branch(repo, "job", "mine.txt")
    files, said = submitted(repo)
    assert files == ["mine.txt"] and "leaves out 1 commit made on main" in said


@pytest.mark.parametrize("committed", [True, False])
def test_a_pull_before_any_committed_version_is_not_the_workers(repo, committed):
    mine = clone(repo)
    start(mine)
    mine.write({"mine.txt": "x\n"})
    mine.commit() if committed else submitted(mine)
    repo.commit({"theirs.txt": "x\n"})
    mine.git("pull", "-q", "--rebase")
    files, said = submitted(mine)
    assert files == ["mine.txt"] and "leaves out 1 commit from a pull" in said


def test_a_pull_that_may_be_the_work_itself_stays_in(repo):
    mine = clone(repo)
    start(mine)
    repo.commit({"pushed.txt": "x\n"})
    mine.git("pull", "-q", "--rebase")
    files, said = submitted(mine)
    assert files == ["pushed.txt"] and "includes 1 commit from a pull" in said


def test_work_that_is_rebased_onto_another_trunk_follows_it(repo):
    repo.git("branch", "develop")
    branch(repo, "job", "mine.txt")
    start(repo)
    submitted(repo)
    repo.git("switch", "-q", "develop")
    repo.commit({"theirs.txt": "x\n"})
    repo.git("rebase", "-q", "develop", "job")
    files, said = submitted(repo)
    assert files == ["mine.txt"] and "from main onto develop" in said


def test_a_trunk_that_was_passed_over_by_name_stays_so(repo):
    branch(repo, "develop", "shipped.txt")
    branch(repo, "job", "mine.txt")
    start(repo, "--base", "main")
    submitted(repo)
    repo.commit({"more.txt": "x\n"})
    assert submitted(repo)[0] == ["mine.txt", "more.txt", "shipped.txt"]


def test_early_work_stays_in_after_a_pull_has_rebased_it(repo):
    mine = clone(repo)
    start(mine)
    mine.commit({"first.txt": "x\n"})
    repo.commit({"theirs.txt": "x\n"})
    mine.git("pull", "-q", "--rebase")
    branch(mine, "job", "second.txt")
    assert submitted(mine)[0] == ["first.txt", "second.txt"]
    mine.commit({"second.txt": "again\n"})
    assert submitted(mine)[0] == ["first.txt", "second.txt"]
