import json

from rereview_core.loop.envelopes import denied_calls, journal_in, unwrap
from rereview_core.loop.presets import PRESETS, agent_for

GEMINI = [
    {"type": "init"},
    {"type": "message", "role": "assistant", "content": "Earlier."},
    {"type": "tool_use", "tool_id": "1", "tool_name": "shell", "parameters": {"command": "make"}},
    {"type": "tool_result", "tool_id": "1", "error": {"type": "policy_violation"}},
    {"type": "message", "role": "assistant", "content": "Do"},
    {"type": "message", "role": "assistant", "content": "ne."},
    {"type": "result", "status": "success"},
]


def stream(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def test_geminis_stream_gives_its_last_words_its_denials_and_a_journal():
    output = f"A banner\n{stream(GEMINI)}"
    assert unwrap(output) == ("Done.", "")
    assert denied_calls(output) == ["shell(make)"]
    assert [json.loads(line) for line in journal_in(output).splitlines()] == GEMINI
    assert unwrap(stream(GEMINI[:-1])).failure == "its turn never completed"


def test_claudes_result_names_its_denials_and_is_no_journal_by_itself():
    denial = {"tool_name": "Bash", "tool_input": {"command": "rereview approve x"}}
    result = {"type": "result", "result": "Done.", "permission_denials": [denial, 7]}
    assert denied_calls(json.dumps(result)) == ["Bash(rereview approve x)"]
    assert journal_in(json.dumps(result)) == ""
    assert journal_in(json.dumps([{"type": "system"}, result])).count("\n") == 2


def test_only_a_worker_or_a_fixer_may_run_rereview():
    for preset in PRESETS:
        for role in ("reviewer", "fixer", "worker", "autofixer"):
            agent = agent_for(preset, role)
            assert ("rereview" in agent.line) == agent.works
            assert not any(word in agent.line for word in ("rereview:*", "rereview *", "dangerous"))
