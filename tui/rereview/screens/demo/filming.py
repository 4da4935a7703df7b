"""The program that plays a scenario in a headless app, and prints each step's frames as JSON.

`python -m rereview.screens.demo.filming SCENARIO WIDTH HEIGHT THEME`
"""

import asyncio
import sys
from collections.abc import Callable
from contextlib import closing

from textual.screen import Screen

from rereview.scenarios.frames import Frame
from rereview.scenarios.playing import new_stage
from rereview.scenarios.sandbox import sandbox
from rereview.scenarios.script import Scenario, find_scenario
from rereview.scenarios.stage import Stage
from rereview.screens.app import RereviewApp
from rereview.screens.demo.camera import Camera
from rereview.screens.demo.keyboard import KeyboardSeat
from rereview_core.canonical import canonical_json


async def film(
    scenario: Scenario,
    stage: Stage,
    size: tuple[int, int],
    take: Callable[[list[Frame]], object],
    theme: str = "dark",
) -> None:
    """`take` gets each step's frames, on the story's thread."""
    app = RereviewApp(Screen, stage.reviewer.home)
    app.theme = theme
    async with app.run_test(size=size, notifications=True) as pilot:
        seat = stage.seat = KeyboardSeat(Camera(app, pilot, stage), stage)

        def play() -> None:
            for narration in scenario.script(stage):
                frames = seat.end_step()
                stage.end_step(narration)
                take(frames)

        await asyncio.to_thread(play)


def main(name: str, width: str, height: str, theme: str) -> None:
    output = sys.stdout.buffer  # Before Textual takes it.

    def take(frames: list[Frame]) -> None:
        output.write(canonical_json([frame._asdict() for frame in frames]) + b"\n")
        output.flush()

    with sandbox() as scratch, closing(new_stage(scratch)) as stage:
        asyncio.run(film(find_scenario(name), stage, (int(width), int(height)), take, theme))


if __name__ == "__main__":
    main(*sys.argv[1:])
