"""Drawing with the terminal's own 16 colours, or with none.

The nearest of 16 to a tint is often the text's own colour, and so is its shade of grey. So tints
are dropped, a strong one becomes reverse video, and text keeps only its hue.
"""

from functools import lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

# By the degree at which each hue ends. Blue is too deep for a dark ground, as yellow and cyan are
# too pale for a light one.
_ON_DARK = ((20, "red"), (70, "yellow"), (170, "green"), (250, "cyan"), (335, "magenta"))
_ON_LIGHT = ((20, "red"), (70, "magenta"), (170, "green"), (250, "blue"), (335, "magenta"))
_GREY = 56  # The most by which the channels of a grey differ.
# Differences of brightness from the theme's background.
_STRONG_TINT = 0.14
_FAINT = 0.42


class FewColours(LineFilter):
    def __init__(self, ground: Color, *, coloured: bool) -> None:
        super().__init__()
        self._mode = (ground.brightness, coloured)

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(text, style and _reduced(style, *self._mode), control)
            for text, style, control in segments
        ]


@lru_cache(2048)
def _reduced(style: Style, ground: float, coloured: bool) -> Style:
    text, behind = _true(style.color), _true(style.bgcolor)
    lit = behind is not None and abs(behind.brightness - ground) > _STRONG_TINT
    name = "default"
    if coloured and style.color and not lit:
        name = _named(text or style.color, dark=ground < 0.5)
    faint = text is not None and _is_grey(text) and abs(text.brightness - ground) < _FAINT
    return style + Style(
        color=name,
        bgcolor="default",
        reverse=lit or style.reverse,
        dim=not lit and (style.dim or faint),
    )


def _true(colour: RichColor | None) -> Color | None:
    return Color(*colour.triplet) if colour and colour.triplet else None


def _is_grey(colour: Color) -> bool:
    return max(colour.rgb) - min(colour.rgb) <= _GREY


def _named(colour: Color | RichColor, *, dark: bool) -> str:
    if isinstance(colour, RichColor):
        swaps = {"blue": "cyan"} if dark else {"yellow": "magenta", "cyan": "blue"}
        return swaps.get(colour.name, colour.name)
    if _is_grey(colour):
        return "default"
    hues = _ON_DARK if dark else _ON_LIGHT
    return next((name for end, name in hues if colour.hsl.h * 360 < end), "red")
