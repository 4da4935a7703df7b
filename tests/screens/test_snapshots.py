"""The main screens, cell for cell. After a wanted change: `REREVIEW_SNAPSHOTS=write ./test`."""

import os
import re
from pathlib import Path

import pytest

from screenshots.shots import SHOTS, staged

FOLDER = Path(__file__).with_name("snapshots")
WRITING = os.environ.get("REREVIEW_SNAPSHOTS") == "write"


@pytest.mark.parametrize("size", [(160, 48), (80, 24)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("name", ["board", "desk", "assess", "handoff", "stepper"])
async def test_the_screen_is_as_it_was_approved(name, size):
    async with staged(SHOTS[name], size) as ui:
        text = "".join(f"{row.rstrip()}\n" for row in ui.lines)
    text = re.sub(r"Work in .*", "Work in (a scratch folder)", text)
    text = re.sub(r"(pass \d+, )[0-9a-f]{12}", r"\1(its own id)", text)
    text = re.sub(r"[\d,]{5} charact", "(many) charact", text)  # The folder's name is among them.
    file = FOLDER / f"{name}-{size[0]}x{size[1]}.txt"
    if WRITING:
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")
