import pytest

from rereview.actions.autofix.evidence import passed_autofix
from rereview.actions.autofix.running import (
    AutofixOptions,
    apply_autofix,
    gate_output,
    read_fix,
    run_autofix,
)
from rereview.actions.checks.consent import NotAccepted, accept_command
from rereview.actions.log.ledger import editing
from rereview.actions.receipts.of_review import verify_finding_autofix
from rereview.actions.review.assessing import Decision, assess, confirm
from rereview.actions.review.findings import Correction, amend_finding
from rereview.actions.review.submitting import submit
from rereview_core.autofix.attempts import attempts_at
from rereview_core.checks.weakness import weak_findings
from rereview_core.errors import RereviewError
from rereview_core.log.events import Draft
from tests.loop_support import BRIEF, CAP, CODE, NAME, PYTEST, RUFF_FIX, RUFF_GATE, TOUCH, Bench
from tests.planting import plant

CONFIG = ".rereview/config.toml"


@pytest.fixture
def unstarted(repo, monkeypatch):
    return Bench(repo, monkeypatch)


@pytest.fixture
def bench(unstarted):
    return unstarted.start({".gitignore": "built\n"}).with_finding()


def attempt(bench, fix=RUFF_FIX, gate=RUFF_GATE, seconds=None):
    return run_autofix(bench.workspace, NAME, "F1", AutofixOptions(fix, gate, seconds))[1]


def evidence(bench):
    review = bench.review
    return passed_autofix(bench.workspace, review, review.version(), review.finding("F1"))


@pytest.mark.parametrize(
    ("fix", "gate", "outcome"),
    [
        (RUFF_FIX, RUFF_GATE, True),
        (f"{RUFF_FIX} && git commit -qam Fix", RUFF_GATE, True),
        (TOUCH, RUFF_GATE, False),
        (TOUCH, "sleep 60", False),
        (f"{TOUCH}; touch built", "test -f built", False),
        (f"{TOUCH}; exit 1", "true", "fix-failed"),
        (f"{TOUCH}; sleep 60", "true", "fix-failed"),
        ("touch built; git commit -q --allow-empty -m Nothing", "true", "fix-changed-nothing"),
        (TOUCH, None, "usage"),
    ],
)
def test_every_outcome_leaves_the_primary_tree_index_and_branches(bench, fix, gate, outcome):
    bench.repo.write({"staged.txt": "1", "untracked.txt": "2", "README.md": "Edited"})
    bench.repo.git("add", "staged.txt")
    before = bench.primary()
    try:
        made = attempt(bench, fix, gate, 1 if "sleep" in f"{fix}{gate}" else None)
    except RereviewError as error:
        assert error.code == outcome
        assert not bench.review.events_of("autofix") and not (bench.repo.path / ".sdd").exists()
    else:
        assert made.autofix.gate_passed is outcome
        assert [file.path for file in read_fix(bench.workspace, made).files] == ["retry.py"]
        assert verify_finding_autofix(bench.workspace, NAME, "F1").verified
    assert bench.primary() == before
    assert bench.review.finding("F1").open


def test_the_fix_is_told_the_finding_and_the_gate_runs_on_its_commit(bench):
    made = attempt(bench, f"cat > {bench.file('prompt')}; {TOUCH}", "git rev-parse HEAD")
    assert gate_output(bench.workspace, made).strip() == made.autofix.commit
    told = ("Unused import", "MARK-1", "retry.py:1", BRIEF, "git rev-parse HEAD")
    assert all(part in bench.read("prompt") for part in told)


def test_what_setup_leaves_is_no_part_of_the_fix_and_settings_need_accepting(unstarted):
    setup = "touch made-by-setup && ! grep -q more retry.py"
    config = f"setup = '{setup}'\nfix = '{RUFF_FIX}'\nchecks = ['true', 'exit 0 # fine']\n"
    bench = unstarted.start({CONFIG: config}).with_finding()
    for command in (RUFF_FIX, "true", "exit 0 # fine", setup):
        with pytest.raises(NotAccepted) as refusal:
            attempt(bench, None, None)
        assert refusal.value.command == command
        accept_command(bench.workspace, command)
    made = attempt(bench, None, None)
    assert made.autofix.gate_passed
    assert [file.path for file in read_fix(bench.workspace, made).files] == ["retry.py"]
    assert not attempt(bench, TOUCH, "true").autofix.gate_passed


def test_applying_is_all_or_nothing_and_leaves_the_index(bench):
    repo = bench.repo
    attempt(bench, f"{RUFF_FIX}; printf '\\0\\1' > new.bin; chmod +x README.md")
    repo.write({"retry.py": "import sys\n"})
    before = bench.primary()
    with pytest.raises(RereviewError, match="no longer fits"):
        apply_autofix(bench.workspace, NAME, "F1")
    assert bench.primary() == before
    repo.write({"retry.py": CODE + "\n\nlater = 1\n"})
    apply_autofix(bench.workspace, NAME, "F1")
    assert (repo.path / "retry.py").read_text() == CODE[10:] + "\n\nlater = 1\n"
    assert (repo.path / "new.bin").read_bytes() == b"\0\1"
    assert (repo.path / ".git/index").read_bytes() == before[1]
    with pytest.raises(RereviewError, match="already"):
        apply_autofix(bench.workspace, NAME, "F1")
    with pytest.raises(RereviewError, match="has 1 autofix attempt"):
        apply_autofix(bench.workspace, NAME, "F1", 2)


def test_a_failed_fix_that_is_forced_in_is_no_evidence(bench):
    attempt(bench, gate="false")
    apply_autofix(bench.workspace, NAME, "F1", force=True)
    submit(bench.workspace, NAME)
    assert evidence(bench) is None


def test_the_evidence_lasts_as_long_as_the_fix_is_in_the_version(bench):
    workspace, made = bench.workspace, attempt(bench)
    assert evidence(bench) is None
    apply_autofix(workspace, NAME, "F1")
    submit(workspace, NAME)
    assert evidence(bench) == made.as_evidence()
    assess(workspace, NAME, ["F1"], Decision("fixed", "reviewer", autofix=True))
    with pytest.raises(RereviewError, match="Reopen it first"):
        attempt(bench)
    bench.repo.write({"retry.py": CODE})
    submit(workspace, NAME)
    assert confirm(workspace, NAME, "reviewer").left_out == {"F1": "its fix has changed"}


def test_the_receipt_still_verifies_after_the_finding_is_amended(bench):
    attempt(bench)
    amend_finding(bench.workspace, NAME, "F1", Correction(title="Reworded"))
    report = verify_finding_autofix(bench.workspace, NAME, "F1")
    assert report.verified and "amended since" in report.notes[-1]


def test_an_attempt_whose_receipt_was_edited_does_not_count(bench):
    data = attempt(bench, gate="false").event.data
    with editing(bench.workspace, NAME) as edit:
        edit.append(Draft("autofix", data | {"receipt": data["receipt"] | {"gate_passed": True}}))
        plant(edit, Draft("autofix", data | {"receipt": "none"}))
    [kept] = attempts_at(edit.review, edit.review.finding("F1"))
    assert not kept.autofix.gate_passed


def test_a_gate_that_passes_only_with_a_weakened_test_is_weak_evidence(bench):
    weaken = "echo 'def test_cap(): pass' > test_retry.py"
    assert not attempt(bench, f"{CAP}; echo '# Why' >> test_retry.py", PYTEST, None).doubt
    assert "test_retry.py" in attempt(bench, weaken, PYTEST, None).doubt
    apply_autofix(bench.workspace, NAME, "F1")
    submit(bench.workspace, NAME)
    review = assess(
        bench.workspace, NAME, ["F1"], Decision("fixed", "reviewer", autofix=True)
    ).review
    assert "only with the changed tests" in weak_findings(review, review.version())["F1"][0]
