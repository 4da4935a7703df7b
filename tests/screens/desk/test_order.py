"""What the desk puts first, with real checks."""

import pytest

from tests.reviewing import started
from tests.screens.desk.big_round import big_round
from tests.screens.desk.test_desk import desk


async def test_findings_are_listed_by_what_needs_a_person(repo):
    cli = started(repo)
    cli.work({"a.txt": "old\n", "b.txt": "broken\n"})
    for title, command in (
        ("Proven", "grep -q new a.txt"),
        ("Says nothing", "test -f a.txt"),
        ("Failing", "grep -q never a.txt"),
        ("Regressed", "grep -q fixed b.txt"),
    ):
        cli.find(title, "--repro", command)
    cli.find("Untouched", "--at", "b.txt:1")
    cli("reject", "up")
    cli.work({"b.txt": "fixed\n"})
    cli.assess("F4", "fixed", "--run", "grep -q fixed b.txt")
    cli.work({"a.txt": "new\n", "b.txt": "broken\n"})
    async with desk(repo) as ui:
        await ui.keys("J")
        selected = ui.screen.desk.findings.selected.label
        await ui.keys("exclamation_mark")
        assert "1 regressed · 1 failing · 1 untouched · 1 weak proof · 1 proven" in ui.lines[1]
        listed = ui.screen.desk.findings.listed
        assert [finding.label for finding in listed] == ["F4", "F3", "F5", "F2", "F1"]
        assert ui.screen.desk.findings.selected.label == selected
        await ui.keys("K", "K", "K", "K", "2")
        assert "[x] regressed: `grep -q fixed b.txt` exited 1" in ui.text
        await ui.keys("enter")
        assert ui.screen.desk.findings.listed[0].label == "F4"
    assert cli.finding("F4")["assessments"][-1]["transition"] == "reopened"


async def test_requirements_leave_the_room_to_the_code_until_one_is_selected(repo):
    cli = started(repo)
    cli("require", "up", "Sets x")
    cli.work({"a.py": "x = 1\n"})
    async with desk(repo, (80, 24)) as ui:
        assert "1 met" not in ui.text.replace("0 of 1 met", "")
        await ui.keys("U", "1")
        assert "your selection: a.py:1" in ui.text
        await ui.keys("c", "enter")
        assert "1 of 1 met" in ui.text


async def test_work_that_returns_to_a_rejected_version_is_named(repo):
    cli = started(repo)
    for text in ("one\n", "two\n"):
        cli.work({"a.txt": text})
        if text == "two\n":
            cli.assess("F1", "still-open", "--note", "No better.")
        cli("reject", "up", "--message", "Not this.")
    cli.work({"a.txt": "one\n"})
    async with desk(repo) as ui:
        assert "v3 has the very files of v1, which was rejected." in ui.text


async def test_going_to_a_file_leaves_the_focus_in_the_diff(repo):
    cli = started(repo)
    cli.work({"a.txt": "a\n", "b.txt": "b\n"})
    cli.find("Anything")
    async with desk(repo) as ui:
        await ui.keys("tab", "F", "b", "enter")
        diff = ui.screen.desk.diff
        assert ui.screen.focused is diff.view and diff.selection().anchor.path == "b.txt"


@pytest.mark.parametrize("size", [(160, 48), (120, 35), (80, 24)])
async def test_states_and_the_summary_are_readable_at_every_width(repo, size):
    big_round(repo)
    async with desk(repo) as ui:
        await ui.pilot.resize_terminal(*size)
        await ui.settle()
        pane = ui.screen.desk.findings.rows.region
        listed = " ".join(row[pane.x :] for row in ui.lines[pane.y : pane.bottom])
        for words in ("disputed", "untouched", "answered", "claimed", "Step 13 trusts the"):
            assert words in listed
        top = "".join(ui.lines[1 : pane.y])
        assert "1 disputed" in top and "1 unasked change" in top and "…" not in top
