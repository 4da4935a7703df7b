"""A container that draws nothing but its border and background."""

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


class Box(Widget):
    """All its lines but the first and the last are alike, so one is drawn for all of them."""

    def render_lines(self, crop: Region) -> list[Strip]:
        if crop.height <= 3:
            return super().render_lines(crop)
        first, inner = super().render_lines(crop._replace(height=2))
        last = super().render_lines(crop._replace(y=crop.bottom - 1, height=1))
        return [first, *[inner] * (crop.height - 2), *last]

    def render(self) -> str:
        """While it is empty, Textual would show its name."""
        return ""
