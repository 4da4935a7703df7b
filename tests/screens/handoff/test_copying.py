import pytest

from rereview.screens.handoff import screen
from rereview.workspace.context import Workspace
from tests.reviewing import first_version
from tests.screens.driving import driving


@pytest.mark.parametrize("programs", [[], ["xclip"]])
async def test_a_copy_that_only_the_terminal_was_asked_for_is_not_yet_a_handoff(
    repo, monkeypatch, programs
):
    cli = first_version(repo)
    cli("reject", "-m", "MARK")
    monkeypatch.setattr(screen, "copy_with_programs", lambda _: programs)
    async with driving(lambda: screen.HandoffScreen(Workspace.open(repo.path), "up")) as ui:
        await ui.sees("MARK")
        with monkeypatch.context() as patch:
            patch.setattr(type(ui.screen.app), "is_headless", False)
            await ui.keys("y")
            if not programs:
                await ui.sees("Asked the terminal")
                assert cli.show()["lane"] == "planned"
                await ui.keys("y")
            await ui.sees("✓ handed over")
    assert cli.show()["lane"] == "in_progress"


async def test_feedback_that_the_worker_fetched_shows_as_delivered(repo):
    cli = first_version(repo)
    cli("reject", "-m", "MARK")
    async with driving(lambda: screen.HandoffScreen(Workspace.open(repo.path), "up")) as ui:
        await ui.sees("not handed over yet")
        cli("wait", code=3)
        await ui.sees("nothing is owed")
        cli("reply", "up", "One more thing.")
        await ui.sees("not handed over yet")
