import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.agents.json_file import JsonFile
from rereview_core.errors import BadInput

WORDS = st.text('ab/*",:{}[]\\\n é', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(WORDS, VALUES, max_size=4),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from(["", ' // "a", }', " /* ] , */"]),
    st.data(),
)
def test_an_edit_changes_only_its_own_value(theirs, indent, comment, data):
    text = json.dumps(theirs, indent=indent).replace("\n", f"{comment}\n")
    file = JsonFile(text, "settings", relaxed=True)
    file.put(["hooks", "Stop", 0], {"x": 1})
    file.put(["hooks", "Stop", 1], "second")
    file.put(["hooks", "Stop", 0, "x"], [2])
    assert file.get([]) == {**theirs, "hooks": {"Stop": [{"x": [2]}, "second"]}}
    file.remove(["hooks", "Stop", data.draw(st.integers(0, 1))])
    file.remove(["hooks", "Stop", 0])
    assert file.get([]) == theirs
    assert file.text.count(comment or "\0") == text.count(comment or "\0")
    for key in data.draw(st.permutations(list(theirs))):
        del theirs[key]
        file.remove([key])
        assert file.get([]) == theirs


@pytest.mark.parametrize(
    "text",
    [
        '{\n    "a": 1e3,\n    "b": [1,2]\n}\n',
        '// Mine.\n{\n\t"a": "http://x" // Why.\n}',
        '{\n  "a": [1,],\n  /* "b": 2 */\n}\n',
    ],
)
def test_a_users_layout_and_comments_stay(text):
    file = JsonFile(text, "settings", relaxed=True)
    file.put(["ours"], {"x": 1})
    lines = iter(line.replace(",", "") for line in file.text.splitlines())
    assert all(line.replace(",", "") in lines for line in text.splitlines())
    file.remove(["ours"])
    assert file.text.replace(",", "") == text.replace(",", "")


def test_a_comment_is_refused_where_the_agent_would_refuse_it():
    with pytest.raises(BadInput, match="line 2, is not JSON"):
        JsonFile("{\n// Mine.\n}", "settings")
