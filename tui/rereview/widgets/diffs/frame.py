"""A border whose titles can change on every key without a repaint of all that it holds."""

from functools import lru_cache
from typing import Self

from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip

from rereview.widgets.base.box import Box


class Frame(Box):
    """Its children must cover everything inside the border."""

    _titles = ("", "")
    _edge: tuple[Region, ...] = ()

    def set_titles(self, top: str, bottom: str) -> None:
        """Both are plain text, never markup."""
        # Textual refreshes the whole widget for a new title; `refresh` narrows that to one edge.
        left, width = -self.gutter.left, self.outer_size.width
        if top != self._titles[0]:
            self._edge = (Region(left, -self.gutter.top, width, 1),)
            self.border_title = Content(top) if top else None
        if bottom != self._titles[1]:
            self._edge = (Region(left, self.size.height + self.gutter.bottom - 1, width, 1),)
            self.border_subtitle = Content(bottom) if bottom else None
        self._titles, self._edge = (top, bottom), ()

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        regions = regions or self._edge
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size.region.translate(self.gutter.top_left).contains_region(crop):
            return [_blank(crop.width)] * crop.height
        return super().render_lines(crop)


@lru_cache(maxsize=8)
def _blank(width: int) -> Strip:
    return Strip.blank(width)
