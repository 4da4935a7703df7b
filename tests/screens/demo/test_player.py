import os

from rereview.scenarios.script import find_scenario
from rereview.screens.demo.player import DemoScreen
from rereview.screens.desk.screen import DeskScreen
from tests.screens.driving import driving


async def test_playing_forward_and_back_and_taking_over():
    environment = dict(os.environ)
    async with driving(DemoScreen, (80, 24)) as ui:
        await ui.keys(*"jjjjj", "enter", "right", "right", "right")
        assert "4/6" in ui.words and "(not-delivered)" in ui.words
        await ui.keys("enter")
        assert isinstance(ui.screen, DeskScreen) and "v2" in ui.words
        await ui.keys("escape", "left")
        assert "3/6" in ui.words and "⚠" not in ui.words
        await ui.keys("G")
        assert "6/6" in ui.words
        await ui.keys("escape")
        assert isinstance(ui.screen, DemoScreen) and dict(os.environ) == environment


async def test_quitting_in_mid_play_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    environment = dict(os.environ)
    async with driving(lambda: DemoScreen(find_scenario("no-rationale"))) as ui:
        assert "1/5" in ui.words and list(tmp_path.iterdir())
        await ui.keys("escape")
        await ui.pilot.press("enter", "q")
    assert dict(os.environ) == environment and not list(tmp_path.iterdir())
