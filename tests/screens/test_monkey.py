"""Random keys, clicks and resizes on every screen. `REREVIEW_MONKEY=N` runs N seeds, not one."""

import os
import random
import shutil
from contextlib import chdir

import pytest
from textual import events

from rereview.actions.board.previewing import Preview
from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario
from rereview.screens.autofix.screen import AutofixScreen
from rereview.screens.board.preview import PreviewScreen
from rereview.screens.board.screen import BoardScreen
from rereview.screens.board.starting import WelcomeScreen
from rereview.screens.demo.player import DemoScreen
from rereview.screens.desk.screen import DeskScreen
from rereview.screens.handoff.audit import AuditScreen
from rereview.screens.handoff.screen import HandoffScreen
from rereview.screens.handoff.stepper import StepperScreen
from rereview.screens.imports.screen import ImportScreen
from rereview.screens.receipts.screen import ReceiptsScreen
from rereview.workspace.context import Workspace
from rereview_core.loop.presets import PRESETS
from tests.screens.desk.big_round import big_round
from tests.screens.driving import driving

SEEDS = range(int(os.environ.get("REREVIEW_MONKEY", "1")))


def preview(workspace, _):
    git = workspace.git
    shown = Preview(git.commit("main"), git.tree("HEAD"), "work", "main")
    return PreviewScreen(workspace, shown, shown.diff(workspace))


SCREENS = {
    "preview": preview,
    "desk": DeskScreen,
    "board": lambda workspace, _: BoardScreen(workspace),
    "welcome": lambda workspace, _: WelcomeScreen(workspace),
    "handoff": HandoffScreen,
    "stepper": StepperScreen,
    "receipts": ReceiptsScreen,
    "audit": lambda workspace, _: AuditScreen(workspace),
    "import": lambda workspace, name: ImportScreen(workspace, name, None),
    "autofix": lambda workspace, name: AutofixScreen(workspace, name, "F2"),
    "demo": lambda *_: DemoScreen(),
}
ANYWHERE = ["enter", "escape", "escape", "tab", "1", "2", "h", "y", "space", "down", "right"]
SIZES = [(80, 24), (160, 48), (121, 30), (40, 12), (12, 5)]
STEPS = 40
OPENINGS = [
    *("1", "5", "space J space 3", "* 1", "u", "r", "Q", "~", "c", "e", "d", "A", "R", "M"),
    *("#", "F", "ctrl+f s t e p enter", ") 9 j .", "@", "&", "ctrl+o", "ctrl+r", "Y", "ctrl+n"),
]
INSIDE = ["enter", "tab", "1", "3", "space", "down", "up", "right", "j"]
STEPS_INSIDE = 2


@pytest.fixture(autouse=True)
def no_real_programs(monkeypatch, tmp_path):
    """No random key may start a real coding agent, `gh` or an editor."""
    (folder := tmp_path / "programs").mkdir()
    for program in (*PRESETS, "gh"):
        (folder / program).symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("EDITOR", "true")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("screen", SCREENS)
async def test_nothing_a_user_does_at_random_ends_the_app(screen, seed):
    rng = random.Random(f"{screen} {seed}")
    story = played(find_scenario("three-rounds"), rng.choice([1, 4, 8, 8, 10]))
    with story as (stage, _), chdir(stage.folder):
        async with driving(lambda: SCREENS[screen](stage.reviewer, stage.name), (80, 24)) as ui:
            for _ in range(STEPS):
                await act(ui, rng)
            await survived(ui)


@pytest.mark.parametrize("seed", SEEDS)
async def test_nor_in_the_decision_panel_or_in_any_dialog_of_the_desk(repo, seed):
    """Chance alone seldom comes to these, so each is opened in turn."""
    big_round(repo)
    rng = random.Random(f"dialogs {seed}")
    with chdir(repo.path):
        async with driving(lambda: DeskScreen(Workspace.open(repo.path), "up"), (120, 35)) as ui:
            desk = ui.screen
            assert desk.desk.below.display
            for opening in OPENINGS:
                await ui.keys(*opening.split())
                for _ in range(STEPS_INSIDE):
                    await act(ui, rng, only=INSIDE)
                await survived(ui)
                while ui.screen is not desk and desk in ui.app.screen_stack:
                    await ui.keys("escape")
                assert ui.screen is desk


async def survived(ui):
    await ui.settle()
    assert ui.app.is_running and ui.app.return_code is None


async def act(ui, rng, only=None):
    chance, size = rng.random(), ui.app.size
    if chance < 0.08:
        await ui.pilot.resize_terminal(*rng.choice(SIZES))
    elif chance < 0.2:
        # The last row is the footer, where a click may well quit.
        spot = (rng.randrange(size.width), rng.randrange(size.height - 1))
        await ui.pilot.click(offset=spot, times=rng.choice([1, 2]))
    else:
        own = [key.keys.split(",")[0] for key in getattr(ui.screen, "actions", ())]
        # Several at once, as when typed ahead of work that is still running.
        for _ in range(rng.choice([1, 1, 3])):
            key = rng.choice(only or [key for key in own if key != "q"] + ANYWHERE)
            ui.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await ui.pilot.pause()
