import json

from tests.reviewing import V1, V2, Cli, started

BRIEF = "# Retry\n\n- [ ] Try five times\n- [ ] Never retry a 4xx\n"


def states(cli):
    return {f["title"]: f["state"] for f in cli.show()["findings"] if f["kind"] == "requirement"}


def required(repo, *options):
    cli = Cli(repo)
    repo.git("switch", "-qc", "work")
    cli("new", "up", "--brief", cli.file(BRIEF), *options)
    return cli


def test_a_checklist_is_only_text_unless_it_is_asked_for(repo):
    cli = started(repo, BRIEF)
    cli("brief", "up", cli.file(f"{BRIEF}- [ ] More\n"))
    assert states(cli) == {}


def test_an_approval_needs_each_requirement_met_or_waived_and_the_receipt_says_so(repo, tmp_path):
    cli = required(repo, "--require-checklist", "--require", "Log each try")
    assert "Never retry a 4xx" in cli.hand_off().stdout
    cli.work({"retry.py": V1})
    assert cli.refusal("approve", "up") == "unassessed"
    cli.assess("F1", "met", "--cite", "retry.py:9")
    cli.assess("F2", "unmet", "--note", "A 404 is retried.")
    cli.assess("F3", "waived", "--note", "Later.")
    assert cli.refusal("approve", "up") == "open-findings"
    cli("reject", "up")
    assert "A 404 is retried." in cli.hand_off().stdout
    cli.work({"retry.py": V2})
    cli.assess("F2", "met", "--cite", "retry.py:5")
    cli("confirm", "up", "--assessor", "reviewer")
    cli("approve", "up"), cli("receipt", "export", "up", tmp_path / "out"), cli("doctor")
    records = (json.loads(path.read_text()) for path in (tmp_path / "out").rglob("*.json"))
    last = next(record for record in records if record.get("round") == 2)
    assert [one["state"] for one in last["requirements"]] == ["met", "met", "waived"]


def test_requirements_follow_a_revised_brief(repo):
    cli = required(repo, "--require-checklist", "--require", "Log each try")
    said = cli("brief", "up", cli.file("- [x] Try six times\n- [ ] Add jitter\n")).stdout
    assert "Required F4: Add jitter" in said and "Dropped F2: Never retry a 4xx" in said
    assert states(cli) == {
        "Try six times": "open",
        "Never retry a 4xx": "dropped",
        "Log each try": "open",
        "Add jitter": "open",
    }
    cli.work({"retry.py": V1})
    cli.assess("F1,F3,F4", "met", "--cite", "retry.py:9")
    cli("approve", "up")
    cli("brief", "up", cli.file("- [x] Try ten times\n- [ ] Add jitter\n"))
    assert (states(cli)["Try six times"], states(cli)["Try ten times"]) == ("dropped", "open")


def test_the_worker_cannot_write_a_requirement_out_of_the_brief(repo):
    cli = required(repo, "--require-checklist")
    cli.hand_off()
    done = cli("brief", "up", cli.file("- [ ] Try five times\n"), "--as", "worker-1")
    assert "F2 stayed" in done.stderr and set(states(cli).values()) == {"open"}


def test_require_adds_each_once_and_a_bad_start_leaves_no_review(repo):
    cli = Cli(repo)
    assert (
        cli.refusal("new", "up", "--brief", cli.file("No list."), "--require-checklist")
        == "no-checklist"
    )
    cli = started(repo)
    assert cli.json("require", "up", "Be quick", "x " * 900)["labels"] == ["F1", "F2"]
    assert cli.json("require", "up", "Be  quick", "x " * 900)["labels"] == []
    assert cli.refusal("require", "up", " ") == "usage"


def test_undo_cannot_drop_an_item_that_the_brief_still_lists(repo):
    cli = Cli(repo)
    cli("new", "up", "--brief", cli.file("Do.\n\n- [ ] Retry\n"), "--require-checklist")
    cli("brief", "up", cli.file("Do.\n\n- [ ] Retry\n- [ ] Log no token\n"))
    assert "brief's checklist" in cli("undo", "up", code=1).stderr
    assert [finding["title"] for finding in cli.show()["findings"]] == ["Retry", "Log no token"]
