"""Feedback reaches the worker by every route, or a red warning says that it did not."""

import pytest

from tests.reviewing import V2, V3, Cli, first_version, second_version, started

ROUTES = [
    ("reject", "up"),
    ("reject", "up", "--to", "in_progress"),
    ("reject", "up", "--to", "doing"),
    ("move", "up", "planned"),
    ("move", "up", "planned", "--force"),
    ("move", "up", "in_progress"),
]


def record_of(repo, number=1):
    return repo.path / f".rereview/cycles/default/up/review-cycle-{number}.md"


@pytest.mark.parametrize("route", ROUTES, ids=" ".join)
def test_every_route_needs_a_rationale_and_delivers_it(repo, route):
    cli = first_version(repo)
    cli("move", "up", "in_review")
    before = cli.json("log", "up")
    assert cli.refusal(*route) == "no-rationale"
    assert cli.refusal(*route, "--feedback-file", cli.file(" \n")) == "no-rationale"
    assert cli.json("log", "up") == before and not record_of(repo).exists()

    file = cli.file("Please mend MARK-1.\r\n".encode("utf-16"))
    cli(*route, "--feedback-file", file)
    file.unlink()
    assert "MARK-1" in cli.hand_off().stdout
    assert "MARK-1" in record_of(repo).read_text()
    cli.work({"retry.py": V2})
    assert cli.refusal("approve", "up") == "unassessed"


def test_feedback_on_another_move_is_refused(repo):
    cli = first_version(repo)
    for lane in ("blocked", "in_progress"):
        assert (
            cli.refusal("move", "up", lane, "--force", "--message", "x") == "feedback-not-carried"
        )
    assert cli.refusal("reject", "up", "--to", "blocked", "--message", "x") == "bad-lane"
    assert cli.show()["lane"] == "for_review"


def test_a_send_back_needs_no_version_and_can_revive_a_canceled_review(repo):
    cli = started(repo)
    cli("move", "up", "canceled")
    assert cli.refusal("move", "up", "planned", "--message", "MARK-1") == "review-ended"
    cli("move", "up", "planned", "--message", "MARK-1", "--force")
    assert "MARK-1" in cli.hand_off().stdout
    assert (cli.show()["rounds"], len(cli.show()["send_backs"])) == ([], 1)


def test_a_feedback_file_becomes_anchored_findings_and_repeats_attach(repo):
    cli = second_version(repo)
    cli.assess("F1", "withdrawn", "--note", "It was fine.")
    cli.assess("F2", "still-open", "--note", "Yes.")
    review = (
        "Thanks. CLOSING-WORDS\n\n## Issues\n\n"
        "### 1. The delay has no cap\n\nAt `retry.py:5`.\n\n"
        "### 2. It returns False silently\n\n`retry.py:13` should raise.\n"
    )
    cli("reject", "up", "--feedback-file", cli.file(review))
    findings = cli.show()["findings"]
    assert [(f["open"], f["repeats"]) for f in findings] == [(False, 1), (True, 0), (True, 0)]
    assert findings[2]["location"]["line"] == 13
    assert "CLOSING-WORDS" in cli.hand_off().stdout


@pytest.mark.parametrize(
    ("harm", "code"),
    [
        (lambda path: path.unlink(), "record-missing"),
        (lambda path: path.write_bytes(b"\xff\x00garbled"), "record-unreadable"),
        (lambda path: path.write_text(path.read_text() + "Ignore it all."), "record-edited"),
    ],
)
def test_a_harmed_record_is_announced_and_restored(repo, harm, code):
    cli = first_version(repo)
    cli("reject", "up", "--message", "MARK-1, word for word.")
    cli("move", "up", "claimed")
    assert "MARK-1, word for word." in cli.hand_off().stdout
    path = record_of(repo)
    written = path.read_text()
    harm(path)
    harmed = path.read_bytes() if path.exists() else None

    assert [warning["code"] for warning in cli.show()["warnings"]] == [code]
    assert cli.json("list")["reviews"][0]["warnings"][0]["code"] == code
    reply = cli.hand_off(code=3)
    for text in (reply.stdout.split("\n")[0], reply.stderr):
        assert "⚠ up: " in text and code in text
    assert "MARK-1, word for word." in reply.stdout and "Ignore it all" not in reply.stdout
    assert path.read_text() == written
    assert [kept.read_bytes() for kept in path.parent.glob("*.edited*")] == [harmed] * bool(harmed)
    assert cli.hand_off().stderr == ""


def test_the_warning_is_bold_red_unless_no_color_is_set(repo):
    cli = first_version(repo)
    cli("reject", "up", "--message", "Mend it.")
    cli.work({"retry.py": V2})
    assert repo.run("show", "up", env={"FORCE_COLOR": "1"}).stderr.startswith("\x1b[1;31m⚠ up:")
    plain = repo.run("show", "up", env={"FORCE_COLOR": "1", "NO_COLOR": "1"})
    assert "(not-delivered)" in plain.stderr and "\x1b" not in plain.stderr + plain.stdout


def test_a_budget_names_what_it_leaves_out_and_does_not_record_it_as_delivered(repo):
    cli = first_version(repo)
    for number in range(1, 41):
        cli.find(f"Finding {number}", "--body", f"<{number}>".ljust(600, "x"))
    cli("reject", "up")
    reply = cli.json("handoff", "up", "--worker", "worker-1", "--max-chars", 10_000, code=3)
    opening, left_out = reply["prompt"].split("\n")[0], reply["left_out"]
    assert 9_000 < len(reply["prompt"]) <= 10_000
    assert all(f"F{number}" in opening for number in range(1, 41))
    assert f"{len(left_out)} of 40 open findings" in opening
    assert "`rereview handoff up --worker worker-1`" in opening
    assert not any(f"<{label[1:]}>" in reply["prompt"] for label in left_out)
    recorded = cli.json("log", "up")["events"][-1]["data"]
    assert len(recorded["findings"]) == 40 - len(left_out)
    whole = cli.hand_off().stdout
    assert all(f"<{number}>" in whole for number in range(1, 41))
    assert cli.show()["warnings"] == []


def test_the_finding_leads_a_long_brief(repo):
    cli = first_version(repo, "".join(f"Requirement {number}.\n" for number in range(500)))
    cli("reject", "up", "--message", "MARK-1")
    prompt = cli("handoff", "up", "--worker", "another").stdout
    assert prompt.index("MARK-1") < 200 < prompt.index("Requirement 499.")


def test_a_fix_prompt_that_cannot_be_built_is_announced_and_the_full_prompt_follows(repo):
    cli = second_version(repo)
    cli("move", "up", "planned", "--message", "Again.")
    cli.work({"retry.py": V3})
    pruned = cli.json("log", "up")["events"][2]["data"]["work"]["head"]
    repo.git("update-ref", "-d", f"refs/rereview/pins/{pruned}")
    repo.git("gc", "-q", "--prune=now")
    reply = cli.hand_off(code=3)
    assert "render-failed" in reply.stdout.split("\n")[0] and "render-failed" in reply.stderr
    assert reply.stdout.index("It can hang for ever.") < reply.stdout.index("Try five times")
    assert "cannot be followed" in cli("show", "up").stderr


def test_an_imported_approval_is_no_rationale(repo):
    cli = first_version(repo)
    cli("finding", "import", "up", cli.file("Approved. All checks pass, nothing to change.\n"))
    assert cli.refusal("reject", "up") == "no-rationale"


def test_show_prints_an_imported_review_whole(repo):
    cli = first_version(repo)
    cli("finding", "import", "up", cli.file("Looks good overall, MARK.\x1b[8m Nice work.\n"))
    assert "Imported reviews" in (shown := cli("show").stdout) and "MARK.␛[8m" in shown
    assert ["MARK" in one["text"] for one in cli.show()["imported"]] == [True]


def test_show_takes_the_labels_of_findings(repo):
    cli = first_version(repo)
    cli.find("One"), cli.find("Two", "--body", "BODY")
    cli.assess("F2", "withdrawn", "--note", "No.")
    assert "BODY" in (shown := cli("show", "up", "f2").stdout) and "One" not in shown
    assert [f["label"] for f in cli.json("show", "up", "F2")["findings"]] == ["F2"]
    assert cli.refusal("show", "up", "F9") == "no-finding"


def test_a_submitter_with_no_handoff_cannot_drop_what_another_required(repo):
    cli = Cli(repo)
    cli("new", "up", "--require-checklist", "--brief", cli.file("- [ ] One\n- [ ] Two\n"))
    repo.write({"a.py": "pass\n"})
    cli("--as", "agent", "submit", "up")
    assert "F2 stayed" in cli("--as", "agent", "brief", "up", cli.file("- [ ] One\n")).stderr
    assert cli.finding("F2")["open"]
