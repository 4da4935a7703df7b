import pytest

from rereview.actions.checks.running import run_checks
from rereview.workspace.context import Workspace
from tests.checking import BUG, CAPPED, FIX, configure, kinds, rejected, statuses

FILES = {"retry.py": BUG}
CITE = ("--cite", "retry.py:2")
CONFIRM = ("confirm", "up", "--assessor", "reviewer")


def fixed(repo, *evidence, repro=CAPPED, files=FILES):
    """F1 was fixed in v2, which was rejected for something else."""
    cli = rejected(repo, files, repro)
    cli.work({"retry.py": FIX})
    cli.assess("F1", "fixed", *evidence)
    cli("reject", "up", "--message", "One more thing.")
    return cli


def test_a_check_tells_each_status_keeps_it_and_closes_nothing(repo):
    cli = rejected(repo, FILES, CAPPED, "printf 'a\\033[2Jb\\n'; exit 4", "true", "")
    cli.work({"retry.py": FIX})
    said = cli("check", code=3).stdout
    assert said.startswith("F2 failing  Defect 2\n") and "exits 4\n    | a" in said
    assert "\x1b" not in said and "v2: 1 failing · 1 proven · 1 proves-nothing" in said
    assert "Open, with no command to run: F4." in said
    checks = cli.json("check", "up", code=3)["checks"]
    expected = {"F1": "proven", "F2": "failing", "F3": "proves-nothing"}
    assert {check["finding"]: check["status"] for check in checks} == expected
    shown = cli.show()["findings"]
    assert [(f["check"], f["open"]) for f in shown] == [
        (s, True) for s in (*expected.values(), None)
    ]
    assert len(cli.json("check", "up", "--only", "F1,F3")["checks"]) == 2
    assert statuses(cli, "v1")["F1"] == "failing" and cli.finding("F1")["check"] == "proven"


def test_with_no_command_nothing_is_written_and_changed_tests_are_named(repo):
    tests = {"a_test.go": "a\nb\nc\n", "test_b.py": "b\n", "c.spec.ts": "c\n", "test_d.py": "d\n"}
    cli = rejected(repo, FILES | tests)
    moved = {"test_d.py": None, "tests/test_d.py": "d\n"}
    cli.work({"a_test.go": "a\nB\nc\n", "test_b.py": None, "c.spec.ts": "c\nmore\n"} | moved)
    assert cli("check", "up").stdout.splitlines()[:-1] == [
        "Changed test: a_test.go:2: 1 line removed or altered",
        "Changed test: test_b.py is deleted",
    ]
    configure(cli, 'tests = ["*.go"]')
    assert [test["path"] for test in cli.json("check", "up")["changed_tests"]] == ["a_test.go"]
    assert "check" not in kinds(cli)


@pytest.mark.parametrize(
    ("command", "config", "why"),
    [
        ("sleep 60", "command_timeout = 0.2", "timed out"),
        ("true", 'setup = "echo NO COMPILER; false"', "NO COMPILER"),
        ("no-such-runner tests", "", "`no-such-runner` is not installed"),
    ],
)
def test_what_could_not_run_is_neither_a_pass_nor_a_failure(repo, command, config, why):
    cli = rejected(repo, FILES, command, config=config)
    cli.work({"retry.py": FIX})
    assert why in cli("check", "up", code=3).stdout and cli.finding("F1")["check"] == "error"
    cli.assess("F1", "fixed", *CITE)


def test_a_proof_runs_only_once_accepted_singly_or_by_the_users_own_pattern(repo, tmp_path):
    repo.commit({".rereview/config.toml": 'proof_patterns = ["sh {}"]\n'})
    cli, ran = rejected(repo, FILES, "", "", config="# Mine.\n"), tmp_path / "ran"
    proofs = ("--proof", "F1=sh tests/cap.sh", "--proof", f"F2=sh tests/cap.sh; touch {ran}")
    cli.work({"retry.py": FIX, "tests/cap.sh": CAPPED}, *proofs)
    advice = cli("check", "up").stderr
    assert "rereview accept 'sh tests/cap.sh'" in advice and "accept --pattern 'sh {}'" in advice
    assert cli.refusal("accept", "--pattern", "sh -c {}") == "bad-pattern"
    for pattern in ("sh {}", "pytest {}", "sh {}"):
        cli("accept", "--pattern", pattern)
    config = (repo.path / ".git/rereview/config.toml").read_text()
    assert config == '# Mine.\nproof_patterns = ["pytest {}", "sh {}"]\n'
    assert statuses(cli) == {"F1": "proven", "F2": "not-accepted"} and not ran.exists()
    cli("accept", f"sh tests/cap.sh; touch {ran}")
    assert statuses(cli)["F2"] == "proves-nothing" and ran.exists()


def test_an_unaccepted_setup_runs_nothing(repo):
    repo.commit({".rereview/config.toml": 'setup = "make"\n'})
    cli = rejected(repo, FILES, CAPPED)
    assert "rereview accept make" in cli("check", "up").stderr
    assert cli.finding("F1")["check"] == "not-accepted"
    cli.work({"retry.py": FIX})
    cli.assess("F1", "fixed", *CITE)
    cli.work({"other": ""})
    assert not cli.json(*CONFIRM)["left_out"]


@pytest.mark.parametrize(
    ("repro", "evidence", "seen_by"),
    [
        ("", ("--run", CAPPED), ("check", "up")),
        ("", ("--run", CAPPED), CONFIRM),
        (CAPPED, ("--cite", "retry.py:1"), CONFIRM),
        (CAPPED, CITE, ("assess", "up", "F1", "holds", "--assessor", "reviewer")),
        (CAPPED, CITE, ("assess", "up", "F1", "holds", "--assessor", "reviewer", "--run", CAPPED)),
    ],
)
def test_a_regression_seen_anywhere_is_remembered(repo, repro, evidence, seen_by):
    cli = fixed(repo, *evidence, repro=repro)
    cli.work({"retry.py": BUG, "other": ""})
    cli(*seen_by, code={"check": 3, "confirm": 0, "assess": 1}[seen_by[0]])
    assert cli.finding("F1")["check"] == "regressed"
    assert ("check" in kinds(cli)) == (seen_by[0] == "check")
    assert "--despite" in cli.assess("F1", "holds", *CITE, code=1).stderr
    assert "Weak evidence for F1" in cli.assess("F1", "holds", *CITE, "--despite", "Flaky.").stderr
    assert not run_checks(Workspace.open(repo.path), "up", may_bounce=True).bounced


@pytest.mark.parametrize(
    "closing",
    [("waived", "--note", "x"), ("withdrawn", "--note", "x"), ("superseded", "--by", "F2")],
)
def test_a_finding_that_nobody_calls_fixed_cannot_regress(repo, closing):
    cli = rejected(repo, FILES, CAPPED, "")
    cli.assess("F1", *closing)
    cli.work({"other": ""})
    assert statuses(cli) == {} and cli.json(*CONFIRM)["assessments"][0]["finding"] == "F1"


def test_a_weakened_test_is_marked_at_once_and_confirm_leaves_a_new_one_to_a_person(repo):
    command = "sh tests/cap.sh"
    cli = fixed(repo, "--run", command, repro="", files=FILES | {"tests/cap.sh": CAPPED})
    cli.work({"retry.py": BUG, "tests/cap.sh": "true"})
    assert "only with the changed tests" in cli.json(*CONFIRM)["left_out"][0]["reason"]
    assert "Weak evidence for F1" in cli.assess("F1", "holds", "--run", command).stderr
    cli.work({"other": ""})
    assert "Weak evidence for F1" in cli(*CONFIRM).stderr


def test_a_new_version_that_nobody_checks_does_not_answer_a_regression(repo):
    cli = fixed(repo, "--run", CAPPED)
    cli.work({"retry.py": BUG, "other": ""})
    cli(*CONFIRM)
    cli.work({"other": "more"})
    assert "failed when it was last run" in cli.assess("F1", "holds", *CITE).stderr
    cli.work({"retry.py": FIX})
    assert "Weak" not in cli(*CONFIRM).stderr + cli.assess("F1", "holds", "--run", CAPPED).stderr


@pytest.mark.parametrize(
    "change",
    [
        {"tests/test_a.py": None, "tests/check_a.py": "def test_a(): f()\n"},
        {"pytest.ini": "[pytest]\naddopts = -k 'not test_a'\n"},
        {"tests/test_a.py": "def test_a(): f()\ndef test_a(): pass\n"},
    ],
    ids=["renamed", "deselected", "shadowed"],
)
def test_a_test_that_is_switched_off_without_losing_a_line_is_named(repo, change):
    cli = rejected(repo, FILES | {"tests/test_a.py": "def test_a(): f()\n"})
    cli.work(change)
    assert len(cli.json("check", "up")["changed_tests"]) == 1


def test_a_mistyped_command_or_a_replaced_proof_does_not_count_for_ever(repo):
    cli = rejected(repo, FILES, "", "", config='proof_patterns = ["grep -q {} retry.py"]')
    cli.work({"retry.py": FIX}, "--proof", "F2=grep -q mni retry.py")
    cli.assess("F1", "fixed", "--run", "grep -q mni retry.py", code=1)
    cli.assess("F1", "fixed", *CITE, code=1)
    assert not cli.assess("F1", "fixed", "--run", CAPPED).stderr.count("Weak")
    assert statuses(cli) == {"F1": "proven", "F2": "failing"}
    cli("submit", "up", "--proof", "F2=grep -q min retry.py")
    assert statuses(cli)["F2"] == cli.finding("F2")["check"] == "proven"


@pytest.mark.parametrize(
    ("claim", "reply", "bounces"),
    [
        ("Capped it", (), True),
        ("The delay cannot pass 30 now", (), True),
        ("", (), False),
        ("Cannot: the API has no limit", (), False),
        ("Tried, but I couldn't do it", (), False),
        ("Capped it", ("The test is wrong", "--dispute"), False),
        ("Capped it", ("Done",), True),
    ],
)
def test_a_false_claim_bounces_unless_the_worker_objects(repo, claim, reply, bounces):
    cli = rejected(repo, FILES, CAPPED)
    cli.work({"other": ""}, *(("--claim", f"F1={claim}") if claim else ()))
    if reply:
        cli("--as", "worker-1", "reply", "up", *reply, "--on", "F1")
    checked = run_checks(Workspace.open(repo.path), "up", may_bounce=True)
    assert bool(checked.bounced) == checked.review.checks[-1].bounced == bounces


def test_a_regression_bounces_with_no_claim(repo):
    cli = fixed(repo, *CITE)
    cli.work({"retry.py": BUG})
    (bounced,) = run_checks(Workspace.open(repo.path), "up", may_bounce=True).bounced
    assert bounced.status == "regressed"
