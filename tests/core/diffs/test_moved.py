from rereview_core.diffs.hunks import parse_hunks
from rereview_core.diffs.moved import moved_lines

BLOCK = ["def helper(value):", "    checked = check(value)", "    return checked"]


def moves(removed, added):
    rows = [*(f"-{text}" for text in removed), " stays", *(f"+{text}" for text in added)]
    header = f"@@ -1,{len(removed) + 1} +1,{len(added) + 1} @@"
    found = moved_lines(parse_hunks("\n".join([header, *rows])))
    return {f"{line.sign}{line.old or line.new}": moved.other for line, moved in found.items()}


def test_both_ends_of_a_move_name_each_other():
    expected = {"-1": 3, "-2": 4, "-3": 5, "+3": 1, "+4": 2, "+5": 3}
    assert moves(BLOCK, ["# new", *BLOCK, "# new"]) == expected


def test_a_second_copy_is_new_code():
    assert sorted(moves(BLOCK, BLOCK * 2)) == ["+2", "+3", "+4", "-1", "-2", "-3"]


def test_an_edited_short_or_trivial_block_is_no_move():
    assert moves(BLOCK, [f"  {text}" for text in BLOCK]) == {}
    assert moves(BLOCK[:2], BLOCK[:2]) == {}
    assert moves(["}", "", "}"], ["}", "", "}"]) == {}
