"""A patch gives exactly its author's tree, or is refused."""

import re

import pytest

from tests.reviewing import started
from tests.support import Repo

ROWS = "".join(f"row {n}\n" for n in range(30))


@pytest.fixture
def pair(repo, tmp_path):
    """The reviewer's command line, and the author's clone, whose commits the reviewer lacks."""
    repo.commit({"old.txt": ROWS, "src/a.py": "a\n"})
    repo.git("clone", "-q", ".", tmp_path / "author")
    author = Repo(tmp_path / "author")
    author.git("switch", "-qc", "topic")
    return started(repo), author


def series(author):
    quoted = f"Edit\n\ncommit {'1' * 40} upstream.\n\n"
    quoted += "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"
    author.commit({"old.txt": ROWS + "é\n", "tmp.txt": "x\n"}, quoted)
    author.git("mv", "old.txt", "new é.txt")
    author.commit({"tmp.txt": None, "logo.bin": b"\0\1\2"})
    (author.path / "new é.txt").chmod(0o755)
    author.commit({"old.txt": "again\n"})


def tree_of(cli, patch, *options):
    head = cli.json("submit", "up", "--patch", cli.file(patch + "\n\n"), *options)["head"]
    return cli.repo.git("rev-parse", f"{head}^{{tree}}")


def refused(cli, patch):
    error = cli.json("submit", "up", "--patch", cli.file(patch + "\n"), code=1)["error"]
    assert error["code"] == "bad-patch"
    return error["message"]


def mails(author):
    return re.split(r"(?m)^(?=From \w{40} )", author.git("format-patch", "--stdout", "main"))[1:]


@pytest.mark.parametrize(
    "command",
    [
        "format-patch --stdout main",
        "format-patch --stdout --cover-letter --base=main main",
        "format-patch --stdout --attach main",
        "format-patch --stdout --no-prefix main",
        "log -p --binary --reverse main..",
        "log -p --binary --reverse --format= main..",
        "diff --binary --no-prefix main",
    ],
)
def test_a_series_gives_its_authors_tree(pair, command):
    cli, author = pair
    series(author)
    assert tree_of(cli, author.git(*command.split())) == author.git("rev-parse", "HEAD^{tree}")


def test_a_numbered_series_is_put_in_order_and_must_be_whole(pair):
    cli, author = pair
    series(author)
    one, two, three = mails(author)
    assert "holds 1 and 2" in refused(cli, one + two)
    assert tree_of(cli, f"{three}\n{one}{two}") == author.git("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize("index_lines", [True, False])
def test_hunks_that_fit_another_file_than_the_authors_are_refused(pair, index_lines):
    cli, author = pair
    author.commit({"old.txt": "top\n" + ROWS})
    author.commit({"old.txt": "top\n" + ROWS.replace("row 20", "edited")})
    patch = author.git("diff", "HEAD^")
    assert "fits neither" in refused(cli, patch if index_lines else re.sub("index .*\n", "", patch))


def test_a_file_that_differs_outside_the_hunks_is_noticed(pair):
    cli, author = pair
    author.commit({"old.txt": ROWS.replace("row 0", "unsent")})
    author.write({"old.txt": ROWS.replace("row 0", "unsent") + "more\n"})
    assert "as its author's had" in refused(cli, author.git("diff"))


def test_a_new_file_in_a_patch_with_no_prefixes_keeps_its_folder(pair):
    cli, author = pair
    author.commit({"src/b.py": "b\n"})
    patch = author.git("diff", "--no-prefix", "main")
    assert tree_of(cli, patch) == author.git("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize(
    "line", ["Only in b: new.txt", "Binary files a/x and b/x differ", "Submodule lib 12ab..34cd:"]
)
def test_a_change_that_the_patch_only_mentions_is_refused(pair, line):
    cli, author = pair
    author.commit({"src/a.py": "b\n"})
    assert line in refused(cli, f"{author.git('diff', 'main')}\n{line}")


def test_a_patch_that_fits_both_the_base_and_head_is_not_guessed_at(pair):
    cli, author = pair
    cli.repo.commit({"committed.txt": "x\n"})
    author.commit({"added.txt": "y\n"})
    patch = author.git("diff", "main")
    assert "fits both" in refused(cli, patch)
    assert tree_of(cli, patch, "--base", "main") == author.git("rev-parse", "HEAD^{tree}")
    cli.repo.write({"added.txt": "y\n"})
    taken = tree_of(cli, patch)
    assert taken == cli.repo.git("rev-parse", f"{cli.repo.commit()}^{{tree}}")


def test_a_series_is_applied_where_it_says_that_it_starts(pair):
    cli, author = pair
    author.git("switch", "-q", "main")
    author.commit({"upstream.txt": "x\n"})
    author.git("switch", "-qC", "topic")
    author.commit({"mine.txt": "y\n"})
    patch = author.git("format-patch", "--stdout", "--base=main", "main")
    assert "Fetch it first" in refused(cli, patch)
    cli.repo.git("fetch", "-q", author.path, "main:main")
    assert tree_of(cli, patch) == author.git("rev-parse", "HEAD^{tree}")
    assert [file["path"] for file in cli.json("diff", "up")["files"]] == ["mine.txt"]


def test_a_log_that_passes_over_a_merge_is_refused(pair):
    cli, author = pair
    author.commit({"one.txt": "1\n"})
    author.git("switch", "-qc", "side", "main")
    author.commit({"two.txt": "2\n"})
    author.git("merge", "-q", "--no-commit", "topic")
    author.commit({"one.txt": "changed in the merge\n"})
    assert "merge commit" in refused(cli, author.git("log", "-p", "--reverse", "main.."))
    whole = author.git("log", "-p", "--reverse", "--first-parent", "main..")
    assert tree_of(cli, whole) == author.git("rev-parse", "HEAD^{tree}")
