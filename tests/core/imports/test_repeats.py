import pytest

from rereview_core.imports.model import Candidate
from rereview_core.imports.repeats import Known, Match, match_repeats
from rereview_core.review.anchors import Anchor

TITLE = "Retry delay has no upper bound"


def at(line, path="a.py"):
    return Anchor(path, line, line)


def said(title, anchor, rule="", body=""):
    return Candidate(title, body, "major", anchor, 1, rule=rule)


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (said(TITLE, at(40)), Match("F1", True)),
        (said(TITLE.upper() + ".", at(10)), Match("F1", True)),
        (said(TITLE, at(90)), Match("F1", False)),
        (said("The backoff between retries is unbounded", at(41)), Match("F1", False)),
        (said("No bound on the retry delay", None), Match("F1", False)),
        (said("Token is logged", at(40)), None),
        (said("Retry count is wrong", at(5, "b.py")), None),
    ],
)
def test_only_the_same_words_on_the_same_code_are_certain(candidate, expected):
    assert match_repeats([candidate], [Known("F1", (TITLE,), "", at(10), at(40))]) == [expected]


def test_a_second_result_of_a_waived_rule_is_new_even_on_the_old_line():
    known = [Known("F1", ("E501 Too long",), "", at(10), at(40), "E501")]
    results = [said("E501 Too long", at(line), "E501") for line in (10, 40)]
    assert match_repeats(results, known) == [None, Match("F1", True)]


def test_a_generic_title_with_no_place_needs_the_same_body():
    known = [Known("F1", ("Missing tests",), "For the parser.", None, None)]
    same, other = (said("Missing tests", None, body=b) for b in ("For the parser.", "For the CLI."))
    assert match_repeats([same], known) == [Match("F1", True)]
    assert match_repeats([other], known) == [Match("F1", False)]
