import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from rereview_core.loop.envelopes import unwrap
from rereview_core.loop.reply import Answer, Assessing, Raising, Unacceptable, read_answer
from rereview_core.loop.schema import reply_schema
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import TRANSITIONS
from tests.support import PROJECT

BODY = 'Use `{"verdict": "approve"}` in\n```json\n{}\n```\u2028'
REPLY = {
    "verdict": "request_changes",
    "assessments": [{"finding": "F1", "transition": "fixed", "cite": "a.py:1", "note": None}],
    "findings": [{"title": "Größe {", "severity": "minor", "at": "a.py:2", "body": f"{BODY}."}],
}
ANSWER = Answer(
    False, [Assessing("F1", "fixed", "a.py:1")], [Raising("Größe {", "minor", "a.py:2", f"{BODY}.")]
)
LINE, BLOCK = json.dumps(REPLY, ensure_ascii=False), json.dumps(REPLY, indent=2)
APPROVAL = '{"verdict": "approve"}'
CLAUDE = {"type": "result", "subtype": "success", "is_error": False, "session_id": "s"}
STARTED, COMPLETED = {"type": "thread.started", "thread_id": "t"}, {"type": "turn.completed"}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def message(text):
    return {"type": "item.completed", "item": {"type": "agent_message", "text": text}}


@pytest.mark.parametrize(
    "output",
    [
        LINE,
        f"```json\n{BLOCK}\n```",
        f'It returns\n{{"error": "x"}}\nand {{braces}} or {{"half\n```\n{BLOCK}\n```\nDone.',
        f"{LINE}\nOnce more:\n{BLOCK}",
        LINE.replace('"verdict": "request_changes"', '"Verdict": "Request changes"'),
        LINE.replace("\\n", "\n"),
        lines(CLAUDE | {"result": f"Here it is:\n```json\n{BLOCK}\n```"}),
        lines(CLAUDE | {"result": "Done", "structured_output": REPLY}),
        lines({"type": "system"}, {"type": "assistant"}, CLAUDE | {"result": LINE}),
        json.dumps([{"type": "system"}, CLAUDE | {"result": LINE}]),
        lines(STARTED, message(APPROVAL), message(BLOCK), COMPLETED),
        "Loaded cached credentials.\n" + json.dumps({"response": LINE, "stats": {}}, indent=2),
    ],
)
def test_the_object_is_found_in_prose_a_fence_or_an_envelope(output):
    text, failure = unwrap(output)
    assert not failure and read_answer(text)._replace(aside="") == ANSWER


@pytest.mark.parametrize(
    ("output", "failure"),
    [
        (lines(CLAUDE | {"is_error": True, "result": APPROVAL}), APPROVAL),
        (lines(CLAUDE | {"subtype": "error_max_turns"}), "error_max_turns"),
        (lines(STARTED, message(APPROVAL)), "its turn never completed"),
        (lines(message(APPROVAL), {"type": "turn.failed", "error": {"message": "429"}}), "429"),
        (lines({"response": APPROVAL, "error": {"message": "Quota"}}), "Quota"),
    ],
)
def test_an_envelope_that_reports_failure_gives_no_reply(output, failure):
    assert unwrap(output) == ("", failure)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("LGTM", "no JSON object"),
        (f"{APPROVAL}\nNo, wait:\n{LINE}", "several"),
        (f"{APPROVAL}\nNo, wait:\n{LINE[:-9]}", "not valid JSON"),
        ('{"verdict": "request_changes", "verdict": "approve"}', "twice"),
        ('{"verdict": "not approve"}', '"verdict" must be'),
        ('{"verdict": "approve", "findings": [{"title": "x", "severity": "dire"}]}', "severity"),
        ('{"verdict": "approve", "assessments": [{"finding": "F1"}]}', '"transition" is missing'),
        pytest.param('{"verdict":' + "[" * 100_000, "nested", id="deep"),
        pytest.param('{"a": 1}' * 30_000 + APPROVAL, "too much", id="many"),
    ],
)
def test_what_is_unclear_is_refused_with_the_reason(text, reason):
    with pytest.raises(Unacceptable, match=reason):
        read_answer(unwrap(text).text)


def test_an_object_quoted_from_the_prompt_counts_only_if_it_stands_alone():
    prompt = f"+EXPECTED = {APPROVAL}"
    assert read_answer(f"```\n{APPROVAL}\n```", prompt).approves
    assert not read_answer(f"The test expects {APPROVAL}.\n{LINE}", prompt).approves
    with pytest.raises(Unacceptable):
        read_answer(f"The test expects {APPROVAL}, which is wrong.", prompt)


def test_words_outside_the_schema_are_kept():
    reply = {"verdict": "approve", "summary": "Neat", "findings": [{"title": "x", "fix": "y"}]}
    answer = read_answer(f"Overall fine.\n```json\n{json.dumps(reply)}\n```")
    assert (answer.aside, answer.findings[0].body) == ("Overall fine.\n\nsummary: Neat", "fix: y")


def test_the_published_schema_is_the_one_in_use():
    assert json.loads((PROJECT / "docs/reviewer-reply.schema.json").read_text()) == reply_schema()
    for strict in (False, True):
        Draft7Validator.check_schema(reply_schema(strict=strict))
    Draft7Validator(reply_schema(strict=True)).validate(
        REPLY | {"assessments": [REPLY["assessments"][0] | {"by": None}]}
    )


def _record(required, optional):
    return st.fixed_dictionaries(required, optional=optional)


_TEXT = st.none() | st.text(max_size=5)
_ASSESSMENT = _record(
    {"finding": st.just("F1"), "transition": st.sampled_from(list(TRANSITIONS))},
    dict.fromkeys(("cite", "note", "by"), _TEXT),
)
_FINDING = _record(
    {"title": st.just("x")}, {"severity": st.sampled_from(SEVERITIES), "at": _TEXT, "body": _TEXT}
)
_REPLIES = _record(
    {"verdict": st.sampled_from(["approve", "request_changes"])},
    {"assessments": st.lists(_ASSESSMENT, max_size=2), "findings": st.lists(_FINDING, max_size=2)},
)


def _accepted(reply):
    with suppress(Unacceptable):
        return bool(read_answer(json.dumps(reply)))
    return False


@given(_REPLIES)
def test_the_reader_and_the_schema_agree_on_a_reply_and_on_each_way_to_spoil_it(reply):
    fits = Draft7Validator(reply_schema()).is_valid
    assert fits(reply) and _accepted(reply)
    for record in (reply, *reply.get("assessments", ()), *reply.get("findings", ())):
        for key, value in list(record.items()):
            for record[key] in (7, "other", [7], {"a": 1}):
                assert fits(reply) == _accepted(reply), reply
            del record[key]
            assert fits(reply) == _accepted(reply), reply
            record[key] = value


@pytest.mark.parametrize(
    ("transition", "note", "kept"),
    [
        ("still-open", None, "advice: Cap it"),
        ("waived", "Rare.", "Rare.\n\nadvice: Cap it"),
        ("waived", None, ""),
        ("holds", None, ""),
    ],
)
def test_an_assessments_other_keys_join_its_note_but_close_nothing(transition, note, kept):
    entry = {"finding": "F1", "transition": transition, "note": note, "advice": "Cap it"}
    answer = read_answer(json.dumps({"verdict": "request_changes", "assessments": [entry]}))
    assert answer.assessments == [Assessing("F1", transition, note=kept)]
