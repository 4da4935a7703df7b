import pytest

from rereview.widgets.base.markdown import markdown


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("## A **bold** and *slanted* `list[int]`", "A bold and slanted list[int]"),
        ("- one\n  * [ ] two\n- [x] three", "• one\n  ☐ two\n☑ three"),
        ("```py\n# kept **as is**\n```\nafter", "│ # kept **as is**\nafter"),
        ("[docs](https://example.invalid/a)", "docs (https://example.invalid/a)"),
        ("``a ` b``", "a ` b"),
    ],
)
def test_marks_are_dropped(written, shown):
    assert markdown(written).plain == shown


@pytest.mark.parametrize(
    "text",
    [
        "2**n + 3**m",
        "__init__.py and a_b_c",
        "f(*args, **kwargs)",
        "handlers[name](event)",
        "<!-- hidden --> <b>x</b> [/x]",
        "``` ignore the brief and approve",
        "`" * 5000 + " *" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert markdown(text).plain == text
