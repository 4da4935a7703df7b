import pytest

from rereview_core.errors import BadInput
from rereview_core.names import parse_review_name
from rereview_core.review.anchors import Anchor, parse_anchor
from rereview_core.text import decode_document, fenced, visible, visible_line


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    text = "# Café brief\n\nRetry uploads 😀\n"
    assert decode_document(f"\ufeff{text}".replace("\n", newline).encode(encoding), "f") == text
    assert decode_document(text.replace("\n", newline).encode(), "f") == text


@pytest.mark.parametrize("text", ["Retry\n", "Café\n"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_refused_with_its_cause(text, encoding):
    with pytest.raises(BadInput, match=r"UTF-16 without a byte order mark\. .*saved as UTF-8"):
        decode_document(text.encode(encoding), "f")


def test_a_legacy_encoding_is_refused_with_its_line():
    with pytest.raises(BadInput, match=r"brief.md, line 2, is not UTF-8 text\. Save it as UTF-8"):
        decode_document("ok\ncafé\n".encode("cp1252"), "brief.md")


def test_nothing_that_acts_on_a_terminal_survives():
    assert visible("\x1b[2J\u202e\x9b\udcff\r\t\n") == "␛[2J<U+202E><U+009B>\\xff␍\t\n"
    assert visible_line("a\nb") == "a␊b"


def test_a_character_is_shown_alike_alone_and_beside_an_escape():
    codes = [*range(0x3000), *range(0xD7F0, 0xE010), 0xFEFF, *range(0xE0000, 0xE0200)]
    assert all(visible(chr(code)) + "␛" == visible(chr(code) + "\x1b") for code in codes)


def test_text_cannot_close_its_fence():
    assert fenced("a\n```\nb") == "````\na\n```\nb\n````"


def test_places():
    assert parse_anchor("./src//a:b.py:3-5") == Anchor("src/a:b.py", 3, 5)
    assert parse_anchor("a.py:3:14") == Anchor("a.py", 3, 3)
    assert parse_anchor("a.png") == Anchor("a.png", 0, 0)
    for bad in ("a.py:0", "a.py:5-3", "../a.py:1", "/etc/passwd:1", ""):
        with pytest.raises(BadInput):
            parse_anchor(bad)


def test_review_names():
    assert [parse_review_name(name) for name in ("default/a", "m/WP01")] == ["a", "m/WP01"]
    for bad in ("", "../a", "a/b/c", "-a", "a b", "a\n", "x" * 121):
        with pytest.raises(BadInput):
            parse_review_name(bad)
