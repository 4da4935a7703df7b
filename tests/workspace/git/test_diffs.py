import os
import random
import subprocess

import pytest

from rereview.workspace.git.command import Git
from rereview.workspace.git.diffs import patch_bytes, read_diff, replay
from rereview_core.diffs.changes import MAX_FILE_BYTES
from rereview_core.diffs.rows import END, Code, lay_out
from rereview_core.errors import NotFound, RereviewError
from rereview_core.text import decode_source, source_lines
from tests.support import Repo

NUMBERED = "".join(f"line {n}\n" for n in range(1, 41))
ODD_PATHS = [
    "a b",
    'q"uote',
    "t\tab",
    "new\nline",
    "日本語",
    "caf\udce9",
    "-x",
    ":(top)*",
    "a b/x\\",
]


def between(repo, before, after, **options):
    return read_diff(Git(repo.path), repo.commit(before), repo.commit(after), **options)


def labels(diff):
    return {file.path: file.label for file in diff.files}


def test_entries_with_no_hunks_are_labelled(repo):
    old = repo.commit({"was": NUMBERED, "logo.png": b"\x89PNG\0a", "run": "x\n", "kind": "k\n"})
    repo.write({"was": None, "now": NUMBERED, "logo.png": b"\x89PNG\0bb", "e": "", "kind": None})
    (repo.path / "run").chmod(0o755)
    (repo.path / "link").symlink_to("run")
    (repo.path / "kind").symlink_to("now")
    diff = read_diff(Git(repo.path), old, repo.commit())
    assert labels(diff) == {
        "e": "new empty file",
        "kind": "file replaced by symlink",
        "link": "new symlink",
        "logo.png": "binary, 6 B → 7 B · contents not reviewed",
        "now": "renamed from was, contents unchanged",
        "run": "mode 100644 → 100755 (now executable)",
    }
    assert [file.path for file in diff.files if file.unreviewed] == ["logo.png"]
    assert [hunk.lines[0].text for hunk in diff.hunks(diff.file("kind"))] == ["k", "now"]


def test_a_submodule_that_is_not_fetched_is_not_reviewed(repo):
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},vendor")
        repo.git("commit", "-qm", "Bump")
    repo.git("config", "diff.ignoreSubmodules", "all")
    (file,) = read_diff(Git(repo.path), "HEAD~", "HEAD").files
    assert file.unreviewed == "submodule"
    assert file.label == "submodule · 1111111111 → 2222222222 · contents not reviewed"


def test_a_large_file_is_listed_and_not_loaded(repo):
    big = "log line\n" * (MAX_FILE_BYTES // 9 + 1)
    diff = between(repo, {"spot": big + "x"}, {"[a].log": big, "a.log": "small\n"})
    assert labels(diff)["[a].log"] == "new file · too large, 8.0 MiB · contents not reviewed"
    assert [diff.length(file) for file in diff.files] == [0, 2]
    assert diff.contents.unchanged("spot").content == "too-large"

    diff = between(repo, {}, {"spot": None, "spot/inner": "seen\n"})
    assert diff.file("spot").unreviewed == "too large"
    assert diff.hunks(diff.file("spot/inner"))[0].lines[0].text == "seen"


def test_every_path_works(repo):
    names = [f"{index}/{name}" for index, name in enumerate(ODD_PATHS)] + ODD_PATHS[:-1]
    diff = between(repo, {}, {name: f"{index}\n" for index, name in enumerate(names)})
    git = Git(repo.path / "0")
    for index, name in enumerate(names):
        assert diff.hunks(diff.file(name))[0].lines[0].text == str(index)
    for name in ODD_PATHS[:-1]:
        (only,) = read_diff(git, "HEAD~", "HEAD", paths=[name]).files
        assert only.path == name
        assert diff.contents.unchanged(name).new_blob == only.new_blob
    assert set(diff.contents.paths()) == {*names, "README.md"}
    for name in ("0", "0/", "absent"):
        with pytest.raises(NotFound):
            diff.contents.unchanged(name)


@pytest.mark.parametrize("split", [False, True])
def test_rows_give_back_both_files_whatever_they_hold(repo, split):
    rng = random.Random(split)
    pool = [b"a", b"b\r", b"", b"\xe9", b"x\ry\x0c", b"diff --git a/x b/x", b"index 1..2", b"@@"]
    pool += [b"\\ No newline at end of file", b"-- a/x", b"Binary files differ", "\u2028".encode()]
    old, new = {}, {}
    for number in range(60):
        lines = rng.choices(pool, k=rng.randrange(40))
        old[f"f{number}"] = b"\n".join(lines) + rng.choice([b"", b"\n"])
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(lines) + 1)
            lines[at : at + rng.randrange(3)] = rng.choices(pool, k=rng.randrange(3))
        new[f"f{number}"] = b"\n".join(lines) + rng.choice([b"", b"\n"])
    diff = between(repo, old, new)
    assert {file.path for file in diff.files} == {path for path in old if old[path] != new[path]}
    for file in diff.files:
        before, after = (source_lines(decode_source(side[file.path])) for side in (old, new))
        rows = lay_out(diff.hunks(file), split=split, more=True, opened=[(1, END)], source=after)
        assert all(isinstance(row, Code) for row in rows)
        assert [(r.old.old, r.old.text) for r in rows if r.old] == list(enumerate(before, 1))
        assert [(r.new.new, r.new.text) for r in rows if r.new] == list(enumerate(after, 1))


def test_ignored_whitespace_is_labelled(repo):
    before, after = {"a": "x y\n", "b": "1\n"}, {"a": "  x  y\r\n", "b": "2\n"}
    diff = between(repo, before, after, ignore_whitespace=True)
    assert labels(diff) == {"a": "only whitespace changed (hidden)", "b": ""}


def test_no_setting_changes_the_patch(repo, isolated_user, monkeypatch):
    old = repo.commit({"é.py": "def f():\n\n" + NUMBERED, "gone": NUMBERED * 2, "bin": b"\0a"})
    edited = "def f():\n\n" + NUMBERED.replace("line 2\n", "").replace("line 12", "twelve")
    new = repo.commit({"é.py": edited, "gone": None, "moved": NUMBERED * 2, "bin": b"\0b" * 99})
    git = Git(repo.path)
    clean = patch_bytes(git, old, new)
    for setting in (
        *("diff.noprefix=true", "diff.context=9", "diff.interHunkContext=9", "diff.renames=false"),
        *("diff.suppressBlankEmpty=true", "diff.external=false", "diff.orderFile=absent"),
        *("color.ui=always", "core.quotePath=false", "core.abbrev=5", "core.compression=0"),
        *("core.bigFileThreshold=1", "diff.default.binary=true", "diff.odd.textconv=false"),
    ):
        repo.git("config", *setting.split("="))
        repo.git("config", "--global", *setting.split("="))
    repo.write({".gitattributes": "* -diff\n", ".git/info/attributes": "* diff=odd -diff\n"})
    Repo(isolated_user).write({".config/git/attributes": "* -diff\n"})
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.quotePath=false'")
    assert patch_bytes(git, old, new) == clean
    diff = read_diff(git, old, new)
    assert len(diff.hunks(diff.file("é.py"))) == 2

    (repo.path / ".gitattributes").unlink()
    repo.git("checkout", "-q", old)
    subprocess.run(["git", "apply", "--index"], cwd=repo.path, input=clean, check=True)
    assert repo.git("write-tree") == git.tree(new)


def test_a_replay_leaves_only_the_workers_changes(repo):
    base = repo.commit({"f": NUMBERED})
    first = repo.commit({"f": NUMBERED.replace("line 30", "mine")})
    repo.git("checkout", "-q", base)
    upstream = repo.commit({"f": "top\n" + NUMBERED, "theirs": "x\n"})
    second = repo.commit({"f": "top\n" + NUMBERED.replace("line 30", "mine too")})
    git = Git(repo.path)
    replayed = replay(git, base, first, upstream)
    assert replayed.conflicts == ()
    diff = read_diff(git, replayed.commit, second)
    assert [(file.path, diff.tally(file)) for file in diff.files] == [("f", (1, 1))]

    repo.write({".git/info/attributes": "* merge=union\n"})
    clash = replay(git, base, first, second)
    assert clash.conflicts == ("f",)
    assert b"<<<<<<< new-base\nmine too\n" in git.read_file(clash.commit, "f")


@pytest.mark.parametrize("name", ["1" * 40, "--output=x", "no-branch"])
def test_a_missing_commit_is_named_and_nothing_is_left(repo, name, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    read_diff(Git(repo.path), "HEAD", "HEAD")
    with pytest.raises(RereviewError, match=name) as raised:
        read_diff(Git(repo.path), "HEAD", name)
    assert raised.value.code == "commit-missing"
    assert os.listdir(tmp_path) == ["repo"]


def test_sha256_repositories(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    diff = between(Repo.init(tmp_path / "long"), {"a": "1\n"}, {"a": "2\n", "e": ""})
    assert (diff.tally(diff.files[0]), diff.files[1].label) == ((1, 1), "new empty file")


def test_a_partial_clone_fetches_what_it_lacks(repo, tmp_path, monkeypatch):
    between(repo, {"a": "1\n"}, {"a": "2\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    monkeypatch.setenv("GIT_NO_LAZY_FETCH", "0")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    diff = read_diff(Git(tmp_path / "partial"), "HEAD~", "HEAD")
    assert diff.tally(diff.files[0]) == (1, 1)
