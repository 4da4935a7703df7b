"""What takes the desk a while shows its progress, and Escape ends it."""

import threading

import pytest

from rereview.actions.agents import runs
from rereview.actions.log.ledger import load
from rereview.actions.loop.progress import Progress, running_alone
from rereview.screens.desk import following
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.context import Workspace
from rereview_core.tracking.line_map import LineMap
from tests.reviewing import V2, first_version, second_version
from tests.screens.desk.test_desk import desk
from tests.screens.driving import driving


async def test_following_can_be_cancelled_and_goes_on_where_it_stopped(repo, monkeypatch):
    cli = first_version(repo)
    for line in (1, 2, 4):
        cli.find(f"Line {line}", "--at", f"retry.py:{line}")
    located, allowed, locate = [], threading.Event(), LineMap.locate

    def held(line_map, anchor, home):
        if located:
            assert allowed.wait(30)
        located.append(anchor.first)
        return locate(line_map, anchor, home)

    monkeypatch.setattr(following, "_PROGRESS_SECONDS", 0)
    async with driving(lambda: DeskScreen(Workspace.open(repo.path), "up")) as ui:
        cli.work({"retry.py": V2})
        await ui.sees("is newer")
        monkeypatch.setattr(LineMap, "locate", held)
        await ui.pilot.press("V")
        await ui.glimpses("Following findings: 1 of")
        await ui.pilot.press("escape")
        allowed.set()
        await ui.sees("Findings were not followed to their code. V tries again.")
        assert len(located) == 2
        await ui.keys("V")
        assert "not followed" not in ui.words and "Following" not in ui.words
        anchored = [f for f in ui.screen.desk.review.findings.values() if f.anchor]
        assert len(located) == len(anchored) == len(ui.screen.desk.findings.known.found.placed)


async def test_the_wait_for_a_loop_that_does_not_stop_can_be_cancelled(repo, monkeypatch):
    monkeypatch.setattr(runs, "_STOP_SECONDS", 90)
    first_version(repo)
    workspace = Workspace.open(repo.path)
    with running_alone(workspace, load(workspace, "up"), Progress(1, 3, "v1", "", 0), None) as loop:
        async with desk(repo) as ui:
            await ui.sees("A loop is running")
            await ui.pilot.press(ui.screen.key_for("take_over"))
            await ui.glimpses("Waiting for the loop to stop… esc cancels.")
            await ui.pilot.press("escape")
            await ui.glimpses("was asked to stop")
            assert "Waiting" not in ui.words
        assert loop.taken_over


@pytest.mark.parametrize(("keys", "label"), [("", "F2"), ("J", "F1"), ("3", "F1"), ("g", "F2")])
async def test_the_end_of_following_moves_nothing_that_was_chosen(repo, monkeypatch, keys, label):
    # Both are claimed, and only following shows that nothing was done for F2.
    claims = ("--claim", "F1=Capped", "--claim", "F2=Done")
    second_version(repo).work({"notes.txt": "more\n"}, *claims)
    allowed, read = threading.Event(), following.read_details
    async with desk(repo) as ui:
        shown = ui.screen.desk
        monkeypatch.setattr(following, "read_details", lambda *of: allowed.wait(30) and read(*of))
        shown.findings.forget()
        await ui.pilot.press("V")
        await ui.glimpses("Sorting findings")
        await ui.pilot.pause(0.2)
        assert shown.findings.selected is None and shown.findings.first.label == "F1"
        await ui.pilot.press(*keys)
        allowed.set()
        await ui.settle()
        assert (shown.findings.first.label, shown.findings.selected.label) == ("F2", label)
        assert (shown.selection.anchor.first == 0) == (keys == "g")
