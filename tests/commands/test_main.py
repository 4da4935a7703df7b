import json
import sqlite3
import stat

import pytest

from rereview.commands.base.parsing import parser_for
from rereview.commands.table import COMMANDS
from tests.reviewing import Cli, first_version, second_version, started
from tests.support import rereview

HOSTILE = "list[int] [/x] \x1b]0;title\x07 \u202eevil"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_examples_and_takes_json(name):
    shown = parser_for(COMMANDS[name]).format_help()
    assert "examples:" in shown and "--json" in shown


@pytest.mark.parametrize(
    "words", [["aprove"], ["finding"], ["show"], ["list", "--nope"], ["-C"], ["handoff", "up"]]
)
def test_a_usage_error_exits_1_and_is_json_on_request(repo, words):
    assert json.loads(repo.run("--json", *words, code=1).stdout)["error"]["code"] == "usage"


def test_help_version_and_a_near_miss(tmp_path):
    assert "handoff" in rereview("--help", cwd=tmp_path).stdout
    assert "finding amend" in rereview("finding", "--help", cwd=tmp_path).stdout
    assert rereview("--version", cwd=tmp_path).stdout.startswith("rereview 0.")
    assert "Did you mean `approve`?" in rereview("aprove", cwd=tmp_path, code=1).stderr
    assert "not in a git" in rereview("list", cwd=tmp_path, code=1).stderr
    assert "needs a terminal" in rereview(cwd=tmp_path, code=1).stderr


def test_reading_needs_no_init_and_makes_nothing(repo):
    assert repo.json("list")["reviews"] == []
    assert repo.json("show", "up", code=1)["error"]["code"] == "no-review"
    assert not (repo.path / ".git/rereview").exists()


def test_bad_starts_are_refused(repo):
    cli = started(repo)
    brief = cli.file("Brief")
    assert cli.refusal("new", "UP", "--brief", brief) == "name-taken"
    assert cli.refusal("new", "../x", "--brief", brief) == "bad-name"
    assert cli.refusal("new", "x", "--brief", brief, "--base", "nowhere") == "no-commit"
    assert cli.refusal("new", "x", "--brief", "missing.md") == "no-file"
    assert "give - as the file" in repo.run("new", "x", "--brief", "Do it. " * 99, code=1).stderr
    assert cli.refusal("new", "x", "--brief", cli.file("\n")) == "empty-brief"
    assert cli.refusal("approve", "up") == "no-version"
    assert [review["id"] for review in cli.json("list")["reviews"]] == ["up"]


def test_the_store_the_key_and_the_actor_follow_the_environment(repo, tmp_path, monkeypatch):
    for name, value in (("STORE", tmp_path / "s"), ("HOME", tmp_path / "h"), ("ACTOR", "robot")):
        monkeypatch.setenv(f"REREVIEW_{name}", str(value))
    cli = started(repo)
    cli("--as", "person", "move", "up", "blocked")
    assert [event["actor"] for event in cli.json("log", "up")["events"]] == ["robot", "person"]
    assert (tmp_path / "s/store.sqlite").exists() and not (repo.path / ".git/rereview").exists()
    assert stat.S_IMODE((tmp_path / "h/signing-key.pem").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = replace(CAST(body AS TEXT), 'reviewer', 'attacker')",
        "UPDATE events SET signature = zeroblob(64) WHERE seq = 2",
        "DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)",
    ],
)
def test_an_altered_log_is_a_mismatch(repo, statement):
    cli = first_version(repo)
    cli("approve", "up")
    connection = sqlite3.connect(repo.path / ".git/rereview/store.sqlite", isolation_level=None)
    connection.execute(statement)
    connection.close()
    assert cli.json("gate", "up", code=2)["error"]["code"] == "event-altered"


def test_outside_text_stays_text_in_all_output(repo):
    cli = Cli(repo)
    cli("new", "up", "--brief", cli.file(HOSTILE))
    path = HOSTILE.replace("/", "")
    cli.work({path: f"{HOSTILE}\n"}, "--worker", HOSTILE)
    outputs = [cli.find(HOSTILE, "--at", f"{path}:1", "--body", HOSTILE), cli("reject", "up")]
    outputs += [cli.hand_off(), cli("list"), *(cli(name, "up") for name in ("show", "log", "diff"))]
    outputs += [cli("show", "up", "--json"), cli("show", HOSTILE, code=1)]
    for output in outputs:
        assert not set("\x1b\x07\u202e") & set(output.stdout + output.stderr)
    assert "list[int] [/x] ␛]0;title␇ <U+202E>evil" in cli("diff", "up").stdout
    assert cli.finding("F1")["title"] == HOSTILE


def test_between_commands_the_store_is_one_file(repo):
    second_version(repo)
    for words, code in (
        ("handoff up --worker worker-1", 0),
        ("assess up F2 still-open --assessor me --cite retry.py:10", 0),
        ("approve up", 1),
        ("finding add up Slow", 0),
        ("show up", 0),
    ):
        repo.run(*words.split(), code=code)
        assert [p.name for p in repo.path.glob(".git/rereview/store*")] == ["store.sqlite"], words
