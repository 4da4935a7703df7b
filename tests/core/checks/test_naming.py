import pytest

from rereview_core.checks.edits import Edited
from rereview_core.checks.naming import names_new_test

OLD = "class TestA:\n    def test_old(self): pass\nfunc TestOld(t) {}\nit('is old', f)\n"
ADDED = "func TestNew(t) {}\nit('is new', f)\nfn is_new() {}\ndef test_new(): assert 4 # pytest\n"
EDITS = [Edited("tests/test_a.py", OLD, OLD + ADDED), Edited("tests/test_b.py", None, "")]


@pytest.mark.parametrize(
    ("command", "is_new"),
    [
        ("go test ./... -run '^TestNew$'", True),
        ("go test ./... -run TestOld", False),
        ("npx jest -t 'is new'", True),
        ("node --test --test-name-pattern='is old'", False),
        ("cargo test tests::is_new", True),
        ("python -m unittest tests.test_a.test_new", True),
        ("python -m unittest tests.test_a.TestA.test_old", False),
        ("python -m unittest tests.test_b", True),
        ("cd tests && pytest ./test_b.py", True),
        ("python -m pytest -n 4 tests", False),
    ],
)
def test_a_commands_words_tell_whether_its_test_is_new(command, is_new):
    assert names_new_test(command, EDITS, OLD) == is_new
