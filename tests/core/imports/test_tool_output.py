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
