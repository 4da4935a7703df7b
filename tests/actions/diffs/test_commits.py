from rereview.actions.diffs.commits import commits_of
from rereview.actions.log.ledger import load
from rereview.workspace.context import Workspace
from rereview.workspace.git.diffs import read_diff
from tests.reviewing import started


def test_a_versions_commits_come_oldest_first_with_the_uncommitted_work_last(repo):
    cli = started(repo)
    repo.commit({"a": "a\n"}, "Add a\n\nBecause of %x00 and é.")
    repo.commit({"b": "b\n"}, "Add b")
    cli.work({"c": "c\n"})
    workspace = Workspace.open(repo.path)
    commits = commits_of(workspace, load(workspace, "up").version())
    assert commits[0].message == "Add a\n\nBecause of %x00 and é."
    assert [commit.uncommitted for commit in commits] == [False, False, True]
    diffs = [read_diff(workspace.git, *commit.comparison[:2]) for commit in commits]
    assert [[file.path for file in diff.files] for diff in diffs] == [["a"], ["b"], ["c"]]
