import subprocess
import sys

import pytest

from rereview.workspace.git.command import Git
from rereview.workspace.tracking import follow_anchors
from rereview_core.errors import Unavailable
from rereview_core.review.anchors import Anchor, Location
from rereview_core.tracking import follow as limits

LOAD = """\
def load(path):
    with open(path, encoding="utf-8") as file:
        settings = json.load(file)
    return validate(settings, SCHEMA)
"""
RETRY = """\
def retry(action, attempts):
    for attempt in range(attempts):
        if outcome := action(timeout=2**attempt):
            return outcome
    raise GaveUp(action.__name__)
"""
APP = f"import json\n\n{LOAD}\n{RETRY}"
OTHER = "".join(f"COLOUR_{n} = shade({n * 17})\n" for n in range(12))


def follow(repo, before, after, *anchors):
    old, new = repo.commit(before), repo.commit(after)
    return follow_anchors(Git(repo.path), old, new, anchors)


def at(path, first=0, last=None, status="moved", unsure=False):
    return Location(Anchor(path, first, last or first), status, unsure)


def line(path, number):
    return Anchor(path, number, number)


@pytest.fixture
def git_calls(monkeypatch):
    calls, start = [], Git.start
    monkeypatch.setattr(Git, "start", lambda g, *a, **k: calls.append(a) or start(g, *a, **k))
    return calls


def test_a_rebase_over_upstream_lines_in_both_directions(repo):
    repo.commit({"app.py": OTHER + "\n"})
    repo.git("switch", "-qc", "work")
    first = repo.commit({"app.py": f"{OTHER}\n{RETRY}"})
    repo.git("switch", "-q", "main")
    repo.commit({"app.py": "# upstream\n" * 20 + OTHER + "\n"})
    repo.git("rebase", "-q", "main", "work")
    second, git = repo.git("rev-parse", "HEAD"), Git(repo.path)
    assert follow_anchors(git, first, second, [line("app.py", 16)]) == [at("app.py", 36)]
    assert follow_anchors(git, second, first, [line("app.py", 36)]) == [at("app.py", 16)]


def test_reverted_code_is_gone_and_keeps_its_anchor(repo):
    anchors = Anchor("x.py", 14, 16), Anchor("new.py"), line("new.py", 1)
    before, after = {"x.py": OTHER + RETRY, "new.py": LOAD}, {"x.py": OTHER, "new.py": None}
    assert follow(repo, before, after, *anchors) == [Location(a, "gone") for a in anchors]


def test_entries_with_no_hunks(repo):
    repo.write({"a.py": APP, "logo.png": b"\x89PNG\0one", "run.sh": "make\n"})
    (repo.path / "link").symlink_to("a.py")
    old = repo.commit()
    (repo.path / "run.sh").chmod(0o755)
    repo.write({"a.py": None, "b.py": APP, "logo.png": b"\x89PNG\0two", "empty": "", "link": None})
    (repo.path / "link").symlink_to("b.py")
    anchors = [line("a.py", 4), *map(Anchor, ("a.py", "logo.png", "run.sh", "link", "README.md"))]
    assert follow_anchors(Git(repo.path), old, repo.commit(), anchors) == [
        at("b.py", 4),
        at("b.py"),
        at("logo.png", status="changed"),
        at("run.sh", status="same"),
        at("link", status="changed"),
        at("README.md", status="same"),
    ]


def test_a_file_renamed_and_reformatted(repo):
    after = {"a.py": None, "b.py": "# New\n" + APP.replace("    ", "\t"), "c.py": OTHER}
    assert follow(repo, {"a.py": APP}, after, Anchor("a.py"), line("a.py", 3), line("a.py", 5)) == [
        at("b.py", status="changed"),
        at("b.py", 4),
        at("b.py", 6, status="changed"),
    ]


def test_a_shared_licence_does_not_make_a_rename(repo):
    licence = "".join(f"# Clause {n} of the terms, part {n * 3}.\n" for n in range(30))
    after = {"a.py": None, "b.py": licence + RETRY}
    assert follow(repo, {"a.py": licence + LOAD}, after, Anchor("a.py"))[0].status == "gone"


def test_twin_files_follow_their_folders(repo):
    before = {f"old/{name}/__init__.py": "" for name in "abc"}
    after = dict.fromkeys(before) | {f"new/{name}/__init__.py": "" for name in "bc"}
    assert follow(repo, before, after, *map(Anchor, before)) == [
        at("old/a/__init__.py", status="gone"),
        at("new/b/__init__.py"),
        at("new/c/__init__.py"),
    ]


def test_a_deleted_file_does_not_take_over_the_rename_of_its_sibling(repo):
    before = {"a.py": APP + "x = first(1)\n", "b.py": APP + OTHER}
    after = {"a.py": None, "b.py": None, "c.py": APP + OTHER + "y = 2\n"}
    found = follow(repo, before, after, Anchor("a.py"), line("a.py", 10), Anchor("b.py"))
    assert [location.status for location in found] == ["gone", "gone", "changed"]


@pytest.mark.parametrize("target", [{}, {"util.py": OTHER}], ids=["new file", "old file"])
def test_code_moved_to_another_file(repo, target):
    after = {
        "app.py": f"import json\n\n{LOAD}\nfrom util import retry\n",
        "util.py": OTHER + RETRY.replace("2**attempt", "3**attempt"),
    }
    anchors = line("app.py", 8), line("app.py", 10), line("app.py", 11), Anchor("app.py", 8, 12)
    assert follow(repo, {"app.py": APP, **target}, after, *anchors) == [
        at("util.py", 13),
        at("util.py", 15, status="changed"),
        at("util.py", 16),
        at("util.py", 13, 17, "changed"),
    ]


def test_one_line_moved_to_another_file(repo):
    constant = "TIMEOUT_SECONDS = 30\n"
    after = {"app.py": APP, "config.py": OTHER + constant}
    assert follow(repo, {"app.py": constant + APP}, after, line("app.py", 1)) == [
        at("config.py", 13)
    ]


NOTE = "    # Callers hold the upload lock, so sleeping here blocks every other upload too.\n"
NOTED = APP.replace("    for attempt", f"{NOTE}    for attempt")


@pytest.mark.parametrize("quoting", ["docs/notes.md", "tests/test_notes.py"])
@pytest.mark.parametrize("words", ["sleeping here blocks nobody", "hold nothing; see backoff()"])
def test_a_line_edited_in_place_is_not_traced_to_a_file_that_quotes_it(repo, quoting, words):
    edited = NOTED.replace(NOTE, f"    # Callers {words}.\n")
    after = {"app.py": edited, quoting: f"It used to say:\n\n{NOTE}"}
    assert follow(repo, {"app.py": NOTED}, after, line("app.py", 9)) == [
        at("app.py", 9, status="changed")
    ]


@pytest.mark.parametrize("rest", [f"import json\n\n{LOAD}", None])
def test_deleted_code_that_a_document_quotes_is_gone(repo, rest):
    after = {"app.py": rest, "CHANGES.md": f"Removed:\n\n```python\n{APP}```\n"}
    [found] = follow(repo, {"app.py": APP}, after, line("app.py", 10))
    assert found.status == "gone"


def test_a_scrap_of_deleted_code_in_another_file_is_not_a_move(repo):
    after = {"app.py": f"import json\n\n{LOAD}", "new.py": OTHER + "            return outcome\n"}
    assert follow(repo, {"app.py": APP}, after, line("app.py", 11))[0].status == "gone"


def test_code_copied_to_two_files_is_unsure(repo):
    after = {"app.py": f"import json\n\n{LOAD}", "one.py": RETRY, "two.py": RETRY + OTHER}
    found = follow(repo, {"app.py": APP}, after, line("app.py", 10))
    assert found == [at("app.py", 10, status="gone", unsure=True)]


@pytest.mark.parametrize(
    "path",
    ["a b", 'q"uote', "t\tab", "new\nline", "日本語", "caf\udce9", "-rf", ":(glob)*", "a\\b"],
)
def test_any_path(repo, path):
    before = {path: APP, f"{path}.same": OTHER}
    assert follow(repo, before, {path: "#\n" + APP}, line(path, 4), line(f"{path}.same", 2)) == [
        at(path, 5),
        at(f"{path}.same", 2, status="same"),
    ]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_encodings_and_line_endings(repo, encoding, ending):
    old = ("# café\x0c a\rb\n" + APP).replace("\n", ending)
    new = f"# é{ending}" + old.replace("SCHEMA", "RULES")
    files = [{"f": text.encode(encoding)} for text in (old, new)]
    assert follow(repo, *files, line("f", 5), line("f", 7)) == [
        at("f", 6),
        at("f", 8, status="changed"),
    ]


def test_a_new_line_ending_is_a_change(repo):
    found = follow(repo, {"f": APP}, {"f": APP.replace("\n", "\r\n")}, line("f", 4))
    assert found == [at("f", 4, status="changed")]


def test_settings_attributes_and_the_current_folder_have_no_say(repo):
    old = repo.commit({"a.py": APP, "sub/keep.py": OTHER})
    new = repo.commit({"a.py": None, "b.py": "#\n" + APP})
    repo.write({".git/info/attributes": "* binary diff=odd\n"})
    settings = {"renames": "false", "relative": "true", "external": "false", "odd.textconv": "rev"}
    for name, value in settings.items():
        repo.git("config", f"diff.{name}", value)
    repo.git("config", "core.abbrev", "5")
    anchors = [line("a.py", 4), line("sub/keep.py", 2)]
    assert follow_anchors(Git(repo.path / "sub"), old, new, anchors) == [
        at("b.py", 5),
        at("sub/keep.py", 2, status="same"),
    ]


def test_a_submodule_that_is_not_fetched(repo):
    commits = []
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        repo.git("commit", "-qm", "Bump")
        commits.append(repo.git("rev-parse", "HEAD"))
    assert follow_anchors(Git(repo.path), *commits, [Anchor("lib"), line("lib", 1)]) == [
        at("lib", status="changed"),
        at("lib", 1, status="gone", unsure=True),
    ]


def test_a_file_past_the_limit_is_unsure(repo, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    found = follow(repo, {"f": APP}, {"f": "#\n" + APP}, line("f", 4))
    assert found == [at("f", 4, status="gone", unsure=True)]


def test_a_missing_commit_or_blob_is_an_error(repo):
    old, new = repo.commit({"f": APP}), repo.commit({"f": LOAD})
    blob = repo.git("rev-parse", f"{old}:f")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for commit in ("1" * 40, old):
        with pytest.raises(Unavailable) as raised:
            follow_anchors(Git(repo.path), commit, new, [line("f", 1)])
        assert raised.value.code == "commit-missing"


def test_many_anchors_take_three_git_calls(repo, git_calls):
    before = {f"f{n}": f"# {n}\n{APP}" for n in range(40)}
    after = {path: "import os\n" + text for path, text in before.items()}
    assert follow(repo, before, after, *(line(p, 5) for p in before)) == [at(p, 6) for p in before]
    assert len(git_calls) == 3


def test_rapidfuzz_is_not_imported_when_the_diff_settles_it(repo):
    old, new = repo.commit({"f": APP}), repo.commit({"f": "#\n" + APP.replace("SCHEMA", "X")})
    script = (
        "import sys, pathlib; from rereview.workspace import tracking as t;"
        f"found = t.follow_anchors(t.Git(pathlib.Path()), '{old}', '{new}', [t.Anchor('f', 4, 4)]);"
        "print(found[0].status, 'rapidfuzz' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=repo.path, capture_output=True)
    assert result.stdout == b"moved False\n"
