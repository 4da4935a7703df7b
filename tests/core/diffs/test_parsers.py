from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rereview_core.diffs.changes import parse_changes
from rereview_core.diffs.hunks import Line, parse_hunks
from rereview_core.diffs.model import Diff
from rereview_core.diffs.rows import lay_out
from rereview_core.errors import BadInput

RAW = b":100644 100644 aa bb M\0a b\0:100644 100755 cc cc R100\0old\0new\0"
HUNKS = "@@ -1,2 +1,2 @@ def f():\n same\n-old\r\n+new\n\\ No newline at end of file\n"
PATCH = b"diff --git a/a b b/a b\nindex aa..bb 100644\n--- a/a b\t\n+++ b/a b\t\n" + HUNKS.encode()
SCRAPS = [b"\n", b"\0", b"@@ ", b"\\", b"-", b"+", b"9" * 30, b"\xff", b"\nindex 0..0", b"\r", b":"]


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        scrap = draw(st.sampled_from(SCRAPS) | st.binary(max_size=3))
        data = data[:start] + scrap + data[start + draw(st.integers(0, 12)) :]
    return data


def test_a_hunk_keeps_numbers_endings_and_text():
    (hunk,) = parse_hunks(HUNKS)
    assert hunk.lines == (
        Line(" ", 1, 1, "same"),
        Line("-", 2, 0, "old\r"),
        Line("+", 0, 2, "new", newline=False),
    )
    assert hunk.text == HUNKS


@pytest.mark.parametrize("text", ["+x\n", "@@ -1 +1 @@\n-a\n", "@@ -1 +1 @@\n-a\n?\n+b\n"])
def test_damaged_hunks_are_refused(text):
    with pytest.raises(BadInput, match="damaged"):
        parse_hunks(text)


def test_entries_are_matched_to_their_hunks():
    diff = Diff(parse_changes(RAW), PATCH, None)
    edited, renamed = diff.files
    assert (diff.text(edited), diff.tally(edited), diff.length(edited)) == (HUNKS, (1, 1), 5)
    assert diff.hunks(renamed) == []
    assert diff.file("old") is diff.file("new") is renamed


@settings(max_examples=400)
@given(damaged(RAW) | st.just(RAW), damaged(PATCH))
def test_any_bytes_are_read_consistently_or_refused(raw, patch):
    with suppress(BadInput):
        diff = Diff(parse_changes(raw), patch, None)
        for file in diff.files:
            assert "\x1b" not in file.label
            hunks = diff.hunks(file)
            assert parse_hunks("".join(hunk.text for hunk in hunks)) == hunks
            shown = [line for row in lay_out(hunks) for line in getattr(row, "lines", ())]
            assert sorted(shown) == sorted(line for hunk in hunks for line in hunk.lines)
