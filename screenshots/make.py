"""Make every picture in this folder from the running app: `python -m screenshots.make [NAME]...`.

Needs the `dev` extra, and the font DejaVu Sans Mono.
"""

import asyncio
import io
import sys
from functools import partial
from pathlib import Path

from PIL import Image

from rereview.scenarios.sandbox import sandbox
from rereview.screens.desk.screen import DeskScreen
from rereview.workspace.context import Workspace
from screenshots import second_round
from screenshots.pictures import png_bytes
from screenshots.shots import SHOTS, Shot, staged
from tests.guide import Guide
from tests.screens.driving import driving

FOLDER = Path(__file__).parent
SECOND_ROUND = Shot(None, 0, DeskScreen, prepare=second_round.play)
GUIDE_SIZE = (120, 32)
# Each frame's keys, and its seconds. Five findings take two keys each.
TOUR = (
    ("", 4),
    *(("2", 2.5), ("enter", 2.5), ("3", 2), ("enter", 2.5), ("3", 1.5), ("enter", 2)),
    *(("3", 1.5), ("enter", 2), ("1", 2.5), ("enter", 2), ("R", 3), ("enter", 3)),
)


def picture(ui, zoom=1):
    return Image.open(io.BytesIO(png_bytes(ui.app.export_screenshot(), zoom)))


def save(ui, name):
    picture(ui).save(FOLDER / f"{name}.png", optimize=True)


async def still(name, size, *keys):
    async with staged(SHOTS[name], size) as ui:
        await ui.keys(*keys)
        save(ui, name)


async def desk():
    async with staged(SECOND_ROUND, (160, 42)) as ui:
        save(ui, "desk")
        await ui.keys("J", "ctrl+t")
        save(ui, "desk-light")
        await ui.keys("ctrl+t", "J", "J", "J", "1")
        save(ui, "assess")


async def tour():
    frames = []
    async with staged(SECOND_ROUND, (150, 38)) as ui:
        for keys, _ in TOUR:
            ui.app.clear_notifications()
            await ui.keys(*keys.split())
            frames.append(picture(ui, 0.75).convert("RGB"))
    first, *rest = frames
    durations = [seconds * 1000 for _, seconds in TOUR]
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)


async def guide():
    finding = ("j", "c", *"The delay has no cap", *["tab"] * 3, *"python3 test_retry.py")
    with sandbox() as scratch, Guide(scratch) as story:
        for name, keys in (("raise", finding), ("decide", ()), ("proven", ("1",))):
            story.play(2)
            workspace = Workspace.open(story.folder)
            async with driving(partial(DeskScreen, workspace, "retry"), GUIDE_SIZE) as ui:
                await ui.keys(*keys)
                save(ui, f"guide-{name}")
                if keys:  # Or the dialog would be open again in the next picture.
                    await ui.keys("escape")


MAKERS = {
    "board": partial(still, "board", (130, 22), "j"),
    "handoff": partial(still, "handoff", (112, 32)),
    "desk": desk,
    "tour": tour,
    "guide": guide,
}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or MAKERS:
        asyncio.run(MAKERS[chosen]())
