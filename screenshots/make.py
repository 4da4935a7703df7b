"""Make every picture in this folder from the running app: `python -m screenshots.make`.

Needs the `dev` extra, and the font DejaVu Sans Mono.
"""

import asyncio
import io
from pathlib import Path

from PIL import Image

from screenshots.pictures import png_bytes
from screenshots.shots import SHOTS, TOUR, TOUR_FRAMES, staged

FOLDER = Path(__file__).parent
SIZES = {"board": (130, 28), "handoff": (112, 32), "stepper": (150, 34), "receipts": (150, 32)}
DESK_SIZE = (160, 40)


def picture(ui, zoom=1):
    return Image.open(io.BytesIO(png_bytes(ui.app.export_screenshot(), zoom)))


async def main():
    for name, shot in SHOTS.items():
        for theme, suffix in (("dark", ""), ("light", "-light")):
            async with staged(shot, SIZES.get(name, DESK_SIZE), theme) as ui:
                picture(ui).save(FOLDER / f"{name}{suffix}.png", optimize=True)
    frames = []
    async with staged(TOUR, (150, 36)) as ui:
        for keys, _ in TOUR_FRAMES:
            ui.app.clear_notifications()
            await ui.keys(*keys)
            frames.append(picture(ui, 0.75).convert("RGB"))
    durations = [seconds * 1000 for _, seconds in TOUR_FRAMES]
    first, *rest = frames
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    asyncio.run(main())
