import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.checks.edits import Edited, Layout, changed_test
from rereview_core.checks.proof_patterns import matches
from rereview_core.errors import BadInput


@pytest.mark.parametrize(
    "argument", ["tests/test_a.py", "tests/a.py::T::test_b", "'a.py::test_b[x=1 2]'", '"my tests"']
)
def test_a_pattern_takes_one_argument(argument):
    assert matches("pytest -q {}", f"pytest -q {argument}")


@pytest.mark.parametrize(
    "argument",
    [
        *(
            "a b",
            "a;b",
            "a&&b",
            "a|b",
            "a\nb",
            "a>b",
            "$(b)",
            "`b`",
            '"$(b)"',
            "$B",
            "*",
            "~",
            "a\\",
        ),
        *("{a,b}", "a[bc]", "'a", "", "''", "-pevil", "'-p'", "''-p", "@options", "SHELL=b", "a #"),
    ],
)
def test_a_pattern_takes_no_shell_text_and_no_option(argument):
    assert not matches("pytest {}", f"pytest {argument}")


@given(st.text("a -'\"\\$;*`\n", max_size=6).map(lambda text: f"'a'{text}"))
def test_the_shell_agrees_that_it_is_one_argument(argument):
    if matches("set -- {}", line := f"set -- {argument}"):
        assert subprocess.check_output(["sh", "-c", f"{line}\necho $#"]) == b"1\n"


@pytest.mark.parametrize(
    "pattern", ["pytest", "{}", "a && {}", "sh -c {}", "bash -ec {}", "eval {}", "a '{}'", "a > {}"]
)
def test_a_pattern_that_would_accept_anything_is_an_error(pattern):
    with pytest.raises(BadInput, match="one argument"):
        matches(pattern, "anything")


@pytest.mark.parametrize(
    ("setting", "tests", "code"),
    [
        (
            None,
            "a/tests/b/c.json test_a.py a_test.go a.spec.ts a/conftest.py src/test/ATest.java "
            "__snapshots__/a.snap jest.config.js spec/a_spec.rb App.Tests/A.cs t/a.t",
            "latest.py contest/a.py src/attest.go testing.py a/t/b.py spec.md pyproject.toml",
        ),
        (
            ["qa/", "/probe.sh", "!qa/lib/"],
            "qa/a x/qa/b probe.sh",
            "tests/a qa qa/lib/a x/probe.sh",
        ),
        (["src/**/check_*", "checks"], "src/check_a src/a/b/check_a checks/a", "check_a"),
    ],
)
def test_which_files_are_tests(setting, tests, code):
    is_test = Layout(setting).is_test
    assert list(filter(is_test, f"{tests} {code}".split())) == tests.split()


@pytest.mark.parametrize(
    ("path", "old", "of_code", "of_tests"),
    [
        ("pyproject.toml", "[project]\nv = 1\n[tool.pytest]\nx = 2\n", ("1", "3"), ("2", "3")),
        (
            "package.json",
            '\ufeff{"version": "1", "scripts": {"test": "a 2"}}',
            ("1", "3"),
            ("2", "3"),
        ),
        ("Makefile", "all:\r\n\tcc 1\r\ncheck:\r\n\trun 2\r\n", ("1", "3"), ("2", "3")),
    ],
)
def test_in_a_projects_settings_only_the_runners_part_is_a_test(path, old, of_code, of_tests):
    tests_in = Layout(None).tests_in
    assert tests_in(Edited(path, old, old.replace(*of_code))) is None
    assert tests_in(Edited(path, old, old.replace(*of_tests))).removed


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ("a\nb\nc\nd\n", None),
        ("c\r\n\r\n  a\r\nb\r\n", None),
        ("new\na\nb\nC\n", "t:4: 1 line removed or altered"),
        ("a\n# b\n# c\n", "t:2: 2 lines removed or altered"),
        ("a\n@pytest.mark.skip\nb\nc\n", "t:2: 1 skip added"),
        ("", "t: 3 lines removed or altered"),
        (None, "t is deleted"),
    ],
)
def test_only_a_change_that_may_ask_for_less_is_pointed_out(new, said):
    file = Edited("t", "a\nb\nc\n", new)
    changed = changed_test(file, file)
    assert (changed and changed.describe()) == said
