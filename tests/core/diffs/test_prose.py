import pytest

from rereview_core.diffs.prose import headings, is_prose


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.md", "\ufeff# One #\r\n\r\n### C#\r\n#no\r\n", [(1, 1, "One"), (3, 3, "C#")]),
        ("a.md", "---\ntitle: x\n---\nOne\n===\n- item\n---\n", [(4, 1, "One")]),
        ("A.MD", "````\n```\n# no\n````\n## Two", [(5, 2, "Two")]),
        ("a.rst", "~~~\nOne\n~~~\n# no\n\nTwo\n===\n", [(2, 1, "One"), (6, 2, "Two")]),
        ("a.adoc", "== Two\ncode\n----\n", [(1, 2, "Two")]),
        ("a.org", "* One\n** Two\n", [(1, 1, "One"), (2, 2, "Two")]),
    ],
)
def test_headings(path, text, found):
    assert headings(path, text.split("\n")) == found


def test_a_text_file_that_a_program_reads_is_not_prose():
    names = ["docs/PLAN.md", "README", "notes.txt", "CMakeLists.txt", "dev-requirements.txt", "md"]
    assert [*filter(is_prose, names)] == names[:3]
