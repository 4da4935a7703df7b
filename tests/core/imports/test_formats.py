import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rereview_core.errors import BadInput
from rereview_core.imports.formats import FORMATS, read_findings
from rereview_core.review.anchors import Anchor
from tests.core.imports.samples import SAMPLES, diagnostic, sarif, sarif_result


def read(text, format_name=None):
    return read_findings(text, "input", format_name)[1]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_detected_and_reads_alike(name):
    format_name, text, lines = SAMPLES[name]
    detected, reading = read_findings(text, name)
    assert detected == format_name
    assert [(c.title, c.severity, c.anchor, c.source_line) for c in reading.candidates] == [
        ("No cap", "major", Anchor("app.py", 3, 4), lines[0]),
        ("Poor name", "minor", Anchor("util.py", 7, 7), lines[1]),
    ]
    assert read(text, format_name.upper()) == reading


@pytest.mark.parametrize(
    "text",
    [
        '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x"}}}]}',
        '{"version": "2.1.0", "runs": [{"results": null}]}',
        '{"version": "2.1.0", "runs": []}',
        '{"version": "2.1.0", "runs": null}',
        sarif(invocations=[{"executionSuccessful": False}]),
        "ruff failed\n  Cause: Failed to parse ruff.toml",
        f"warning: No Python files found under the given path(s)\n{sarif()}",
        "bash: line 1: ruff: command not found",
        "warning: No Python files found under the given path(s)\nAll checks passed!",
        "nope.py:1:1: E902 No such file or directory (os error 2)\nFound 1 error.",
        '{"type": "thread.started"}\n{"type": "turn.failed", "error": {"message": "quota"}}',
        '{"type": "thread.started"}',
    ],
)
def test_a_scan_that_did_not_run_is_an_error(text):
    with pytest.raises(BadInput, match="no clean result") as caught:
        read(text)
    assert caught.value.code == "scan-failed"


@pytest.mark.parametrize(
    "text", [sarif(), '{"diagnostics": []}', '{"source": {"name": "x"}}', "All checks passed!\n"]
)
def test_a_clean_scan(text):
    assert read(text)[:2] == ([], True)


@pytest.mark.parametrize(
    ("text", "format_name", "message"),
    [
        (" \n", None, "input: it is empty"),
        ('{"runs": [\n{"results": [', None, "line 2 is not valid JSON"),
        ('{"name": "package"}', None, "no format"),
        ('{"name": "package"}', "rdjson", "'message' must be given"),
        ('{"findings": [\n{"title": "x", "severity": "dire"}]}', None, "line 2: 'severity'"),
        ('{"findings": [{"body": "x"}]}', None, "'title' must be given"),
        ('{"findings": null}', None, "no format"),
        ('{"findings": [{"title": "x", "path": "a", "line": "x"}]}', None, "whole number"),
        ('{"a":' * 200, None, "nested more than 100"),
        ('{"version": "1.0.0", "runs": []}', None, "SARIF 1"),
        ("Just prose.", "sarif", "not valid JSON"),
        ("Just prose.", "lines", "no line reads like"),
        ("Just prose.", "tuicr", "no line reads like"),
        ("Just prose.", "xml", "not a format"),
    ],
)
def test_bad_input_names_its_cause(text, format_name, message):
    with pytest.raises(BadInput, match=message):
        read(text, format_name)


@pytest.mark.parametrize(
    "text",
    [
        "[P1] The cap is missing",
        "{braces} are not escaped",
        'It crashes on:\n```json\n{"title": "x"}\n```',
        'It crashes on:\n{"findings": []}',
        "See the log.\napp.py:3: no cap\nThe design is wrong too.",
        "Note that app.py:3: has no cap",
        "## Issues\n1. `app.py:3` - no cap\n\n## Nits\n- typo",
        "It prints\n```\nF401 unused\n --> app.py:1:1\n```",
    ],
)
def test_prose_is_not_taken_for_another_format(text):
    assert read_findings(text, "input")[0] == "markdown"


@pytest.mark.parametrize("name", SAMPLES)
def test_clutter_from_a_terminal_or_a_web_page_changes_nothing(name):
    text = SAMPLES[name][1]
    cluttered = "\x1b[1m" + text.replace(" ", "\xa0") + "\x1b[0m"
    assert read(cluttered).candidates == read(text).candidates


@pytest.mark.parametrize("name", ["scan.sarif", "codex.json", "fenced.txt"])
def test_json_is_found_after_a_few_other_lines(name):
    format_name, text, lines = SAMPLES[name]
    detected, reading = read_findings(f"warning: a setting is deprecated\n{text}", name)
    assert (detected, reading.candidates[0].source_line) == (format_name, lines[0] + 1)


def test_sarif_leaves_out_only_what_is_no_finding():
    def result(text, **more):
        return sarif_result("a.py", 1, text, **more)

    reading = read(
        sarif(
            result("kept", suppressions=[]),
            result("asked", suppressions=[{"kind": "external", "status": "underReview"}]),
            result("refused", suppressions=[{"kind": "inSource"}, {"status": "rejected"}]),
            result("look", kind="review"),
            result("x", suppressions=[{"kind": "inSource"}]),
            result("x", kind="pass"),
            result("x", baselineState="absent"),
        )
    )
    assert [c.title for c in reading.candidates] == ["kept", "asked", "refused", "look"]
    assert reading.candidates[-1].severity == "note"
    assert reading.left_out == ("suppressed", "passed", "no longer detected")


def test_sarif_resolves_rules_messages_levels_and_bases():
    rules = [
        {"id": "A", "defaultConfiguration": {"level": "error"}},
        {"id": "B", "messageStrings": {"m": {"text": "{0} is {{odd}}"}}},
    ]
    place = {"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 2}}}
    override = {"descriptor": {"index": 1}, "configuration": {"level": "note"}}
    first, second = read(
        sarif(
            {"ruleId": "A", "message": {"text": "Bad"}},
            {"ruleIndex": 1, "message": {"id": "m", "arguments": ["x"]}, "locations": [place]},
            tool={"driver": {"name": "scanner", "rules": rules}},
            invocations=[{"executionSuccessful": True, "ruleConfigurationOverrides": [override]}],
            artifacts=[{"location": {"uri": "a%20b.py", "uriBaseId": "SRC"}}],
            originalUriBaseIds={
                "SRC": {"uri": "src/", "uriBaseId": "TOP"},
                "TOP": {"uri": "file:///ci/"},
            },
        )
    ).candidates
    assert (first.title, first.severity, first.anchor) == ("A Bad", "major", None)
    assert (second.title, second.severity) == ("B x is {odd}", "note")
    assert second.anchor == Anchor("/ci/src/a b.py", 2, 2)


def test_rdjson_ends_before_column_one_and_takes_the_default_severity():
    entry = diagnostic("a.py", 3, 6, "Bad")
    entry["location"]["range"]["end"]["column"] = 1
    [found] = read(json.dumps({"severity": "INFO", "diagnostics": [entry]})).candidates
    assert (found.anchor, found.severity) == (Anchor("a.py", 3, 5), "note")


def test_codex_keeps_a_body_whole_and_an_unexplained_rejection():
    assert read(SAMPLES["codex.txt"][1]).candidates[0].body == "It grows.\n\n- Without end."
    verdict = {"findings": [], "overall_correctness": "patch is incorrect"}
    [found] = read(json.dumps(verdict | {"overall_explanation": "It hangs."})).candidates
    assert found.title == "It hangs."


def test_tuicr_old_side_whole_review_and_github_comments():
    old, whole, theirs = read(
        "1. `a.py:~50-~55` - Keep this\n2. `Review Comment (scope: all)` - Add docs\n\n"
        "## Existing GitHub Comments\n\n### `b.py`\n\n1. `b.py:2` @reviewer - Why?\nIt is slow.\n"
    ).candidates
    assert (old.anchor, whole.anchor) == (Anchor("a.py"), None)
    assert "a.py:50-55 before the change" in old.body
    assert (theirs.anchor, theirs.body) == (Anchor("b.py", 2, 2), "Why?\nIt is slow.")


@pytest.mark.parametrize(
    ("text", "title", "anchor", "is_scan"),
    [
        ("a.py:3: Rename this", "Rename this", Anchor("a.py", 3, 3), False),
        ("a.c:3:1: error: no type\n    3 | x;\n      | ^", "no type", Anchor("a.c", 3, 3), True),
        ("a.ts(3,1): error TS2322: Bad type", "TS2322 Bad type", Anchor("a.ts", 3, 3), True),
        ("C:\\a.py:3:1: \x1b[31mE501\x1b[0m Long", "E501 Long", Anchor("C:\\a.py", 3, 3), True),
        ("error[E0308]: mismatch\n --> a.rs:3:1", "E0308 mismatch", Anchor("a.rs", 3, 3), True),
        (
            "a.py:3: error: Bad  [arg-type]\na.py:3: note: See\nFound 1 error in 1 file",
            "Bad [arg-type]",
            Anchor("a.py", 3, 3),
            True,
        ),
    ],
)
def test_lines_of_people_and_tools(text, title, anchor, is_scan):
    reading = read(text)
    assert [(c.title, c.anchor) for c in reading.candidates] == [(title, anchor)]
    assert (reading.is_scan, reading.left_out) == (is_scan, ())


ODD_VALUES = [None, True, -5, 1e99, "", " ", "x", "\ud800", [], [1], [{}], {}, {"index": 9}]


def damaged(value, draw):
    """The value with one part of it, at any depth, replaced."""
    if isinstance(value, dict | list) and value and draw(st.integers(0, 9)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value[key] = damaged(value[key], draw)
        return value
    return draw(st.sampled_from(ODD_VALUES))


@settings(max_examples=400)
@given(st.data())
def test_damaged_input_is_read_or_refused(data):
    name = data.draw(st.sampled_from(list(SAMPLES)))
    text = SAMPLES[name][1]
    if name.endswith((".json", ".sarif")) and data.draw(st.booleans()):
        text = json.dumps(damaged(json.loads(text), data.draw))
    else:
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at] + data.draw(st.text(max_size=3)) + text[at + data.draw(st.integers(0, 30)) :]
        )
    try:
        reading = read(text, data.draw(st.sampled_from([None, None, *FORMATS])))
    except BadInput as error:
        assert error.message.startswith("input: ")
    else:
        assert all(c.title.strip() and c.source_line > 0 for c in reading.candidates)
