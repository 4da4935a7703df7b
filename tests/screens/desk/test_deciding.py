"""Deciding findings in the panel under the code."""

import pytest

from tests.reviewing import V1, V2, second_version, started
from tests.screens.desk.big_round import big_round
from tests.screens.desk.test_desk import desk


def decided(cli, label):
    return [
        (made["transition"], made["note"] or "", [item["kind"] for item in made["evidence"]])
        for made in cli.finding(label)["assessments"]
    ]


async def test_a_round_of_fourteen_findings_takes_at_most_35_keys(repo):
    cli, pressed = big_round(repo), []
    async with desk(repo) as ui:

        async def press(*keys):
            pressed.extend(keys)
            await ui.keys(*keys)

        async def decide(digit, label, *in_sight, note=""):
            assert ui.screen.desk.findings.selected.label == label
            await press(digit)
            for words in (*in_sight, "Assessor reviewer"):
                assert words in ui.words
            await ui.type(note)
            await press("enter")

        assert "1 disputed · 2 untouched · 1 answered · 10 claimed · 1 unasked change" in ui.text
        await decide("4", "F13", "disputes: The proxy caps", note="Agreed")
        for label in ("F11", "F12"):
            await decide("3", label, "[x] its lines are unchanged")
        await decide("1", "F14", "It changes with each chunk.")
        for number in range(1, 8):
            code = f"+ size = checked_size(request, {number})"
            await decide("1", f"F{number}", "[x] changed at its lines", code)
        for number in (8, 9, 10):
            await decide("1", f"F{number}", f"[x] the worker cites src/limits.py:{number - 6}")
        assert "All decided, with 2 findings open" in ui.text
        await press("R", "enter", "y")
        assert "Step 11 trusts" in ui.app.clipboard
    assert len(pressed) <= 35
    shown = cli.show()
    states = ["fixed"] * 10 + ["open"] * 2 + ["withdrawn", "answered"]
    assert [finding["state"] for finding in shown["findings"]] == states
    assert len(shown["rounds"]) == 2
    (cited,) = cli.finding("F9")["assessments"][0]["evidence"]
    assert cited["path"] == "src/limits.py"
    assert decided(cli, "F14") == [("answered", "It changes with each chunk.", [])]


async def test_findings_in_the_same_state_are_decided_at_once_each_on_its_own_evidence(repo):
    cli = big_round(repo)
    async with desk(repo) as ui:
        await ui.keys("J", "J", "J", "J", "asterisk", "space", "1")
        assert "9 findings together" in ui.text and "[x] F2 changed at its lines" in ui.text
        await ui.keys("enter")
        assert "9 of 14 assessed" in ui.text and "[x]" not in ui.text
        await ui.keys("u")
        assert "0 of 14 assessed" in ui.text
        await ui.keys("asterisk", "K", "space", "1", "enter")
    assert cli.finding("F1")["open"]
    paths = [cli.finding(f)["assessments"][0]["evidence"][0]["path"] for f in ("F2", "F3", "F8")]
    assert paths == ["src/auth.py", "src/chunks.py", "src/limits.py"]


async def test_a_sentence_after_the_digit_is_a_note_and_nothing_else(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        for sentence in ("has 2 calls", "not yet", "4xx", "a hang", "Read it", "ещё"):
            await ui.pilot.press("a", "3", *sentence, "enter")
            await ui.settle()
            assert decided(cli, "F2") == [("still-open", sentence, ["cite"])]
            assert cli.finding("F2")["assessments"][0]["assessor"] == "reviewer"
            await ui.keys("u")
    assert decided(cli, "F1") == []


async def test_the_letters_and_digits_are_keys_when_they_stand_alone(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("J")
        for keys, expected in {
            "a1h": ("fixed", "", ["cite"]),
            "ar1": ("fixed", "", ["cite", "run"]),
            "a2nNear": ("partly-fixed", "Near", ["cite"]),
            "32": ("partly-fixed", "", ["cite"]),
        }.items():
            await ui.pilot.press(*keys, "enter")
            await ui.settle()
            assert decided(cli, "F1") == [expected]
            await ui.keys("u")


async def test_evidence_elsewhere_is_picked_from_the_hunks_while_the_code_follows(repo):
    cli = second_version(repo)
    cli.work({"pool.py": "TIMEOUT = 10\n"})
    async with desk(repo, (80, 24)) as ui:
        await ui.keys("1", "enter")
        assert "evidence that can be checked" in ui.words and "--" not in ui.text
        await ui.keys("tab", "down")
        assert "+ TIMEOUT = 10" in "".join(ui.lines[:12])
        await ui.keys("space", "enter")
    (evidence,) = cli.finding("F2")["assessments"][0]["evidence"]
    assert (evidence["path"], cli.finding("F2")["state"]) == ("pool.py", "fixed")


async def test_the_code_scrolls_while_the_note_is_written(repo):
    second_version(repo)
    async with desk(repo) as ui:
        diff = ui.screen.desk.diff
        await ui.keys("3", "x", "y", "up", "up")
        assert diff.selection().anchor.first == 8 and "Note xy" in ui.words


async def test_undo_takes_back_one_step_after_the_other(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("3", "enter", "1", "enter", "c", "T", "enter")
        assert len(cli.show()["findings"]) == 3
        await ui.pilot.press("u", "u")
        await ui.settle()
        assert "Took back the assessment of F1" in ui.words and "1 of 2 assessed" in ui.text
        await ui.keys("u", "u")
        assert ui.screen.desk.findings.selected.label == "F2"
        assert "cannot be taken back" in ui.words and "0 of 2 assessed" in ui.text
    assert [finding["assessments"] for finding in cli.show()["findings"]] == [[], []]


async def test_a_click_on_its_box_ticks_evidence(repo):
    cli = second_version(repo)
    async with desk(repo) as ui:
        await ui.keys("J", "1")
        for shown, then in (("[x]", "[ ]"), ("[ ]", "[x]")):
            y = next(y for y, text in enumerate(ui.lines) if f"{shown} changed at its" in text)
            await ui.pilot.click(offset=(ui.lines[y].index(shown) + 1, y))
            await ui.sees(f"{then} changed at its")
        await ui.keys("enter")
    assert decided(cli, "F1") == [("fixed", "", ["cite"])]


async def test_a_check_shows_its_result_and_a_decision_against_it_needs_a_reason(repo):
    cli = started(repo)
    cli.work({"retry.py": V1})
    cli.find("No cap", "--at", "retry.py:5", "--repro", "echo NO-CAP; grep -q 60 retry.py")
    cli("reject", "up")
    cli.work({"retry.py": V2})
    async with desk(repo) as ui:
        await ui.keys("exclamation_mark")
        assert "6 superseded" in ui.text
        assert ui.screen.query_one("Toast").region.bottom <= ui.screen.desk.below.region.y
        assert "Checked: 1 failing" in ui.words and "1 failing" in ui.lines[1]
        await ui.keys("I")
        assert "│ NO-CAP " in ui.text
        await ui.keys("escape", "1", "enter")
        assert "in the Despite field" in ui.words and "--despite" not in ui.text
        await ui.type("30 will do")
        await ui.keys("enter")
        assert "fixed, weak" in ui.text
        await ui.keys("A")
        assert "Weak evidence for F1" in ui.words.partition("Approve v2")[2]


async def test_head_is_that_of_the_version_and_not_of_this_checkout(repo):
    cli = started(repo)
    repo.commit({"retry.py": V1})
    cli("submit", "up")
    cli.find("No cap")
    cli("reject", "up")
    fix = repo.commit({"retry.py": V2})
    cli("submit", "up")
    repo.git("switch", "-q", "main")
    async with desk(repo) as ui:
        await ui.keys("1", *["tab"] * 5, *"HEAD", "enter")
    assert cli.finding("F1")["assessments"][0]["evidence"][0]["commit"] == fix


@pytest.mark.parametrize("size", [(160, 48), (120, 35), (80, 24)])
async def test_titles_are_readable_and_notices_take_one_line(repo, size):
    cli = second_version(repo)
    async with desk(repo, size) as ui:
        cli.work({"retry.py": V1 + "# more\n"})
        repo.write({"retry.py": "x\n"})
        await ui.sees("+1 more")
        assert sum("●" in row[:2] for row in ui.lines) == 1
        assert all(words in "".join(ui.lines[2:8]) for words in ("send has no", "The delay has"))
        await ui.keys("ctrl+n")
        assert "You are on v2" in ui.words and "working tree differs" in ui.words


async def test_a_hunk_that_alters_a_test_is_named_and_not_ticked(repo):
    cli = started(repo)
    cli.work({"tests/test_a.py": "assert delay <= 30\n"})
    cli.find("Test the cap", "--at", "tests/test_a.py:1")
    cli("reject", "up")
    cli.work({"tests/test_a.py": "assert delay > 0\n"})
    async with desk(repo) as ui:
        await ui.keys("1")
        assert "[ ] ! alters a test: tests/test_a.py:1" in ui.text
        await ui.keys("h", "enter")
    assert cli.finding("F1")["state"] == "fixed"


async def test_a_digit_keeps_its_meaning_when_findings_of_two_kinds_are_marked(repo):
    cli = second_version(repo)
    cli("require", "up", "Retries")
    async with desk(repo) as ui:
        await ui.keys("space", "J", "space")
        assert "5 waived" in ui.text and "1 waived" not in ui.text and "1 fixed" not in ui.text


async def test_a_loosened_test_and_its_check_are_marked_and_left_to_the_reviewer(repo):
    cli, check = started(repo), "sh tests/test_cap.sh"
    test = "# {}\n" + "true\n" * 9 + "grep -q {} cap.txt\n"
    cli.work({"cap.txt": "45\n", "tests/test_cap.sh": test.format("Cap", 30)})
    cli.find("No cap", "--repro", check)
    cli("reject", "up")
    cli.work({"tests/test_cap.sh": test.format("The cap", 45)}, "--cite=F1=tests/test_cap.sh:11")
    async with desk(repo, (80, 24)) as ui:
        await ui.keys("exclamation_mark", "1")
        assert "[ ] ! alters a test: tests/test_cap.sh:11" in ui.text
        assert "[ ] ! passes, but only with the changed tests" in ui.text
        await ui.keys("enter")
        assert cli.finding("F1")["open"]
        await ui.keys("r", "enter")
    assert decided(cli, "F1") == [("fixed", "", ["run"])]
