import os
import signal
import subprocess
import time

import pytest

from rereview.actions.checks.consent import NotAccepted
from rereview.actions.review.assessing import Decision, assess, assess_each
from rereview.actions.review.findings import raise_finding
from rereview.workspace.context import Workspace
from rereview_core.errors import Refused
from rereview_core.log.drafts import NewFinding
from tests.reviewing import BRIEF, V1, V2, V3, first_version, second_version, started
from tests.support import EXECUTABLE

CAPPED = "grep -q 'min(' retry.py"


def evidence_of(cli, label):
    return cli.finding(label)["assessments"][-1]["evidence"]


def test_a_finding_cannot_be_passed_over_or_given_an_unknown_word(repo):
    cli = second_version(repo)
    cli.assess("F2", "waived", "--note", "Rare.")
    assert "F1 still needs a decision" in cli("approve", "up", code=1).stderr
    assert "not a transition" in cli.assess("F1", "resolved", "--note", "x", code=1).stderr
    assert cli.refusal("assess", "up", "F1", "fixed", "--cite", "retry.py:5") == "usage"
    assert [f["needs_assessment"] for f in cli.show()["findings"]] == [True, False]


def test_cited_lines_come_from_the_version_and_must_exist(repo):
    cli = second_version(repo)
    repo.write({"retry.py": "edited since\n" * 99})
    assert (
        "the file has 13 lines" in cli.assess("F1", "fixed", "--cite", "retry.py:14", code=1).stderr
    )
    assert "has no file" in cli.assess("F1", "fixed", "--cite", "other.py:1", code=1).stderr
    cli.assess("f1", "Fixed", "--cite", f"{repo.path}/retry.py:4-5")
    assert (
        evidence_of(cli, "F1")[0]["text"] == "def backoff(attempt):\n    return min(2**attempt, 30)"
    )


def test_several_findings_are_assessed_all_or_none(repo):
    cli = second_version(repo)
    cli.assess("F1,F9", "still-open", "--note", "x", code=1)
    assert cli.finding("F1")["assessments"] == []
    cli.assess("F1,F2", "still-open", "--note", "x")
    assert [len(finding["assessments"]) for finding in cli.show()["findings"]] == [1, 1]


def test_a_command_runs_on_the_version_in_a_worktree_that_is_then_gone(repo):
    cli = second_version(repo)
    repo.write({"retry.py": V1})
    cli.assess("F1", "fixed", "--run", f"touch litter && {CAPPED}")
    (ran,) = evidence_of(cli, "F1")
    assert ran["exit_code"] == 0 and "proves_nothing" not in ran
    assert not (repo.path / "litter").exists()
    assert len(repo.git("worktree", "list").split("\n")) == 1


def test_a_failing_command_closes_nothing_and_one_that_always_passed_is_flagged(repo):
    cli = second_version(repo)
    assert "exited 3" in cli.assess("F2", "fixed", "--run", "exit 3", code=1).stderr
    cli.assess("F2", "still-open", "--run", "exit 3")
    assert "proves nothing" in cli.assess("F1", "fixed", "--run", "true").stderr
    assert evidence_of(cli, "F1")[0]["proves_nothing"]


def test_a_command_has_a_time_limit_and_bounded_output(repo):
    cli = second_version(repo)
    (repo.path / ".git/rereview/config.toml").write_text("command_timeout = 0.5\n")
    assert "timed out" in cli.assess("F1", "still-open", "--run", "yes").stdout
    assert (repo.path / ".git/rereview/store.sqlite").stat().st_size < 2 << 20


def test_a_signal_ends_the_command_and_records_nothing(repo, tmp_path):
    cli, mark = second_version(repo), tmp_path / "pid"
    words = ["assess", "up", "F1", "fixed", "--assessor", "reviewer"]
    command = [EXECUTABLE, *words, "--run", f"echo $$ > {mark}.new; mv {mark}.new {mark}; sleep 60"]
    with subprocess.Popen(command, cwd=repo.path, stderr=subprocess.PIPE) as process:
        while not mark.exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)
    assert cli.finding("F1")["open"] and len(repo.git("worktree", "list").split("\n")) == 1


def test_setup_comes_from_the_base_and_runs_only_once_accepted(repo):
    repo.commit({".rereview/config.toml": 'setup = "touch ready"\n'})
    cli = second_version(repo)
    submitted = cli.work({".rereview/config.toml": 'setup = "touch hijacked"\n'})
    assert "This review goes by the base's copy" in submitted.stderr
    run = ("--run", f"test -e ready && ! test -e hijacked && {CAPPED}")
    assert "rereview accept 'touch ready'" in cli.assess("F1", "fixed", *run, code=1).stderr
    cli("accept", "touch ready")
    cli.assess("F1", "fixed", *run)


def test_a_quoted_number_is_told_to_lose_its_quotes(repo):
    cli = second_version(repo)
    (repo.path / ".git/rereview/config.toml").write_text('command_timeout = "900"')
    assert "Take away the quotes" in cli.assess("F1", "fixed", "--run", "true", code=1).stderr


def test_a_bad_setting_names_its_file_and_line(repo):
    cli = second_version(repo)
    (repo.path / ".git/rereview/config.toml").write_text(
        '\nsetup = "x"\ncommand_timeout = "long"\n'
    )
    assert (
        "config.toml, line 3: 'command_timeout' must be"
        in cli.assess("F1", "fixed", "--run", "true", code=1).stderr
    )


def test_a_commit_must_be_new_in_the_version_and_not_empty(repo):
    cli = second_version(repo)
    fix = repo.commit(message="Cap the delay")
    empty = repo.commit(message="Nothing")
    cli("submit", "up")
    later = repo.commit({"retry.py": V3})
    for ref, why in (
        ("main", "was there when"),
        (empty, "changes nothing"),
        (later, "not part of"),
    ):
        assert why in cli.assess("F1", "fixed", "--commit", ref, code=1).stderr
    cli.assess("F1", "fixed", "--commit", fix)
    assert "+    return min(2**attempt, 30)" in evidence_of(cli, "F1")[0]["text"]


@pytest.mark.parametrize(
    "closing",
    [
        ("fixed", "--cite", "retry.py:5"),
        ("fixed", "--run", CAPPED),
        ("fixed", "--commit", "HEAD"),
        ("waived", "--note", "Good enough."),
    ],
    ids=lambda closing: closing[1],
)
def test_confirm_holds_while_the_grounds_stand_and_names_the_rest(repo, closing):
    cli = first_version(repo)
    repo.commit()
    cli.find("No cap", "--at", "retry.py:5")
    cli.find("Stays open")
    repo.commit({"retry.py": V2})
    cli("submit", "up")
    cli.assess("F1", *closing)

    def confirm():
        reply = cli.json("confirm", "up", "--assessor", "second")
        return [a["assessor"] for a in reply["assessments"]], [
            x["finding"] for x in reply["left_out"]
        ]

    cli.work({"retry.py": f"# Moved down.\n\n{V3}"})
    assert confirm() == (["second"], ["F2"])
    cli.work({"retry.py": V3.replace("min(2**attempt, 30)", "3**attempt")})
    assert confirm() == ([], ["F1", "F2"])
    assert "may not hold" in cli.assess("F1", "holds", code=1).stderr
    cli.assess("F1", "reopened", "--cite", "retry.py:5")
    assert cli.finding("F1")["open"]


def test_the_worker_needs_a_reason_to_pass_its_own_work_and_gits_user_is_never_the_worker(repo):
    cli = second_version(repo)
    own = ("assess", "up", "F1,F2", "waived", "--note", "x", "--assessor", "worker-1")
    assert cli.refusal(*own) == cli.refusal("--as", "worker-1", *own[:-1], "x") == "self-review"
    cli(*own, "--self-review", "Alone today")
    assert cli.refusal("approve", "up", "--as", "worker-1") == "self-review"
    cli("approve", "up")
    assert "[self-review: Alone today]" in cli("show", "up").stdout


def test_amending_keeps_the_history_and_can_anchor_anew(repo):
    cli = second_version(repo)
    amend = ("finding", "amend", "up", "F2")
    assert cli.refusal(*amend, "--severity", "note") == "needs-reason"
    assert cli.refusal(*amend) == "no-change"
    cli(
        *amend,
        "--severity",
        "note",
        "--reason",
        "Rare.",
        "--at",
        "retry.py:12",
        "--title",
        "Sleeps",
    )
    finding = cli.finding("F2")
    assert (finding["title"], finding["severity"], finding["location"]["line"]) == (
        "Sleeps",
        "note",
        12,
    )
    assert "severity from major to note" in cli("log", "up").stdout


def test_a_new_finding_on_old_lines_is_labelled_beside_the_earlier_decisions(repo):
    cli = second_version(repo)
    cli.assess("F2", "waived", "--note", "Rare.")
    said = cli.find("Returns a bare bool", "--at", "retry.py:11").stderr
    assert "unchanged since v1" in said and "F2 (waived)" in said
    assert "The fix for F1 wrote" in cli.find("A magic number", "--at", "retry.py:5").stderr
    assert "unchanged since v1" in cli.finding("F3")["on_unchanged_lines"]


def test_the_action_runs_no_command_that_was_neither_typed_nor_accepted(repo, tmp_path):
    cli, workspace, ran = second_version(repo), Workspace.open(repo.path), tmp_path / "ran"
    command = f"touch {ran}"
    raise_finding(workspace, "up", NewFinding("No test", "", "minor", repro=command))
    cli.work({"retry.py": V3})
    decision = Decision("fixed", "reviewer", runs=["true", command], typed=["true"])
    with pytest.raises(NotAccepted, match="F3, which you did not type"):
        assess(workspace, "up", ["F3"], decision)
    assert not ran.exists() and cli.finding("F3")["open"]
    cli("accept", command)
    assess(workspace, "up", ["F3"], decision)
    assert ran.exists()


def test_an_empty_command_is_refused_before_anything_runs(repo, tmp_path):
    cli, runs = second_version(repo), ("--run", f"touch {tmp_path}/ran", "--run", " ")
    assert "empty command" in cli.assess("F1", "fixed", *runs, code=1).stderr
    assert not (tmp_path / "ran").exists() and cli.refusal("accept", "") == "empty-command"


def test_each_finding_takes_the_evidence_that_is_offered_for_it(repo):
    cli = second_version(repo)
    assert "Nothing is offered" in cli.assess("F1,F2", "fixed", "--offered", code=1).stderr
    cli.assess("F1", "still-open", code=1)
    assert "its lines are unchanged: retry.py:10" in cli.assess("F2", "still-open").stdout
    assert "cited retry.py:5" in cli.assess("F1", "fixed", "--offered").stdout


def test_decisions_of_their_own_are_recorded_all_or_none(repo):
    cli, workspace = second_version(repo), Workspace.open(repo.path)
    fixed = Decision("fixed", "reviewer", offered=True)
    with pytest.raises(Refused):
        assess_each(workspace, "up", {"F1": fixed, "F2": Decision("waived", "reviewer")})
    assert cli.finding("F1")["open"]
    made = assess_each(workspace, "up", {"F1": fixed, "F2": Decision("still-open", "reviewer")})
    assert [finding.state for finding in made.findings] == ["fixed", "open"]


def test_an_answered_question_and_a_met_requirement_are_confirmed(repo):
    cli = first_version(repo)
    cli.find("Why five?", "--question", "--at", "retry.py:9")
    cli("require", "up", "Wait at most 30 s")
    assert cli.assess("F1", "answered", code=1) and cli.assess("F2", "unmet", "--note", "Not yet")
    cli("reject", "up")
    cli.work({"retry.py": V2}, "--claim", "F1=The brief says so")
    assert "worker-1: The brief says so" in cli.assess("F1", "answered").stdout
    assert "Weak" not in cli.assess("F2", "met", "--run", CAPPED).stderr
    cli.work({"retry.py": V3.replace("range(5)", "range(0, 5)")})
    assert not cli.json("confirm", "up", "--assessor", "reviewer")["left_out"]
    cli.work({"retry.py": V1})
    assert "F2 reopened" in cli.assess("F2", "unmet", "--run", CAPPED).stdout


@pytest.mark.parametrize("about", ["brief", "commit"])
def test_a_rewording_holds_for_as_long_as_the_words_stay(repo, about):
    cli = started(repo)

    def word(text):
        if about == "brief":
            cli("brief", "up", cli.file(f"{BRIEF}{text}\n"))
        else:
            repo.git("commit", "-q", "--amend", "-m", text)
        cli("submit", "up")

    repo.commit({"retry.py": V1})
    word("Vague")
    cli.find("Vague", *(("--on-brief",) if about == "brief" else ("--on-commit", "HEAD")))
    cli("reject", "up")
    for text, action in (("Plain", "fixed"), ("Plain\n\nAnd more", "holds")):
        word(text)
        cli.assess("F1", action, *["--offered"] * (action == "fixed"))
        cli("move", "up", "planned", "--message", f"Go on from {text}")
    word("Vague")
    assert "again" in cli.assess("F1", "holds", code=1).stderr
