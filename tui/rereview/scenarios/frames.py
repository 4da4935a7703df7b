"""What the player shows: pictures of the real screens, taken as a scenario is played by keys."""

from typing import NamedTuple

from rereview.scenarios.steps import SceneLine
from rereview_core.canonical import Json

# A line of the screen: each run of text with its style, as Rich spells that.
Row = list[tuple[str, str]]


class Stroke(NamedTuple):
    """Keys that were pressed for one purpose."""

    keys: str
    purpose: str


class Frame(NamedTuple):
    """One moment of a step. `strokes` and `lines` hold all of the step up to it."""

    rows: list[Row]
    # The name of the screen on show.
    screen: str
    strokes: list[Stroke]
    lines: list[SceneLine]
    # Whether what has just happened was in a terminal, not in the app.
    in_terminal: bool


def read_frame(data: Json) -> Frame:
    frame = Frame(**data)
    strokes, lines = (
        [Stroke(*one) for one in frame.strokes],
        [SceneLine(*one) for one in frame.lines],
    )
    return frame._replace(strokes=strokes, lines=lines)
