"""Checks share one checkout. Nothing that one run leaves there may reach the next."""

import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rereview.actions.checks.running import output_of, run_checks
from rereview.actions.monitor import Monitor
from rereview.workspace.context import Workspace
from rereview.workspace.git import kept_checkout
from rereview_core.errors import Cancelled
from tests.checking import BUG, CAPPED, FIX, PYTHON, configure, kinds, rejected, statuses
from tests.loop_support import wait_until
from tests.support import EXECUTABLE, Repo

FILES = {"retry.py": BUG, "src/deep/a.txt": "aaa\n", ".gitignore": "*.o\nbuild/\n"}
LISTING = (
    "find . -path ./.git -prune -o -print | sort | xargs ls -ld | awk '{print $1, $NF}'; "
    "cat src/deep/a.txt; git status --porcelain; git rev-parse HEAD; git ls-files -v; ls .."
)
LITTER = {
    "untracked and ignored files": "touch new src/deep/new.o ../beside; mkdir -p build/x src/empty",
    "an edit that keeps size and time": (
        "cp -p src/deep/a.txt was; echo bbb > src/deep/a.txt; touch -r was src/deep/a.txt; rm was"
    ),
    "deletions": "rm -r src",
    "a file for a folder and a folder for a file": "rm -r src retry.py; touch src; mkdir retry.py",
    "a link for a folder": "mv src other; ln -s other src",
    "modes": "chmod +x retry.py; mkdir -p ro/in; chmod 500 ro src/deep",
    "a pipe and a repository": "mkfifo src/pipe; git init -q src/deep",
    "a commit and a hidden edit": (
        "echo b > src/deep/a.txt; git commit -qam x; git update-index --assume-unchanged retry.py"
    ),
    "no link to git": "rm .git; git init -q .",
    "no checkout at all": 'rm -rf "$PWD"',
}


def outputs(cli, *version):
    workspace = Workspace.open(cli.repo.path)
    return [
        output_of(workspace, result) for result in run_checks(workspace, "up", *version).results
    ]


def count(path):
    return len(path.read_text().splitlines())


@pytest.mark.parametrize("litter", LITTER.values(), ids=LITTER)
@pytest.mark.parametrize(
    "config", ["", 'setup = "mkdir build; touch build/made"'], ids=["bare", "set up"]
)
def test_each_run_sees_the_versions_files_and_nothing_else(repo, litter, config):
    cli = rejected(repo, FILES, LISTING, litter, f"{LISTING} ", config=config)
    first, _, after = outputs(cli)
    assert "./src/deep/a.txt" in first and after == first


@pytest.mark.parametrize("litter", LITTER.values(), ids=LITTER)
def test_a_large_tree_is_looked_over_once_and_an_edit_has_the_runs_made_again(
    repo, tmp_path, monkeypatch, litter
):
    monkeypatch.setattr(kept_checkout, "LARGE_INDEX_BYTES", 0)
    littering = f"if test -e {tmp_path}/now; then {litter}; fi; false"
    cli = rejected(repo, FILES, f"{LISTING}; {CAPPED}", littering, f"{LISTING};  {CAPPED}")
    cli.work({"retry.py": FIX})
    tidy = outputs(cli)
    (tmp_path / "now").touch()
    assert outputs(cli)[::2] == tidy[::2]


@pytest.mark.parametrize("edit", ["echo 'min(' > retry.py", "rm retry.py"])
def test_an_edit_is_seen_before_the_next_checkout_overwrites_it(repo, tmp_path, monkeypatch, edit):
    monkeypatch.setattr(kept_checkout, "LARGE_INDEX_BYTES", 0)
    runs = tmp_path / "runs"
    editing = f"echo >> {runs}; test -e {tmp_path}/now && {edit}; true"
    cli = rejected(repo, FILES, editing, "grep -q 30 retry.py")
    cli.work({"retry.py": FIX})
    assert statuses(cli)["F2"] == statuses(cli)["F2"] == "proven" and count(runs) == 4
    (tmp_path / "now").touch()
    assert statuses(cli)["F2"] == "proven" and count(runs) == 8
    assert statuses(cli)["F2"] == "proven" and count(runs) == 10


def test_a_large_tree_changes_its_shape_as_a_small_one_does(repo, monkeypatch):
    old = {"was_file": "1", "was_folder/in/a": "1", "gone/in/a": "1", ":x*": "1", "run": ""}
    cli = rejected(repo, FILES | old, LISTING)
    shutil.rmtree(repo.path / "was_folder")
    shutil.rmtree(repo.path / "gone")
    (repo.path / "run").chmod(0o755)
    cli.work({"was_file": None, "was_file/a": "2", "was_folder": "2", ":x*": "2", "new/a": ""})

    def listings():
        return [outputs(cli, label) for label in ("v1", "v2", "v1", "v2")]

    expected = listings()
    monkeypatch.setattr(kept_checkout, "LARGE_INDEX_BYTES", 0)
    assert listings() == expected and expected[0] != expected[1]


def test_the_users_tree_index_and_worktrees_stay_as_they_are_even_during_a_check(repo):
    cli = rejected(repo, FILES, f"git worktree list; git add -A; git commit -qm x; {CAPPED}")
    cli.work({"retry.py": FIX, "test_new.py": ""})

    def state():
        refs = repo.git("for-each-ref", "refs/heads")
        return refs, (repo.path / ".git/index").read_bytes(), sorted(repo.path.glob("[!.]*"))

    before = state()
    assert outputs(cli)[0].startswith(repo.git("worktree", "list") + "\n") and state() == before
    assert repo.git("worktree", "list").count("\n") == 0


def test_bytecode_that_is_kept_elsewhere_is_never_stale(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    command = f"touch -t 202001010000 retry.py; {PYTHON} -S -c 'import retry; assert retry.ok'"
    cli = rejected(repo, {"retry.py": "#\nok = 0\n"}, command)
    cli.work({"retry.py": "#\nok = 1\n"})
    assert statuses(cli) == statuses(cli) == {"F1": "proven"}


def test_setup_runs_once_for_each_set_of_files_and_a_shared_command_too(repo, tmp_path):
    setups, runs = tmp_path / "setups", tmp_path / "runs"
    built = f"echo >> {runs}; grep -q min build/retry.py"
    config = f'setup = "echo >> {setups}; mkdir build && cp retry.py build"'
    cli = rejected(repo, FILES, built, built, f"touch build/new; {CAPPED}", config=config)
    assert statuses(cli) == statuses(cli) == dict.fromkeys(("F1", "F2", "F3"), "failing")
    assert (count(setups), count(runs)) == (1, 2)
    cli.work({"retry.py": FIX})
    assert set(statuses(cli).values()) == {"proven"}
    assert (count(setups), count(runs)) == (3, 4)


@pytest.mark.parametrize("made", ["build/made", "src/deep/a.txt"])
def test_setup_runs_again_once_a_command_has_touched_what_it_made(repo, tmp_path, made):
    config = f'setup = "echo >> {tmp_path}/setups; mkdir build; echo good >> {made}"'
    reads = f"cat {made}"
    cli = rejected(
        repo, FILES, reads, f"{reads} ", f"echo evil > {made}", f"{reads}  ", config=config
    )
    first, second, _, last = outputs(cli)
    assert first == second == last and "good" in first and count(tmp_path / "setups") == 2


def test_with_setup_inputs_it_runs_again_only_when_one_of_them_changes(repo, tmp_path):
    setups = tmp_path / "setups"
    config = f'setup = "echo >> {setups}; cp a.lock x.o"\nsetup_inputs = ["*.lock"]'
    cli = rejected(repo, {**FILES, "a.lock": "1"}, f"cmp a.lock x.o && {CAPPED}", config=config)
    cli.work({"retry.py": FIX})
    assert statuses(cli) == {"F1": "proven"} and count(setups) == 1
    cli.work({"a.lock": "2"})
    assert statuses(cli) == {"F1": "proven"} and count(setups) > 1


def test_what_an_earlier_setup_made_goes_when_the_setting_does(repo):
    cli = rejected(repo, FILES, "test -e x.o", config='setup = "touch x.o"')
    assert statuses(cli) == {"F1": "proves-nothing"}
    configure(cli, "")
    assert statuses(cli) == {"F1": "failing"}


def test_a_file_name_may_be_any_bytes(repo):
    odd = {'tests/\udcff\n"x': "a", "-é *": "b"}
    cli = rejected(repo, FILES | odd, CAPPED, config="""setup = 'touch "$(printf "\\377")"'""")
    cli.work({"retry.py": FIX} | dict.fromkeys(odd, "c"))
    assert statuses(cli) == {"F1": "proven"} and "1 line" in cli("check", "up").stdout


def test_new_attributes_reach_files_that_have_not_changed(repo):
    cli = rejected(repo, FILES, "test $(wc -c < src/deep/a.txt) = 5")
    cli.work({".gitattributes": "*.txt eol=crlf\n"})
    assert statuses(cli) == {"F1": "proven"}


def test_checks_at_once_take_turns(repo):
    cli = rejected(repo, FILES, f"mkdir mine && sleep 0.1 && test -d mine && {CAPPED}")
    cli.work({"retry.py": FIX})
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda label: statuses(cli, label)["F1"], ["v1", "v2", "v2"]))
    assert found == ["failing", "proven", "proven"]


@pytest.mark.parametrize("during", ["setup", "command"])
def test_a_killed_check_holds_up_no_other_and_changes_no_result(repo, tmp_path, during):
    began = tmp_path / "began"
    hang = f"test -e {began} || {{ touch half; echo min\\( > retry.py; touch {began}; sleep 60; }}"
    config = f"setup = '{hang}'" if during == "setup" else ""
    cli = rejected(repo, FILES, f"{hang}; test -e half || {CAPPED}", config=config)
    with subprocess.Popen([EXECUTABLE, "check", "up"], cwd=repo.path) as process:
        wait_until(lambda: began.exists() or process.poll() is not None)
        cancel = threading.Event()

        def give_up(doing):
            if doing.startswith("Waiting"):
                cancel.set()

        with pytest.raises(Cancelled):
            run_checks(Workspace.open(repo.path), "up", monitor=Monitor(give_up, cancel))
        process.kill()
    assert "check" not in kinds(cli) and statuses(cli) == {"F1": "failing"}


def test_a_checkout_outlives_neither_its_repository_nor_the_commit_that_it_held(repo, tmp_path):
    cli = rejected(repo, FILES, CAPPED)
    cli.work({"retry.py": FIX, "test_new.py": ""})
    assert statuses(cli) == {"F1": "proven"}
    cli.work({"retry.py": FIX + "\n", "tests/x": ""})
    repo.git("gc", "-q", "--prune=now")
    assert statuses(cli) == {"F1": "proven"}
    repo.path = shutil.move(repo.path, tmp_path / "moved")
    assert statuses(cli) == {"F1": "proven"}
    assert len(list(Workspace.open(repo.path).home.glob("checkouts/*/files"))) == 1


def test_setup_can_fetch_submodules_and_leaves_the_users_alone(repo, tmp_path):
    library = Repo.init(tmp_path / "library")
    library.commit({"cap.txt": "30\n"})
    local = ("-c", "protocol.file.allow=always")
    repo.git(*local, "submodule", "add", "-q", str(library.path), "lib")
    repo.git("commit", "-qm", "Add the library")
    setup = f'setup = "git {" ".join(local)} submodule update --init"'
    cli = rejected(repo, {"retry.py": BUG}, f"test -f lib/cap.txt && {CAPPED}", config=setup)
    cli.work({"retry.py": FIX})
    assert statuses(cli) == statuses(cli) == {"F1": "proven"}
    assert repo.git("-C", "lib", "rev-parse", "--show-toplevel") == str(repo.path / "lib")
