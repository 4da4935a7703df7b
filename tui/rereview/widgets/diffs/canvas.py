"""The base of the pane's widgets: Line API, no border or padding, colours from the theme."""

from textual import events
from textual.color import Color
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from rereview.widgets.diffs.palette import Palette


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.palette = Palette()
        self._drawn_with: tuple[str, Color] | None = None
        self._drawn_at = Size(0, 0)

    def draw(self, y: int) -> Strip:
        """One screen line, exactly as wide as the widget."""
        raise NotImplementedError

    def palette_changed(self) -> None:
        """Drop whatever was drawn in the old colours."""

    def size_changed(self) -> None:
        """Fit the contents to `size`."""

    def wheel(self, down: int, right: int) -> None:
        """The mouse wheel turned by one notch."""

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual's own version copies every strip to add a border, which would throw away the
        # terminal codes that a strip keeps from its last use.
        ground = self.background_colors[1]
        if self._drawn_with != (self.app.theme, ground):
            self._drawn_with = (self.app.theme, ground)
            self.palette = Palette.of(self.app, ground)
            self.palette_changed()
        self._fit()
        strips = [self.draw(y) for y in crop.line_range]
        if not self.palette.tinted:
            for line_filter in self.get_line_filters():
                strips = [strip.apply_filter(line_filter, ground) for strip in strips]
        if crop.column_span != (0, self._drawn_at.width):
            return [strip.crop(*crop.column_span) for strip in strips]
        return strips

    def render_line(self, y: int) -> Strip:
        return self.render_lines(Region(0, y, self.size.width, 1))[0]

    def on_resize(self) -> None:
        self._fit()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._turn(event, 1, event.shift or event.ctrl)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._turn(event, -1, event.shift or event.ctrl)

    def on_mouse_scroll_right(self, event: events.MouseScrollRight) -> None:
        self._turn(event, 1, True)

    def on_mouse_scroll_left(self, event: events.MouseScrollLeft) -> None:
        self._turn(event, -1, True)

    def _turn(self, event: events.MouseEvent, direction: int, sideways: bool) -> None:
        event.stop()
        self.wheel(*((0, direction) if sideways else (direction, 0)))

    def _fit(self) -> None:
        """The first frame is drawn before the resize event arrives."""
        if self.size != self._drawn_at and self.size.area:
            self._drawn_at = self.size
            self.size_changed()
