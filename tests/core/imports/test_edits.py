import pytest

from rereview_core.errors import BadInput
from rereview_core.imports.edits import merge, split_at
from rereview_core.imports.markdown import split_markdown
from rereview_core.imports.model import Candidate
from rereview_core.review.anchors import Anchor

[FINDING] = split_markdown("\n## Issue 1: No cap\nIt grows.\n\nnit: `b.py:7` has a typo.\n")


def test_each_half_of_a_split_has_its_own_title_place_and_line():
    first, second = split_at(FINDING, 2)
    assert first[:5] == ("No cap", "## Issue 1: No cap\nIt grows.", "major", None, 2)
    assert (second.title, second.severity) == ("`b.py:7` has a typo", "note")
    assert (second.anchor, second.source_line) == (Anchor("b.py", 7, 7), 5)


@pytest.mark.parametrize("index", [0, 4, -1])
def test_a_split_needs_text_on_both_sides(index):
    with pytest.raises(BadInput, match="both sides"):
        split_at(FINDING, index)


def test_a_merge_loses_no_title_text_or_place():
    merged = merge(
        [
            Candidate("One", "", "minor", Anchor("a.py", 1, 1), 1),
            Candidate("Two", "Why.", "blocker", Anchor("a.py", 9, 9), 2),
        ]
    )
    assert merged[:4] == ("One", "Two\n\nWhy.\n\nAt a.py:9.", "blocker", Anchor("a.py", 1, 1))
