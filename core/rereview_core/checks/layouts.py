"""Which files are tests: the `tests` setting, and its default."""

import re
from collections.abc import Sequence
from fnmatch import translate

from rereview_core.json_codec import parse_json

_FOLDERS = (
    *("tests/", "test/", "__tests__/", "spec/", "e2e/", "cypress/", "/t/", "*.Tests/", "*Tests/"),
    *("testdata/", "test-data/", "__fixtures__/", "__mocks__/", "__snapshots__/"),
    *("androidTest/", "integrationTest/", "testFixtures/"),
)
_FILES = (
    *("test_*", "test-*", "test.*", "tests.*", "*_test.*", "*_tests.*", "*-test.*", "*.test.*"),
    *("*.spec.*", "*_spec.rb", "*.cy.*", "*Test.*", "*Tests.*", "*.bats", "*.feature"),
    *("*.snap", "*.ambr", "*.golden", "/test", "run_tests*", "run-tests*", "runtests*"),
)
RUNNER_FILES = (
    *("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini"),
    *("noxfile.py", "jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.setup.*"),
    *("setupTests.*", ".mocharc*", "karma.conf.*", "ava.config.*", "playwright.config.*"),
    *("cypress.config.*", ".rspec", "phpunit.xml*", "nextest.toml"),
    # Python loads these before the runner, or in its place.
    *("sitecustomize.py", "usercustomize.py", "/pytest.py", "/pytest/", "/unittest.py"),
)
DEFAULT_TESTS = (*_FOLDERS, *_FILES, *RUNNER_FILES)

# Files that configure the runner among other things, and how a block of each begins.
_SECTION, _RULE = re.compile(r"^(?=\[)", re.M), re.compile(r"^(?=[^\s#])", re.M)
_BLOCKS = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "Cargo.toml"), _SECTION),
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile", "justfile", "Justfile"), _RULE),
}
_ABOUT_TESTS = re.compile(r"(?im)\A\[.*(test|tox).*|\A[\w.-]*(test|check)|^pytest\b")
_RUNNER_KEYS = ("jest", "mocha", "ava", "vitest")


class Patterns:
    """As in `.gitignore`, but `*` also matches `/`. The last pattern that matches decides."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules = [(not p.startswith("!"), _globs(p.removeprefix("!"))) for p in patterns]

    def match(self, path: str) -> bool:
        *folders, name = path.split("/")
        for includes, (glob, anchored, only_folders) in reversed(self._rules):
            above = (
                ["/".join(folders[: n + 1]) for n in range(len(folders))] if anchored else folders
            )
            own = () if only_folders else (path if anchored else name,)
            if any(map(glob.match, (*above, *own))):
                return includes
        return False


def _globs(pattern: str) -> tuple[re.Pattern[str], bool, bool]:
    core = pattern.removeprefix("./").rstrip("/")
    forms = {core.lstrip("/"), core.lstrip("/").replace("**/", "")}
    return re.compile("|".join(map(translate, forms))), "/" in core, pattern.endswith("/")


def may_configure_runner(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in _BLOCKS or name == "package.json"


def runner_lines(path: str, text: str) -> list[str]:
    """What such a file says about running the tests. A change elsewhere in it is one of code."""
    if blocks := _BLOCKS.get(path.rpartition("/")[2]):
        about_tests = "".join(filter(_ABOUT_TESTS.search, blocks.split(text)))
        return [line for line in about_tests.splitlines() if line.strip()]
    try:
        package = parse_json(text.encode(errors="replace"))
        scripts = [f"{k}: {v}" for k, v in package.get("scripts", {}).items() if "test" in k]
        return [*scripts, *(f"{key}: {package[key]}" for key in _RUNNER_KEYS if key in package)]
    except (ValueError, AttributeError):
        return []  # No runner can read it either.


def split_inline_tests(path: str, text: str) -> tuple[str, str]:
    """The code and the tests of a file that holds both, as Rust's do."""
    start = re.search(r"^#\[cfg\(test\)\]\s*mod \w+ \{", text, re.M)
    at = start.start() if start and may_hold_inline_tests(path) else len(text)
    return text[:at], text[at:]


def may_hold_inline_tests(path: str) -> bool:
    return path.endswith(".rs")
