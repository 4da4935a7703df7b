import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.diffs.words import changed_words, pair_lines


def marked(old, new):
    sides = zip((old, new), changed_words(old, new), strict=True)
    return [[text[start:end] for start, end in spans] for text, spans in sides]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return 2 ** n", "return min(2 ** n, 60)", [[], ["min(", ", 60)"]]),
        ("the quick fox ran", "the slow dog ran", [["quick fox"], ["slow dog"]]),
        ("max_size = 1", "min_size = 1", [["max"], ["min"]]),
        ("a\r", "a", [["\r"], []]),
        ("名前は田中", "名前は中村", [["田"], ["村"]]),
        ("x " * 9000 + "a;", "x " * 9000 + "b;", [["a"], ["b"]]),
    ],
    ids=["wrapped", "phrase", "name", "ending", "unspaced", "long"],
)
def test_only_what_changed_is_marked(old, new, expected):
    assert marked(old, new) == expected


@given(st.text("ab (é\t", max_size=20), st.text("ab (é\t", max_size=20))
def test_outside_the_marks_the_lines_agree(old, new):
    def unmarked(text, spans):
        kept = (c for i, c in enumerate(text) if not any(a <= i < b for a, b in spans))
        return "".join("".join(kept).split())

    before, after = changed_words(old, new)
    assert unmarked(old, before) == unmarked(new, after)
    assert bool(before or after) == (old != new)


def test_lines_pair_by_likeness_not_position():
    old = ["value = load(key)", "print(total)"]
    new = ["try:", "    value = load(key, 5)", "except KeyError:", "    pass"]
    assert pair_lines(old, new) == [(0, 1)]


def test_a_huge_edit_pairs_by_position():
    old = [f"row {n} a" for n in range(200)]
    assert pair_lines(old, [f"{line} b" for line in old]) == [(n, n) for n in range(200)]
