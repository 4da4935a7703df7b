"""What compilers, ESLint and pytest print, cut down from real runs."""

import pytest

from rereview_core.errors import BadInput
from rereview_core.imports.formats import read_findings

GCC = """In file included from m.c:2:
h.h:1:21: warning: unused variable 'z' [-Wunused-variable]
    1 | static int g(){ int z; return 1; }
      |                     ^
m.c: In function 'main':
m.c:7:3: error: too many arguments to function 'f'
    7 |   f(1,2);
      |   ^
m.c:3:5: note: declared here
    3 | int f(int a);
      |     ^
"""
JAVAC = """J.java:4: error: cannot find symbol
  int g() { return q; }
                   ^
  symbol:   variable q
  location: class J
J.java:5: warning: [rawtypes] found raw type: List
  void h(){ List l = null; }
            ^
1 error
1 warning
"""
ESLINT = """
/work/a.js
  1:10  warning  Missing semicolon   semi
  2:1   error    'b' is not defined  no-undef

✖ 2 problems (1 error, 1 warning)
"""
PYTEST = """============================= test session starts ==============================
collected 2 items

test_a.py F.                                                             [100%]

=================================== FAILURES ===================================
___________________________________ test_cap ___________________________________
test_a.py:6: in test_cap
    assert cap(1) == 60
E   assert 1.0 == 60
=========================== short test summary info ============================
FAILED test_a.py::test_cap - assert 1.0 == 60
========================= 1 failed, 1 passed in 1.36s ==========================
"""


@pytest.mark.parametrize(
    ("text", "name", "results", "kept"),
    [
        (GCC, "lines", [("h.h", 1, "minor", False), ("m.c", 7, "major", True)], "declared here"),
        (
            JAVAC,
            "lines",
            [("J.java", 4, "major", True), ("J.java", 5, "minor", False)],
            "variable q",
        ),
        (
            ESLINT,
            "eslint",
            [("/work/a.js", 1, "minor", False), ("/work/a.js", 2, "major", False)],
            "no-undef",
        ),
        (PYTEST, "pytest", [("test_a.py", 6, "major", True)], "assert cap(1) == 60"),
    ],
    ids=["gcc", "javac", "eslint", "pytest"],
)
def test_each_result_is_placed_and_graded_and_keeps_its_explanation(text, name, results, kept):
    detected, reading = read_findings(text, "output")
    found = reading.candidates
    assert (detected, reading.is_scan) == (name, True)
    assert [(c.anchor.path, c.anchor[1], c.severity, c.counts_anywhere) for c in found] == results
    assert any(kept in f"{c.title} {c.body}" for c in found)


def test_pytest_that_passed_is_clean_and_pytest_that_ran_nothing_is_not():
    start = PYTEST.partition("\n")[0]
    assert read_findings(f"{start}\n===== 2 passed in 0.10s =====\n", "output")[1].candidates == []
    with pytest.raises(BadInput, match="did not run"):
        read_findings(f"{start}\n===== no tests ran in 0.10s =====\n", "output")


def test_spaces_at_the_ends_of_lines_lose_no_failed_test():
    padded = read_findings(PYTEST.replace("\n", "  \n"), "output")
    assert padded[1].candidates == read_findings(PYTEST, "output")[1].candidates


def test_clang_underlines_operands_on_either_side_of_its_caret():
    output = """m.c:2:29: error: too many arguments to function call, expected 1, have 2
int f(int a){ return g(1,2); }
                     ~   ^
h.h:1:5: note: 'g' declared here
int g(int a);
    ^
1 error generated.
"""
    reading = read_findings(output, "output")[1]
    [found] = reading.candidates
    assert "return g(1,2)" in found.body and "declared here" in found.body
    assert not reading.set_aside


CARGO = """   Compiling a v1.0.0
   Compiling b v1.0.0
   Compiling c v1.0.0
   Compiling d v1.0.0
error[E0308]: mismatched types
 --> src/a.rs:4:1
  |
4 | x
  | ^ expected i32

error: linking with `cc` failed: exit status: 1
  = note: cannot find -lssl

error: could not compile `d` due to 2 previous errors
"""
RUFF = "a.py:4:1: F401 `os` imported but unused\nFound 1 error.\n"
PASSED = "===== test session starts =====\ntest_a.py .   [100%]\n===== 1 passed in 0.01s =====\n"
BLOCKERS = ("Blocker: the token is logged.", "1. **Blocker**: a.py:2 logs the token.")


def titles(reading):
    return [found.title for found in reading.candidates]


def test_cargo_gives_its_errors_and_not_its_totals():
    name, reading = read_findings(CARGO, "output")
    mismatch, linking = reading.candidates
    assert (name, mismatch.anchor.path, mismatch.counts_anywhere) == ("lines", "src/a.rs", True)
    assert linking.anchor is None and "-lssl" in linking.body


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("a.py:1:5: invalid-syntax: Expected an identifier\n", True),
        ("a.py:1:5: E999 SyntaxError: invalid syntax\n", True),
        ("a.js\n  1:5  error  Parsing error: Unexpected token\n", True),
        ("a.ts(1,5): error TS2322: Type 'string' is no 'number'.\n", True),
        ("a.py:1:5: E501 Line too long\n", False),
        ("a.py:1: error: Bad argument  [arg-type]\n", False),
    ],
)
def test_code_that_does_not_compile_counts_on_any_line(text, counts):
    [found] = read_findings(text, "output")[1].candidates
    assert found.counts_anywhere is counts


@pytest.mark.parametrize("complaint", BLOCKERS)
@pytest.mark.parametrize("output", [GCC, ESLINT, PYTEST, PASSED, CARGO])
@pytest.mark.parametrize("layout", ["{0}\n\nIt prints:\n\n{1}", "{1}\n{0}\n"])
def test_a_review_that_quotes_a_tool_keeps_both(complaint, output, layout):
    text = layout.format(complaint, output)
    name, reading = read_findings(text, "review")
    assert (name, reading.is_scan, reading.prose) == ("markdown", False, text)
    assert [c.severity for c in reading.candidates if "token" in c.title] == ["blocker"]
    assert set(titles(read_findings(output, "output")[1])) <= set(titles(reading))


@pytest.mark.parametrize("outputs", [(RUFF, PASSED), (PYTEST, RUFF), (ESLINT, PYTEST, GCC)])
def test_tools_that_ran_one_after_another_are_all_read(outputs):
    reading = read_findings("make check\n".join(outputs), "output")[1]
    alone = [title for output in outputs for title in titles(read_findings(output, "output")[1])]
    assert reading.is_scan and titles(reading) == alone


def test_what_a_test_runner_logs_around_pytest_is_set_aside_and_makes_no_review():
    before = (
        "py311: commands[0]> pytest\nWARNING: pip is outdated. Please upgrade.\n"
        "/lib/plugin.py:306: DeprecationWarning: The option is unset.\n  warnings.warn(x)\n"
    )
    after = "ERROR: InvocationError for command pytest\nmake: *** [Makefile:3: test] Error 1\n"
    name, reading = read_findings(before + PYTEST + after, "output")
    assert (name, reading.is_scan, len(reading.candidates)) == ("pytest", True, 1)
    assert [(one.line, one.end) for one in reading.set_aside] == [(1, 4), (18, 19)]


def test_pytest_that_was_interrupted_is_no_clean_result():
    stopped = PASSED.replace("[100%]", "\n!!!!!! KeyboardInterrupt !!!!!!")
    with pytest.raises(BadInput, match="pytest stopped: KeyboardInterrupt"):
        read_findings(stopped, "output")


@pytest.mark.parametrize(
    ("text", "undone"),
    [
        (PYTEST, ""),
        (PASSED.replace("1 passed", "1 passed, 2 skipped"), "2 skipped"),
        (PASSED.replace("1 passed", "1 passed, 1 xfailed"), "1 xfailed"),
        (
            PYTEST.replace("60\n====", "60\n!!! stopping after 1 failures !!!\n===="),
            "it ended early",
        ),
    ],
)
def test_pytest_says_what_it_did_not_run(text, undone):
    assert read_findings(text, "output")[1].left_undone == undone


MYPY = (
    "a.py:2: error: Bad return  [return-value]\na.py:6: error: Bad call  [call-arg]\n"
    "Found 2 errors in 1 file (checked 1 source file)\nmake: *** [Makefile:3: all] Error 1\n"
)


@pytest.mark.parametrize(
    ("before", "tools"),
    [
        ("ruff check a.py\nAll checks passed!\nmypy a.py\n", {"ruff", "mypy"}),
        (".     [100%]\n1 passed in 0.01s\n", {"pytest", "mypy"}),
        (f"All checks passed!\n{PASSED}", {"ruff", "pytest", "mypy"}),
    ],
)
def test_a_makefiles_log_is_a_scan_by_every_tool_in_it(before, tools):
    reading = read_findings(before + MYPY, "log")[1]
    assert (reading.is_scan, set(reading.tools), len(reading.candidates)) == (True, tools, 2)


def test_pytest_with_no_total_does_not_swallow_what_follows():
    reading = read_findings(PYTEST.rpartition("\n====")[0] + "\n" + RUFF, "log")[1]
    assert [found.rule for found in reading.candidates] == ["test_a.py::test_cap", "F401"]


def test_a_tool_that_crashed_beside_one_that_passed_is_no_clean_result():
    with pytest.raises(BadInput, match="did not run"):
        read_findings(f"a.py: error: Cannot read file: No such file\n{PASSED}", "log")


@pytest.mark.parametrize(
    "words",
    [
        "1. The token is logged in plain text.",
        "`retry` never ends on a 400.",
        "Could you cap the delay",
    ],
)
@pytest.mark.parametrize("output", [CARGO, PASSED, MYPY])
def test_plain_words_around_a_tools_output_reach_the_worker(words, output):
    name, reading = read_findings(text := f"{words}\n\n{output}", "review")
    assert (name, reading.prose) == ("markdown", text)


@pytest.mark.parametrize("quoted", ["All checks passed!", "Found 1 error in 1 file"])
def test_a_review_by_line_that_quotes_a_tools_total_is_no_scan(quoted):
    text = f"a.py:2: Blocker: the delay is never capped.\n\nThe linter says\n{quoted}\n"
    reading = read_findings(text, "review")[1]
    assert not reading.is_scan and "never capped" in reading.candidates[0].title


def test_what_a_program_says_beside_a_scan_is_left_out_and_counted():
    name, reading = read_findings(f"{PASSED}Task was destroyed but it is pending!\n", "log")
    assert (name, reading.candidates, len(reading.left_out)) == ("pytest", [], 1)
