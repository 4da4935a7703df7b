"""The frames that a player has, and fetching more of them off the UI thread."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from textual.timer import Timer

from rereview.scenarios.film import Film
from rereview.scenarios.frames import Frame
from rereview.scenarios.script import Scenario
from rereview.screens.base.page import Page

_RESIZE_SECONDS = 0.4


class Reel:
    """After a resize the old frames stay on show, until new ones take their places."""

    def __init__(
        self, page: Page, scenario: Scenario, scratch: Path, came: Callable[[int], None]
    ) -> None:
        self._page, self._scenario, self._scratch, self._came = page, scenario, scratch, came
        self._frames: dict[int, list[Frame]] = {}
        self._film: Film | None = None
        self._restart: Timer | None = None
        self._read = self._wanted = 0
        self._reading = self._closed = False

    def frames_of(self, step: int) -> Sequence[Frame]:
        return self._frames.get(step, ())

    def make_for(self, size: tuple[int, int], theme: str) -> None:
        if self._restart:
            self._restart.stop()
        if self._film is None:
            self._start(size, theme)
        elif self._film.made_for != (size, theme):
            self._restart = self._page.set_timer(_RESIZE_SECONDS, partial(self._start, size, theme))

    def want(self, step: int) -> None:
        self._wanted = step
        if (film := self._film) and not self._reading and self._read <= step:
            self._reading = True
            self._page.perform(film.next_step, partial(self._take, film))

    def close(self) -> None:
        self._closed = True
        if self._film:
            self._film.close()

    def _start(self, size: tuple[int, int], theme: str) -> None:
        if self._closed:
            return
        if self._film:
            self._film.close()
        self._film = Film(self._scenario, size, theme, self._scratch)
        self._read, self._reading = 0, False
        self.want(self._wanted)

    def _take(self, film: Film, frames: list[Frame] | None) -> None:
        if film is self._film and frames is not None:
            step, self._reading = self._read, False
            self._frames[step], self._read = frames, step + 1
            self.want(self._wanted)
            self._came(step)
