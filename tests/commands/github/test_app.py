import pytest

from rereview.actions.review.verdicts import approve
from rereview.screens.board.screen import BoardScreen
from tests.screens.driving import driving

pytestmark = pytest.mark.peer


async def test_the_app_opens_a_pull_request_and_publishes_only_after_a_yes(hub, workspace):
    async with driving(lambda: BoardScreen(workspace)) as ui:
        await ui.keys("ctrl+o", "7", "enter")
        await ui.sees("base → v1")
        approve(workspace, "pr-7")
        await ui.keys("escape", "ctrl+r")
        await ui.sees("Send this to")
        assert not hub.writes
        await ui.keys("y")
        await ui.sees("Posted round 1")
