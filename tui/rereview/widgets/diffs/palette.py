"""The diff's colours, all mixed from the app's theme."""

from __future__ import annotations

from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color

from rereview.widgets.base.few_colours import FewColours
from rereview.widgets.diffs.cells import CHANGED, FOUND
from rereview.widgets.diffs.syntax import Ink

PLAIN, SELECTED, CURSOR = 0, 1, 2  # How a row is lit.

_INK_COLOURS = {
    Ink.KEYWORD: "keyword",
    Ink.STRING: "string",
    Ink.NUMBER: "pending",
    Ink.COMMENT: "muted",
    Ink.FUNCTION: "primary",
    Ink.TYPE: "type",
    Ink.SYMBOL: "pending",
    Ink.FAINT: "faint",
}
_ANSI = {
    "+": "green",
    "-": "red",
    "closed": "green",
    "open": "red",
    "pending": "yellow",
    "primary": "blue",
    "keyword": "magenta",
    "string": "yellow",
    "type": "cyan",
}


class Palette:
    """Styles by the names of a text colour and a ground.

    Without true colours there are no tinted grounds, so emphasis carries what they would.
    """

    def __init__(self) -> None:
        self.tinted = False
        self._styles: dict[tuple[str, str, int, bool], Style] = {}
        self._inks: dict[tuple[int, str, int], Style] = {}

    @classmethod
    def of(cls, app: App[Any], ground: Color) -> Palette:
        palette = cls()
        few = any(isinstance(each, FewColours) for each in app.get_line_filters())
        if not (few or app.no_color or app.native_ansi_color or ground.ansi is not None):
            palette._mix(app.theme_variables, ground)
        return palette

    def style(self, text: str, ground: str = " ", lit: int = PLAIN, bold: bool = False) -> Style:
        key = (text, ground, lit, bold)
        if key not in self._styles:
            self._styles[key] = self._style(*key)
        return self._styles[key]

    def ink(self, ink: int, ground: str, lit: int) -> Style:
        key = (ink, ground, lit)
        if key not in self._inks:
            self._inks[key] = self._ink(*key)
        return self._inks[key]

    def _mix(self, variables: dict[str, str], ground: Color) -> None:
        names = ("foreground", "primary", "success", "error", "warning")
        text, primary, good, bad, warning = (Color.parse(variables[n]) for n in names)
        self.tinted = True
        text = ground + text
        dark = ground.brightness < 0.5

        def legible(colour: Color, turn: float = 0) -> Color:
            hue, saturation, _ = colour.hsl
            made = Color.from_hsl((hue + turn) % 1, min(saturation, 0.75), 0.72 if dark else 0.38)
            return made if dark or made.brightness < 0.38 else made.darken(made.brightness - 0.38)

        self._texts = {
            "text": text,
            "muted": ground.blend(text, 0.66),
            "faint": ground.blend(text, 0.45 if dark else 0.52),
            "rule": ground.blend(text, 0.18),
            "primary": legible(primary),
            "keyword": legible(primary, 0.19),
            "type": legible(primary, -0.07).blend(ground, 0.1 * dark),
            "string": legible(good, -0.14).blend(text, 0.15),
            "pending": legible(warning),
            **dict.fromkeys(("+", "closed"), legible(good)),
            **dict.fromkeys(("-", "open"), legible(bad)),
        }
        if not dark:  # A light theme's own green is too deep to make a clean tint.
            good = Color.from_hsl(good.hsl.h, 0.65, 0.45)
        self._grounds = {
            " ": ground,
            "+": ground.blend(good, 0.12 if dark else 0.15),
            "-": ground.blend(bad, 0.16 if dark else 0.12),
            "+word": ground.blend(good, 0.32 if dark else 0.38),
            "-word": ground.blend(bad, 0.42 if dark else 0.30),
            "moved": ground.blend(self._texts["keyword"], 0.10),
            "found": ground.blend(warning, 0.45),
            "absent": ground.blend(text, 0.025),
            "gap": ground.blend(primary, 0.07),
            "note": ground.blend(text, 0.07),
            "header": ground.blend(text, 0.12),
        }
        self._light = primary.blend(text, 0.35) if dark else primary

    def _style(self, text: str, ground: str, lit: int, bold: bool) -> Style:
        if not self.tinted:
            return Style(
                color=_ANSI.get(text, "default"),
                bgcolor="default",
                bold=bold or ground == "header" or lit == CURSOR,
                dim=text in ("faint", "rule"),
                underline=ground.endswith("word"),
                reverse=ground == "found",
            )
        # A changed line keeps its own hue under the cursor.
        light = self._texts[ground[0]] if ground[0] in "+-" and lit == CURSOR else self._light
        behind = self._grounds[ground].blend(light, (0, 0.24, 0.15)[lit])
        return Style(color=self._texts[text].rich_color, bgcolor=behind.rich_color, bold=bold)

    def _ink(self, ink: int, ground: str, lit: int) -> Style:
        kind = Ink(ink % CHANGED)
        text = _INK_COLOURS.get(kind, "text")
        if ink & FOUND:
            return self.style("text", "found", bold=True)
        # With no tint behind it, a changed line is told by the colour of its text.
        by_sign = ground if not self.tinted and ground in ("+", "-") else ""
        if kind not in (Ink.SYMBOL, Ink.FAINT):
            text = by_sign or text
        if ink & CHANGED:
            text = text if kind is Ink.SYMBOL else by_sign or "text"
            return self.style(text, f"{ground}word", lit, bold=not self.tinted)
        return self.style(text, ground, lit, bold=kind is Ink.SYMBOL)
