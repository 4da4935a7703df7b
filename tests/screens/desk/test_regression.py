"""A fix that was cited in another file, broken again, and repaired."""

from tests.reviewing import started
from tests.screens.desk.test_desk import desk


async def test_the_cited_lines_of_a_fix_are_shown_and_offered_when_they_change(repo):
    cli = started(repo)
    cli.work({"retry.py": "wait(delay(n))\n", "delay.py": "delay = 1\n"})
    cli.find("No back-off", "--at", "retry.py:1")
    cli("reject", "up")
    cli.work({"delay.py": "delay = 2**n\n"})
    cli.assess("F1", "fixed", "--cite", "delay.py:1")
    cli("approve", "up")
    cli.work({"delay.py": "delay = 2*n\n"})
    async with desk(repo) as ui:
        assert ui.screen.desk.diff.selection().anchor.path == "delay.py"
        await ui.keys("2")
        assert "[x] changed at its lines: delay.py:1" in ui.text and "unchanged:" not in ui.text
        await ui.keys("enter")
        assert "R rejects" in ui.lines[1] and "A approves" not in ui.lines[1]
    cli("reject", "up")
    cli.work({"delay.py": "delay = 2 ** n\n"})
    assert [change["answers"] for change in cli.show()["changes"]] == [["F1"]]
