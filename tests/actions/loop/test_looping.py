import json

import pytest

from rereview.actions.checks.consent import NotAccepted, accept_command
from rereview.actions.handoff.warnings import warnings_for
from rereview.actions.loop.one_pass import read_transcript
from rereview.actions.review.assessing import Decision, assess
from rereview.actions.review.submitting import NewVersion, submit
from rereview_core.errors import RereviewError
from rereview_core.loop.schema import reply_schema
from tests.loop_support import (
    APPROVE,
    BRIEF,
    CAP,
    NAME,
    REJECT,
    TOUCH,
    UNCAPPED,
    Bench,
    deciding,
)

FIXED = deciding("approve", "fixed", cite="retry.py:5")
STILL = deciding("request_changes", "still-open", note="As before")


@pytest.fixture
def unstarted(repo, monkeypatch):
    return Bench(repo, monkeypatch)


@pytest.fixture
def bench(unstarted):
    return unstarted.start()


def states(bench):
    return [finding.state for finding in bench.review.findings.values()]


@pytest.mark.parametrize(
    ("reviewer", "why"),
    [
        ('echo \'{"verdict": "approve"}\'; echo broke >&2; exit 1', "exited 1"),
        ("true", "printed no reply"),
        ("kill -9 $$", "signal 9"),
        ("no-such-reviewer", "not found"),
        ('echo \'{"verdict": "approve"}\'; sleep 60', "timed out"),
        ("echo Looks good to me", "refused twice"),
        ("cat", "refused twice"),
    ],
)
def test_a_failed_reviewer_never_looks_clean(bench, reviewer, why):
    bench.repo.write({"fixture.json": json.dumps(APPROVE) + "\n"})
    looped = bench.loop(reviewer, TOUCH, seconds=0.5 if "sleep" in reviewer else None)
    assert (looped.ending.outcome, looped.ending.reason) == ("needs-operator", "reviewer-failed")
    assert why in looped.ending.message
    assert not looped.review.verdicts and not looped.review.events_of("receipt")


def test_the_reviewer_is_told_everything_and_the_fixer_may_submit_with_claims(bench):
    fix = f"cat > {bench.file('handoff')}; {CAP}; rereview submit $REREVIEW_ID --claim F1=Capped"
    first = f"ASIDE\n```json\n{json.dumps(REJECT)}\n```"
    looped = bench.loop(bench.replying(first, FIXED), fix, checks=["seq 100000; exit 4"])
    assert looped.ending.outcome == "approved" and "Approved although" in looped.notices[0]
    assert [version.worker for version in looped.review.versions.values()] == [None, "loop-fixer"]
    since, whole = bench.prompts[1].split("## The whole diff")
    for told in (BRIEF, "Unused imports", "MARK-1", "Capped", "-    return 2**n", "exited 4"):
        assert told in since
    assert "+import os" in whole and whole.endswith("Assess every one of these: F1.\n")
    handoff = bench.read("handoff")
    assert all(part in handoff for part in ("MARK-1", "ASIDE", BRIEF, "100000\n", "left out"))
    assert len(handoff) < 20_000


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        (APPROVE, "No assessment of F1"),
        (deciding("approve", "fixed", cite="retry.py:99"), "retry.py:99 does not exist"),
        (deciding("approve", "fixed", cite="../../etc/passwd:1"), "not a path inside"),
        (deciding("approve", "fixed", note="Trust me"), "evidence that can be checked"),
        (deciding("approve", "still-open", note="Meh"), "F1 (major) is open"),
        (deciding("approve", "holds", note="Fine"), "does not apply"),
        (deciding("request_changes", "waived", note="Fine"), "no finding is open"),
        (FIXED | {"findings": [UNCAPPED | {"at": "gone.py:1"}]}, "has no file 'gone.py'"),
        (FIXED | {"findings": [UNCAPPED]}, "F2 (major) is open"),
        (FIXED | {"assessments": FIXED["assessments"] + STILL["assessments"]}, "assessed twice"),
    ],
)
def test_a_reply_that_breaks_a_rule_is_asked_for_once_more(bench, wrong, reason):
    bench.with_finding().repo.write({"more.py": "1\n"})
    looped = bench.loop(bench.replying(wrong, wrong, FIXED))
    assert looped.ending.reason == "reviewer-failed" and reason in looped.ending.message
    first, second = bench.prompts
    assert second.startswith(first) and reason in second[len(first) :]
    assert [f.assessments for f in looped.review.findings.values()] == [[]]
    assert read_transcript(bench.workspace, looped.review) == [second, json.dumps(wrong)]


def test_a_mended_reply_counts_and_paths_may_be_the_worktrees_own(bench):
    bench.with_finding().repo.write({"more.py": "1\n"})
    absolute = deciding("approve", "fixed", cite="HERE/retry.py:4-5")
    looped = bench.loop(f'({bench.replying(APPROVE, absolute)}) | sed "s|HERE|$PWD|"')
    closing = looped.review.finding("F1").closing
    assert (closing.assessor, str(closing.evidence[0].anchor)) == ("loop-reviewer", "retry.py:4-5")
    assert looped.review.verdicts[0].actor == "loop-reviewer"


def test_edits_by_the_reviewer_or_a_check_change_nothing_real(bench):
    before = bench.primary()
    reviewer = f"test -f retry.py && {CAP} && git commit -qam Edit && {bench.replying(REJECT)}"
    looped = bench.loop(f"({reviewer}) 2>&1", checks=["rm retry.py"])
    assert looped.review.finding("F1").code == "    return 2**n"
    assert bench.primary() == before


def test_red_checks_turn_an_approval_into_changes_requested_until_the_budget_is_spent(bench):
    reviewer = bench.replying(APPROVE, FIXED)
    looped = bench.loop(reviewer, TOUCH, checks=["false"], until_green=True, max_passes=2)
    assert looped.ending.reason == "budget-spent" and states(bench) == ["open"]
    assert [p.receipt.binding["verdict"] for p in looped.passes] == ["request_changes"] * 2


def test_red_checks_take_back_an_approval_that_did_not_ask_for_green(bench):
    bench.loop(bench.replying(APPROVE))
    looped = bench.loop(bench.replying(APPROVE), checks=["false"], until_green=True)
    assert [verdict.approves for verdict in looped.review.verdicts] == [True, False]


def test_a_repeat_attaches_to_an_open_or_a_waived_finding(bench):
    bench.loop(bench.replying(REJECT, STILL | {"findings": [UNCAPPED]}), TOUCH, max_passes=2)
    assess(bench.workspace, NAME, ["F1"], Decision("waived", "reviewer", note="Rare"))
    looped = bench.loop(bench.replying(deciding("approve", "holds") | {"findings": [UNCAPPED]}))
    assert looped.ending.outcome == "approved" and states(bench) == ["waived"]
    assert len(looped.review.finding("F1").repeats) == 2


def test_a_second_run_starts_with_the_fix_that_is_owed(bench):
    bench.loop(bench.replying(REJECT))
    looped = bench.loop(bench.replying(FIXED), CAP, max_passes=1)
    assert [p.receipt.binding["pass_index"] for p in looped.passes] == [2]
    assert looped.ending.outcome == "approved" and len(looped.review.versions) == 2
    assert not warnings_for(bench.workspace, looped.review) and not looped.notices


def test_untouched_work_is_reviewed_again_as_the_same_version(bench):
    bench.loop(bench.replying(REJECT))
    looped = bench.loop(bench.replying(deciding("approve", "withdrawn", note="Capped upstream")))
    assert looped.ending.outcome == "approved" and len(looped.review.versions) == 1
    assert "(v1 to v1)\n\nNo file changed." in bench.prompts[0]


def test_what_a_person_says_during_a_pass_is_not_overruled(bench):
    meddle = f"rereview -C {bench.repo.path} finding add {NAME} Wait --severity note >&2"
    looped = bench.loop(f"{meddle}; {bench.replying(APPROVE)}")
    assert looped.ending.reason == "overtaken" and not looped.review.verdicts


def test_an_approval_says_so_if_the_working_tree_has_moved_on(bench):
    looped = bench.loop(f"touch {bench.repo.path}/late.py; {bench.replying(APPROVE)}")
    assert "does not cover it" in looped.notices[0]


def test_a_fix_is_not_run_on_another_branch(bench):
    leave = f"git -C {bench.repo.path} switch -qc other"
    looped = bench.loop(f"{leave}; {bench.replying(REJECT)}", TOUCH)
    assert looped.ending.reason == "branch-changed" and not bench.repo.git("status", "--porcelain")


def test_a_fixer_that_runs_rereview_cannot_pass_its_own_work(bench):
    waive = f"rereview assess {NAME} F1 waived --assessor someone --note Fine"
    looped = bench.loop(bench.replying(REJECT), f"{CAP}; rereview submit {NAME}; {waive}")
    assert "cannot pass their own work" in looped.ending.message and states(bench) == ["open"]


def test_contents_that_no_diff_shows_are_named(bench):
    bench.repo.write({"logo.png": b"\x89PNG\0"})
    [notice] = bench.loop(bench.replying(APPROVE)).notices
    assert "logo.png (binary)" in notice and notice in bench.prompts[0]


def test_a_large_diff_is_given_whole_or_its_gaps_are_named(bench):
    bench.repo.write({"big.txt": "".join(f"line {n}\n" for n in range(60_000))})
    bench.loop(bench.replying(REJECT))
    assert "+line 59999\n" in bench.prompts[0]
    looped = bench.loop(bench.replying(STILL), max_diff_chars=5_000)
    assert "leaves out 1 file" in bench.prompts[0] and "\n- big.txt\n" in bench.prompts[0]
    assert "+import os" in bench.prompts[0] and "+line 1\n" not in bench.prompts[0]
    assert looped.passes[0].left_out == ("big.txt",) and "big.txt" in looped.notices[0]


def test_a_patch_is_reviewed_as_it_came_in_and_cannot_be_fixed(bench):
    patch = b"--- /dev/null\n+++ b/patched.py\n@@ -0,0 +1 @@\n+x = 1\n"
    submit(bench.workspace, NAME, NewVersion(patch=patch))
    with pytest.raises(RereviewError, match="No working tree"):
        bench.loop("true", TOUCH)
    assert bench.loop(bench.replying(APPROVE)).passes[0].version.work.source == "patch"


def test_a_fix_that_undoes_all_the_work_is_not_approved(bench):
    looped = bench.loop(bench.replying(REJECT, FIXED), "rm retry.py")
    assert looped.ending.reason == "empty-version"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reviewer": None}, "Name a reviewer"),
        ({"reviewer": " "}, "empty command"),
        ({"max_passes": 0}, "--max-passes"),
        ({"seconds": float("nan")}, "--timeout"),
        ({"until_green": True}, "needs a check"),
        ({"fix": "true", "worker": "Agent", "assessor": "agent"}, "--self-review"),
    ],
)
def test_bad_orders_are_refused_before_anything_is_recorded(bench, options, cause):
    with pytest.raises(RereviewError, match=cause):
        bench.loop(**{"reviewer": "true", **options})
    assert len(bench.review.events) == 1


def _claude(reply):
    return [{"type": "result", "subtype": "success", "is_error": False, "structured_output": reply}]


def _codex(reply):
    return [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.completed", "item": {"type": "error", "message": "Only a warning"}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": json.dumps(reply)}},
        {"type": "turn.completed"},
    ]


def _gemini(reply):
    return [{"response": f"```json\n{json.dumps(reply)}\n```", "stats": {}}]


@pytest.mark.parametrize(
    ("agent", "wrap", "reads", "edits"),
    [
        ("claude", _claude, "-p --output-format json --json-schema {", "acceptEdits"),
        ("codex", _codex, "exec --json -s read-only --output-schema /", "-s workspace-write -"),
        ("gemini", _gemini, "-o json --approval-mode default", "--approval-mode auto_edit"),
    ],
)
def test_a_preset_in_the_committed_config_runs_once_accepted(unstarted, agent, wrap, reads, edits):
    bench = unstarted.start({".rereview/config.toml": f'reviewer = "{agent}"\nfix = "{agent}"\n'})
    replies = ("\n".join(map(json.dumps, wrap(r))) for r in (REJECT, {"done": True}, FIXED))
    bench.program(
        agent,
        f'printf "%s\\n" "$*" >> {bench.file("args")}\n'
        f'case "$*" in *"{edits}"*) {CAP};;\n'
        f'*) cp "$REREVIEW_SCHEMA" {bench.file("schema")};; esac\n' + bench.replying(*replies),
    )
    with pytest.raises(NotAccepted):
        bench.loop(None)
    accept_command(bench.workspace, agent)
    looped = bench.loop(None)
    assert (looped.ending.outcome, looped.review.version().worker) == ("approved", f"{agent}-fixer")
    first, second, _ = bench.read("args").splitlines()
    assert reads in first and edits in second and "MARK-1" in bench.prompts[1]
    assert json.loads(bench.read("schema")) == reply_schema(strict=True)


def test_an_agent_that_reports_failure_has_failed_though_it_exits_0(bench):
    bench.program("claude", f'{CAP}; echo \'{{"is_error": true, "result": "Overloaded"}}\'')
    assert "Overloaded" in bench.loop("claude").ending.message
    assert bench.loop(bench.replying(REJECT), "claude").ending.reason == "fix-failed"
