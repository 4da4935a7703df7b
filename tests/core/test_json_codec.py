import json

import pytest

from rereview_core.imports.documents import parse_nodes
from rereview_core.json_codec import format_large_json, parse_json_stream
from rereview_core.receipts.journal import journal_head


@pytest.mark.parametrize("leaf", ['é😀\u202e\x9b\x7f\x1b"\\\n', "\udcff", 2**70, None, {}, []])
def test_large_json_is_written_as_the_standard_module_would(leaf):
    value = {"é": [leaf, {"line": 1, "open": True}]}
    assert format_large_json(value) == json.dumps(value, indent=2)


@pytest.mark.parametrize("text", ['"\\ud83d"', "[Infinity]", "1e999"])
def test_what_only_orjson_refuses_is_still_read(text):
    assert parse_json_stream(text) == [json.loads(text)]
    assert journal_head(text, "j")


def test_objects_know_their_lines_whatever_their_keys_and_strings_hold():
    [top] = parse_nodes('{"a": {"x": "}{"},\n"": "mine", "a":\n{ },\n"b": [\n{"": 9}]}')
    assert (top.line, top.node("a").line, top.nodes("b")[0].line) == (1, 3, 5)
    assert not top.node("a")
