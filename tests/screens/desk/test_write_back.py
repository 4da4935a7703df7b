"""A verdict on a Spec Kitty work package, given at the desk."""

from rereview.screens.desk.screen import DeskScreen
from tests.commands.spec_kitty.conftest import mission, stand_in, workspace  # noqa: F401
from tests.commands.spec_kitty.missions import NAME
from tests.screens.driving import driving


async def test_a_failed_write_back_is_told_and_tried_again(request, monkeypatch):
    _, package, opened = map(request.getfixturevalue, ("stand_in", "mission", "workspace"))
    monkeypatch.setenv("STAND_IN_FAULT", "refuse")
    async with driving(lambda: DeskScreen(opened, NAME)) as ui:
        told = []
        monkeypatch.setattr(ui.app, "tell", told.append)
        await ui.keys("R")
        await ui.type("Cap the delay.")
        await ui.keys("ctrl+s")
        await ui.sees("writeback-pending")
        assert isinstance(ui.screen, DeskScreen) and not package.record_path(1).exists()
        assert told
        monkeypatch.delenv("STAND_IN_FAULT")
        await ui.keys("X")
        assert "Cap the delay." in package.record_path(1).read_text()
        assert ui.screen.desk.review.lane == "planned"
