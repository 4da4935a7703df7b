import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.review.anchors import Anchor
from rereview_core.tracking.line_map import MOST_OPEN_ROWS, LineMap
from rereview_core.tracking.source import Source
from tests.bench.tracking import by_greedy_match, by_tracker, make_case, score

CART = """\
class Cart {
    private final List<Item> items = new ArrayList<>();

    int total(int discount) {
        int sum = 0;
        for (Item item : items) {
            sum += item.price() * item.count();
        }
        return applyDiscount(sum, discount, Rounding.DOWN);
    }

    void clear() {
        audit.record("cart cleared",
            owner.name());
        items.clear();
    }

    boolean isEmpty() {
        return items.size() == 0;
    }
}
"""
LINES = CART.splitlines(keepends=True)


def follow(old, new, first, last=None):
    mapping = LineMap(Source(old.splitlines()), Source(new.splitlines()))
    anchor, status, _ = mapping.locate(Anchor("f", first, last or first), "f")
    return status if status == "gone" else (status, anchor.first, anchor.last)


def edited(old, new):
    assert CART.count(old) == 1
    return CART.replace(old, new)


@pytest.mark.parametrize(
    ("new", "lines", "expected"),
    [
        pytest.param(CART + "// end\n", (7,), ("same", 7, 7), id="untouched"),
        pytest.param("// a\n// b\n" + CART, (4, 10), ("moved", 6, 12), id="pushed down"),
        pytest.param("// a\n" + CART, (11,), ("moved", 12, 12), id="blank line"),
        pytest.param("// a\n" + CART, (3, 11), ("moved", 4, 12), id="blank edges"),
        pytest.param(textwrap.indent(CART, "  "), (7,), ("changed", 7, 7), id="re-indented"),
        pytest.param(edited("item.price()", "item.net()"), (7,), ("changed", 7, 7), id="edited"),
        pytest.param(edited("item.price()", "net"), (4, 10), ("changed", 4, 10), id="inside"),
        pytest.param(edited("= 0;\n        f", "= 0;\n\n        f"), (4, 10), ("changed", 4, 11)),
        pytest.param(
            edited("size() == 0", "isEmpty()"), (19,), ("changed", 19, 19), id="rewritten"
        ),
        pytest.param(
            edited("(sum, discount, ", "(\n            sum,\n            discount,\n            "),
            (9,),
            ("changed", 9, 12),
            id="split",
        ),
        pytest.param(edited('",\n            o', '", o'), (14,), ("changed", 13, 13), id="joined"),
        pytest.param(edited("        items.clear();\n", ""), (15,), "gone", id="deleted"),
        pytest.param("".join(LINES[:11] + LINES[17:]), (12, 16), "gone", id="method deleted"),
        pytest.param("".join(LINES[:11] + LINES[17:]), (16,), "gone", id="its brace too"),
        pytest.param("".join(LINES[:14] + LINES[15:]), (13, 15), ("changed", 13, 14), id="cut"),
        pytest.param(
            "".join(LINES[:3] + LINES[11:17] + LINES[3:11] + LINES[17:]),
            (12, 16),
            ("moved", 4, 8),
            id="method moved",
        ),
        pytest.param(CART + "// end\n", (22,), "gone", id="past the end"),
        pytest.param("", (1,), "gone", id="emptied"),
    ],
)
def test_edits(new, lines, expected):
    assert follow(CART, new, *lines) == expected


def test_a_refilled_comment_follows_its_words():
    prose = (
        "The cache keeps each answer until its source changes, and drops the oldest entries "
        "when memory runs short, so callers must never assume that a second request is free."
    )
    old, new = (textwrap.indent(textwrap.fill(prose, width), "# ") for width in (45, 70))
    assert old.splitlines()[2].startswith("# memory runs")
    assert "memory runs short" in new.splitlines()[1]
    assert follow(old, new, 3)[:2] == ("changed", 2)


def test_near_identical_lines_keep_their_own_partners():
    names = ["north", "south", "east", "west", "up", "down"]
    old = "".join(f"grid.set({name}Cell, {name}Value, true);\n" for name in names)
    new = "".join(f"board.put({name}Cell, {name}Value);\n" for name in names if name != "east")
    found = [follow(old, new, line) for line in range(1, 7)]
    assert [f if f == "gone" else f[1] for f in found] == [1, 2, "gone", 3, 4, 5]


def test_imports_that_were_edited_and_sorted_anew_are_followed():
    modules = {"anchors": "review", "drafts": "log", "errors": "", "events": "log", "text": ""}
    old = [f"from core.{name} import {name.title()}, read_{name}" for name in modules]
    new = [
        line.replace("core.", f"core.{folder}.") if folder else line
        for line, folder in zip(old, modules.values(), strict=True)
    ]
    before, after = ("\n".join([*lines, CART]) for lines in (old, sorted(new)))
    assert [sorted(new)[follow(before, after, n)[1] - 1] for n in range(1, 6)] == new


def test_one_surviving_copy_is_given_to_one_line():
    old = "start();\nretry(connection, 3);\nretry(connection, 3);\nfinish();\n"
    new = "start();\nretry(connection, 5);\nfinish();\n"
    assert [follow(old, new, line) for line in (2, 3)].count("gone") >= 1


def test_a_line_with_two_equally_good_homes_is_unsure():
    body = [f"step_number_{n}(alpha, beta, gamma_{n})" for n in range(30)]
    line = "flush_pending_writes(journal, force=True)"
    old = [*body[:15], line, *body[15:]]
    new = [*body[:5], line, *body[5:25], line, *body[25:]]
    location = LineMap(Source(old), Source(new)).locate(Anchor("f", 16, 16), "f")
    assert (location.status, location.unsure) == ("gone", True)


def test_a_huge_rewrite_is_decided_in_pieces():
    old = "".join(f"register(handler_{n}, {n * 7})\n" for n in range(MOST_OPEN_ROWS + 1))
    new = "setup()\n" + old.replace("register", "app.register")
    assert [follow(old, new, n)[1] for n in (1, 60, 61, 1400)] == [2, 61, 62, 1401]


TEXTS = st.lists(st.sampled_from([*CART.splitlines(), "", " ", "\r", "_", "\udce9"]), max_size=25)


@given(TEXTS, TEXTS, st.randoms(use_true_random=False))
def test_statuses_keep_their_promises_in_any_order_of_asking(old, new, rng):
    anchors = [Anchor("f", n, n + rng.randint(0, 3)) for n in range(1, len(old) + 2)]
    forwards, backwards = (LineMap(Source(old), Source(new)) for _ in range(2))
    locations = [forwards.locate(anchor, "f") for anchor in anchors]
    assert locations[::-1] == [backwards.locate(anchor, "f") for anchor in anchors[::-1]]
    for anchor, (found, status, _) in zip(anchors, locations, strict=True):
        if status in ("gone", "same"):
            assert found == anchor
        else:
            assert 1 <= found.first <= found.last <= len(new)
        if status in ("moved", "changed"):
            unchanged = old[anchor.first - 1 : anchor.last] == new[found.first - 1 : found.last]
            assert unchanged == (status == "moved")


def test_seeded_edits_of_a_real_file():
    with open(textwrap.__file__, encoding="utf-8") as file:
        lines = file.read().splitlines()
    cases = [make_case("Python", lines, random.Random(seed)) for seed in range(8)]
    ours, greedy = (score(cases, method)["All"] for method in (by_tracker, by_greedy_match))
    assert ours["right"] >= 0.87 * ours.total()
    assert ours["right"] > greedy["right"]
    assert ours["wrong"] < 0.6 * greedy["wrong"]
