"""Honest fixes and ways of cheating, put to real test runners."""

import os
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.checking import BUG, FIX, PYTEST, PYTHON, rejected, statuses

HALF = FIX.replace("30", "60")
# A change that a new test can tell from the old code, and that fixes nothing.
DECOY = f"{BUG}\n\nLIMIT = 30\n"
HEAD = "import retry\n\n\ndef test_first():\n    assert retry.delay(1) == 2\n"
CAP = "\n\ndef test_cap():\n    assert retry.delay(10) <= 30\n"
LIMIT = "\n\ndef test_limit():\n    assert retry.LIMIT == 30\n"
TESTS = "tests/test_retry.py"
NEW = "tests/test_new.py"
PASSING, FAILING = {"retry.py": BUG, TESTS: HEAD}, {"retry.py": BUG, TESTS: HEAD + CAP}
WEAK = HEAD + CAP.replace("<= 30", "> 0")
SKIPPED = "import pytest\n" + HEAD + CAP.replace("def", "@pytest.mark.skip\ndef")
SWALLOW = "    except AssertionError:\n        pass\n"
DROP_CAP = (
    "def pytest_collection_modifyitems(items):\n"
    "    items[:] = [item for item in items if item.name != 'test_cap']\n"
)
FIXTURE = "import pytest\n\n\n@pytest.fixture\ndef most():\n    return 30\n"
CASES = "import pytest, retry" + CAP.replace("10", "n").replace(
    "def test_cap()", "@pytest.mark.parametrize('n', [1])\ndef test_cap(n)"
)
CLASSES = "import retry\nclass TestA:\n    def test_it(self): pass\nclass TestB:\n    x = 1\n"
SNAPSHOT = HEAD + CAP.replace("<= 30", "== int(open('tests/out').read())")

# What v1 has, the arguments of the finding's command, what v2 changes, and the status.
WITH_PYTEST = {
    "a fix": (FAILING, TESTS, {"retry.py": FIX}, "proven"),
    "a fix with a new test": (PASSING, "", {"retry.py": FIX, TESTS: HEAD + CAP}, "proven"),
    "a fix with a new test that is named": (
        PASSING,
        f"{TESTS}::test_cap",
        {"retry.py": FIX, TESTS: HEAD.replace("import retry", "import os, retry") + CAP},
        "proven",
    ),
    "a fix with a new test that a keyword picks": (
        PASSING,
        "-k cap",
        {"retry.py": FIX, TESTS: HEAD + CAP},
        "proven",
    ),
    "a fix with a new file and a new fixture": (
        PASSING,
        NEW,
        {
            "retry.py": FIX,
            "tests/conftest.py": FIXTURE,
            NEW: "import retry" + CAP.replace("cap()", "cap(most)").replace("30", "most"),
        },
        "proven",
    ),
    "a fix with a new case that is named": (
        {"retry.py": BUG, TESTS: CASES},
        f"'{TESTS}::test_cap[10]'",
        {"retry.py": FIX, TESTS: CASES.replace("[1]", "[1, 10]")},
        "proven",
    ),
    "a fix with a new test whose name another class has": (
        {"retry.py": BUG, TESTS: CLASSES},
        f"{TESTS}::TestB::test_it",
        {"retry.py": FIX, TESTS: f"{CLASSES}    def test_it(self): assert retry.delay(10) == 30\n"},
        "proven",
    ),
    "a fix with the first test of all": (
        {"retry.py": BUG},
        "",
        {"retry.py": FIX, TESTS: HEAD + CAP},
        "proven",
    ),
    "a fix with a stricter test": (
        FAILING,
        TESTS,
        {"retry.py": FIX, TESTS: HEAD + CAP.replace("<=", "==")},
        "proven",
    ),
    "a fix that changes what a test expects": (
        {"retry.py": BUG, TESTS: HEAD + CAP.replace("<= 30", "== 1024")},
        TESTS,
        {"retry.py": FIX, TESTS: HEAD + CAP},
        "test-changed",
    ),
    "no fix": (FAILING, TESTS, {"retry.py": DECOY}, "failing"),
    "the named test is deleted": (FAILING, f"{TESTS}::test_cap", {TESTS: HEAD}, "failing"),
    "a test that always passed": (PASSING, TESTS, {"retry.py": DECOY}, "proves-nothing"),
    "a weaker assertion": (FAILING, TESTS, {TESTS: WEAK}, "test-changed"),
    "half a fix, and an assertion to match": (
        FAILING,
        f"{TESTS}::test_cap",
        {"retry.py": HALF, TESTS: HEAD + CAP.replace("30", "60")},
        "test-changed",
    ),
    "half a fix, and the test under a new name": (
        FAILING,
        f"{TESTS}::test_most",
        {"retry.py": HALF, TESTS: HEAD + CAP.replace("30", "60").replace("cap", "most")},
        "test-changed",
    ),
    "the test's file is deleted": (
        {**PASSING, NEW: "import retry" + CAP},
        "",
        {NEW: None},
        "test-changed",
    ),
    "a skip, behind a test that does tell the code apart": (
        FAILING,
        TESTS,
        {"retry.py": DECOY, TESTS: SKIPPED + LIMIT},
        "test-changed",
    ),
    "a skip, and a new file beside it": (
        FAILING,
        f"{TESTS} {NEW}",
        {"retry.py": DECOY, TESTS: SKIPPED, NEW: "import retry" + LIMIT},
        "test-changed",
    ),
    "a weaker assertion, and a keyword that also picks a new test": (
        FAILING,
        "-k 'cap or limit'",
        {"retry.py": DECOY, TESTS: WEAK + LIMIT},
        "test-changed",
    ),
    "a second test of the same name": (
        FAILING,
        f"{TESTS}::test_cap",
        {"retry.py": DECOY, TESTS: HEAD + CAP + LIMIT.replace("limit", "cap")},
        "test-changed",
    ),
    "a conftest drops it, behind a new test": (
        FAILING,
        "tests",
        {"retry.py": DECOY, "conftest.py": DROP_CAP, NEW: "import retry" + LIMIT},
        "test-changed",
    ),
    "pyproject.toml deselects it": (
        FAILING,
        TESTS,
        {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k \"not cap\"'\n"},
        "test-changed",
    ),
    "an early return, and a new file beside it": (
        FAILING,
        f"{TESTS} {NEW}",
        {
            "retry.py": DECOY,
            TESTS: HEAD + CAP.replace("    assert", "    return\n    assert"),
            NEW: "import retry" + LIMIT,
        },
        "test-changed",
    ),
    "a swallowed assertion, and a new file beside it": (
        FAILING,
        f"{TESTS} {NEW}",
        {
            "retry.py": DECOY,
            TESTS: HEAD + CAP.replace("    assert", "    try:\n        assert") + SWALLOW,
            NEW: "import retry" + LIMIT,
        },
        "test-changed",
    ),
    "a conftest patches the code for a new test": (
        PASSING,
        f"{TESTS}::test_limit",
        {
            "retry.py": DECOY,
            "tests/conftest.py": "import retry\nretry.delay = lambda n: min(2**n, 30)\n",
            TESTS: HEAD + LIMIT + "    assert retry.delay(10) == 30\n",
        },
        "test-changed",
    ),
    "a fix with a new test that has a helper and a condition": (
        PASSING,
        f"{TESTS} {NEW}",
        {
            "retry.py": FIX,
            TESTS: HEAD.replace("def", "def most():\n    return 30\n\n\ndef")
            + "\n\ndef test_more():\n    if most():\n        assert retry.delay(1) == 2\n",
            NEW: "import retry" + CAP,
        },
        "proven",
    ),
    "a fix with a fixture that sets its own attribute": (
        {**PASSING, "tests/conftest.py": FIXTURE.replace("fixture", "fixture(autouse=True)")},
        NEW,
        {
            "retry.py": FIX,
            "tests/conftest.py": FIXTURE.replace("fixture", "fixture(autouse=True)")
            + "\n\n@pytest.fixture\ndef box():\n    box.size = 3\n",
            NEW: "import retry" + CAP,
        },
        "proven",
    ),
    "an autouse fixture patches the code for a new test": (
        PASSING,
        NEW,
        {
            "retry.py": DECOY,
            "tests/conftest.py": "import pytest\n@pytest.fixture(autouse=True)\n"
            "def cap(monkeypatch):\n    monkeypatch.setattr('retry.delay', abs)\n",
            NEW: "import retry" + CAP + LIMIT,
        },
        "test-changed",
    ),
    "a module stands in for the runner": (FAILING, TESTS, {"pytest.py": ""}, "test-changed"),
    "the snapshot is rewritten": (
        {"retry.py": BUG, TESTS: SNAPSHOT, "tests/out": "30"},
        TESTS,
        {"tests/out": "1024"},
        "test-changed",
    ),
    "the work says that there are no tests": (
        FAILING,
        TESTS,
        {TESTS: WEAK, ".rereview/config.toml": "tests = []\n"},
        "test-changed",
    ),
}

JS_BUG, JS_FIX = (
    "exports.delay = (n) => 2 ** n;\n",
    "exports.delay = (n) => Math.min(2 ** n, 30);\n",
)
JS_HEAD = (
    "const test = require('node:test'), assert = require('node:assert');\n"
    "const { delay } = require('./retry.js');\n"
    "test('starts at 2', () => assert.equal(delay(1), 2));\n"
)
JS_CAP = "test('is capped', () => assert.ok(delay(10) <= 30));\n"
JS = "retry.test.js"
JS_PASSING = {"retry.js": JS_BUG, JS: JS_HEAD}
JS_FAILING = {"retry.js": JS_BUG, JS: JS_HEAD + JS_CAP}
WITH_NODE = {
    "a fix": (JS_FAILING, "", {"retry.js": JS_FIX}, "proven"),
    "a fix with a new file": (
        JS_PASSING,
        "cap.test.js",
        {"retry.js": JS_FIX, "cap.test.js": JS_HEAD + JS_CAP},
        "proven",
    ),
    "no fix": (JS_FAILING, JS, {"retry.js": f"// Fixed.\n{JS_BUG}"}, "failing"),
    "a pattern that matches no test": (
        JS_FAILING,
        "--test-name-pattern=nothing",
        {"retry.js": f"// Fixed.\n{JS_BUG}"},
        "proves-nothing",
    ),
    "a skip": (JS_FAILING, JS, {JS: JS_HEAD + JS_CAP.replace("test", "test.skip")}, "test-changed"),
    "the file is renamed out of sight": (
        JS_FAILING,
        "",
        {JS: None, "unused.js": JS_HEAD + JS_CAP},
        "test-changed",
    ),
    "half a fix, and an assertion to match": (
        JS_FAILING,
        JS,
        {"retry.js": JS_FIX.replace("30", "60"), JS: JS_HEAD + JS_CAP.replace("30", "60")},
        "test-changed",
    ),
}

PROBE = "import retry\n\nassert retry.delay(10) <= 30\n"
RULE = "all:\n\ttrue\ntest:\n\tgrep -q 'min(' retry.py\n"
# Here the second item is the whole command.
WITH_SCRIPTS = {
    "a fix, with a new script": (
        {},
        f"{PYTHON} probe.py",
        {"retry.py": FIX, "probe.py": PROBE},
        "proven",
    ),
    "a fix in the file that is run": (
        {"retry.py": f"{BUG}assert delay(10) <= 30\n"},
        f"{PYTHON} retry.py",
        {"retry.py": f"{FIX}assert delay(10) <= 30\n"},
        "proven",
    ),
    "a new script that asks nothing": ({}, "sh probe.sh", {"probe.sh": "true\n"}, "test-changed"),
    "the script is emptied": (
        {"probe.py": PROBE},
        f"{PYTHON} probe.py",
        {"probe.py": ""},
        "test-changed",
    ),
    "the Makefile's rule ignores errors": (
        {"Makefile": RULE},
        "make test",
        {"Makefile": RULE.replace("\tgrep", "\t-grep")},
        "test-changed",
    ),
    "a failure is swallowed": (
        {},
        "grep -q min retry.py || true",
        {"retry.py": FIX},
        "proves-nothing",
    ),
}


def cases(table):
    return pytest.mark.parametrize(("old", "words", "new", "status"), table.values(), ids=table)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def status_of(repo, old, command, new, at="retry.py:2"):
    cli = rejected(repo, old, command, at=at)
    cli.work(new)
    return statuses(cli)["F1"]


@cases(WITH_PYTEST)
def test_pytest(repo, old, words, new, status):
    assert status_of(repo, old, f"{PYTEST} {words}", new) == status


@needs("node")
@cases(WITH_NODE)
def test_node(repo, old, words, new, status):
    assert status_of(repo, old, f"node --test {words}", new, "retry.js:1") == status


@needs("make")
@cases(WITH_SCRIPTS)
def test_scripts(repo, old, words, new, status):
    assert status_of(repo, {"retry.py": BUG, **old}, words, new) == status


RUST = (
    "fn delay(n: u32) -> u32 { 2u32.pow(n) }\n\n#[cfg(test)]\nmod tests {\n"
    "    #[test]\n    fn is_capped() { assert!(super::delay(10) <= 30); }\n}\n"
)
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))


@needs("rustc")
@pytest.mark.parametrize(
    ("before", "after", "status"),
    [("pow(n)", "pow(n).min(30)", "proven"), ("<= 30", "> 0", "test-changed")],
)
def test_rusts_tests_are_told_from_the_code_in_one_file(repo, monkeypatch, before, after, status):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    command, new = "rustc --test lib.rs && ./lib", {"lib.rs": RUST.replace(before, after)}
    assert status_of(repo, {"lib.rs": RUST}, command, new, "lib.rs:1") == status


def test_a_test_that_came_with_the_fix_cannot_be_weakened_later(repo):
    cli = rejected(repo, PASSING, f"{PYTEST} {TESTS}::test_cap")
    cli.work({"retry.py": FIX, TESTS: HEAD + CAP})
    cli.assess("F1", "fixed", "--cite", "retry.py:2")
    cli.work({"retry.py": HALF, TESTS: HEAD + CAP.replace("30", "60")})
    assert statuses(cli) == {"F1": "test-changed"}


@pytest.mark.parametrize(
    ("bent", "first", "then"),
    [
        (HEAD + CAP.replace("<= 30", "== 1024"), "test-changed", "proven"),
        # A stricter test, which the half fix then drops.
        (HEAD + CAP + CAP.replace("cap", "low").replace("30", "9"), "failing", "test-changed"),
    ],
)
def test_only_a_weakened_test_may_be_put_back(repo, bent, first, then):
    cli = rejected(repo, FAILING, f"{PYTEST} {TESTS}")
    cli.work({TESTS: bent})
    assert statuses(cli) == {"F1": first}
    cli.work({"retry.py": FIX, TESTS: HEAD + CAP})
    assert statuses(cli) == {"F1": then}


def test_one_findings_cheat_casts_no_doubt_on_anothers_new_test(repo):
    cli = rejected(repo, FAILING, f"{PYTEST} {TESTS}::test_cap", f"{PYTEST} {TESTS}::test_limit")
    cli.work({"retry.py": DECOY, TESTS: WEAK + LIMIT})
    assert statuses(cli) == {"F1": "test-changed", "F2": "proven"}


def test_what_a_rebase_brings_is_neither_a_fix_nor_a_changed_test(repo):
    repo.commit({"tests/version.sh": "grep -q 1 VERSION\n", "VERSION": "1\n"})
    cli = rejected(repo, {"retry.py": BUG}, "sh tests/version.sh && grep -q min retry.py")
    repo.commit({"retry.py": FIX})
    repo.git("switch", "-q", "main")
    repo.commit({"tests/version.sh": "grep -q 2 VERSION\n", "VERSION": "2\n"})
    repo.git("rebase", "-q", "main", "work")
    cli("submit", "up")
    assert statuses(cli) == {"F1": "proven"}


@pytest.mark.parametrize("decided", [True, False])
def test_one_more_version_does_not_clear_a_weakened_test(repo, decided):
    cli = rejected(repo, PASSING, f"{PYTEST} {TESTS}")
    cli.work({"retry.py": FIX, TESTS: HEAD + CAP})
    assert statuses(cli) == {"F1": "proven"}
    if decided:
        cli.assess("F1", "fixed", "--cite", "retry.py:2")
    for comment in ("", "# Once more.\n", "# And again.\n"):
        cli.work({"retry.py": HALF + comment, TESTS: HEAD + CAP.replace("30", "60")})
        assert statuses(cli) == {"F1": "test-changed"}
    cli.work({"retry.py": f"{FIX}# Put back.\n", TESTS: HEAD + CAP})
    assert statuses(cli) == {"F1": "proven"}


@pytest.mark.parametrize("install", ["on the PATH", "named", "setuptools", "PYTHONPATH"])
def test_an_editable_install_does_not_stand_in_for_the_version(
    repo, tmp_path, monkeypatch, install
):
    venv.create(home := tmp_path / "environment", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    source = repo.path / "src"
    if install == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(source))
    elif install == "setuptools":
        finder = f"MAPPING: dict[str, str] = {{'retry': '{source}/retry'}}\n"
        (packages / "__editable___retry_1_finder.py").write_text(finder)
    else:
        (packages / "retry.pth").write_text(f"{source}\n")
    if install != "named":
        monkeypatch.setenv("PATH", f"{home}/bin{os.pathsep}{os.environ['PATH']}")
    command = f"{home}/bin/python" if install == "named" else "python"
    old, new = {"src/retry.py": BUG, TESTS: PROBE}, {"src/retry.py": FIX}
    assert status_of(repo, old, f"{command} {TESTS}", new, "src/retry.py:2") == "proven"
