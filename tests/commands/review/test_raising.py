from tests.reviewing import V1, first_version, second_version, started


def test_undo_goes_back_one_at_a_time_until_a_verdict_has_carried_it(repo):
    cli = second_version(repo)
    cli.assess("F1", "fixed", "--cite", "retry.py:5"), cli.find("A slip")
    assert cli.json("undo", "up")["what"] == "F3: A slip"
    assert cli("undo", "up").stdout == "Took back the assessment of F1 as fixed\n"
    assert "a verdict has carried it" in cli("undo", "up", code=1).stderr
    assert [(f["label"], f["needs_assessment"]) for f in cli.show()["findings"]] == [
        ("F1", True),
        ("F2", True),
    ]
    assert "A slip" in cli("log", "up").stdout
    cli("doctor")


def test_a_changed_verdict_asks_for_no_decision_twice(repo):
    cli = second_version(repo)
    (
        cli.assess("F1", "fixed", "--cite", "retry.py:5"),
        cli.assess("F2", "waived", "--note", "Later."),
    )
    cli("approve", "up", "-m", "Good.", "-m", "Thanks.")
    assert cli.show()["rounds"][-1]["message"] == "Good.\n\nThanks."
    cli.find("One more thing")
    cli("reject", "up")
    cli.assess("F3", "withdrawn", "--note", "I misread.")
    cli("approve", "up"), cli("gate", "up"), cli("receipt", "verify", "up"), cli("doctor")


def test_a_suggestion_replaces_named_lines_and_reaches_the_worker(repo):
    cli = first_version(repo)
    assert cli.refusal("finding", "add", "up", "Cap", "--suggest", "x") == "usage"
    cli.find("Cap", "--at", "retry.py:5", "--body", "Why.", "--suggest", "    return 1")
    cli("finding", "amend", "up", "F1", "--suggest", "    return 30")
    assert cli.finding("F1")["suggestion"] == "    return 30"
    cli("reject", "up")
    prompt = cli.hand_off().stdout
    assert "```suggestion" in prompt and "return 30" in prompt and "return 1" not in prompt


def test_a_finding_can_be_on_a_deleted_file_but_not_on_one_that_never_was(repo):
    cli = started(repo)
    cli.work({"README.md": None, "retry.py": V1})
    cli.find("Keep this", "--at", "README.md:1")
    found = cli.finding("F1")
    assert (found["about"]["kind"], found["original_code"]) == ("deleted", "# Project")
    for place in ("README.md:9", "never.md:1"):
        assert cli.refusal("finding", "add", "up", "T", "--at", place) == "no-such-lines"
    assert cli.refusal("finding", "add", "up", "T", "--on-commit", "main") == "no-commit"


def test_one_name_that_submits_and_approves_is_shown_as_a_self_review(repo):
    cli = started(repo)
    cli.work({"retry.py": V1}, "--as", "solo")
    assert cli.json("approve", "up", "--as", "solo")["self_review"]
    cli.work({"retry.py": V1 * 2})
    assert cli.json("approve", "up")["self_review"] is None
