"""A headless app that a story works with keys, and the pictures that are taken of it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from textual import events
from textual.pilot import Pilot

from rereview.scenarios.frames import Frame, Row, Stroke
from rereview.scenarios.stage import Stage
from rereview.screens.base.keyed import Keyed
from rereview.screens.base.keymap import key_id, keys_of, shown
from rereview.screens.base.page import Page
from rereview.screens.base.shell import Shell
from rereview.widgets.base.bindings import Key

_Result = TypeVar("_Result")


class Camera:
    """Made on the app's loop, and used from the story's thread. Each call waits for its effect."""

    def __init__(self, app: Shell, pilot: Pilot[None], stage: Stage) -> None:
        self.app, self._pilot, self._stage = app, pilot, stage
        self._loop = asyncio.get_running_loop()
        self._frames: list[Frame] = []
        self._strokes: list[Stroke] = []
        self._rows: list[Row] = []

    @property
    def page(self) -> str:
        """The name of the full screen that is on show, perhaps under a dialog."""
        pages = [screen for screen in self.app.screen_stack if isinstance(screen, Page)]
        return pages[-1].SCOPES[0] if pages else ""

    @property
    def has_untold_lines(self) -> bool:
        return len(self._stage.lines) > (len(self._frames[-1].lines) if self._frames else 0)

    def press(self, action: str, purpose: str | None = None, *, last_key: bool = False) -> None:
        """By the action's name in the user's config, as in `desk.reject`, whatever its key is."""
        key = self._key_for(action)
        name = key.keys.split(",")[-last_key]
        self.press_key(name, (key.label or key.help.lower()) if purpose is None else purpose)

    def press_key(self, name: str, purpose: str = "") -> None:
        self._note(shown(name)[0], purpose)
        self.do(lambda: self.app.simulate_key(name))

    def type(self, text: str) -> None:
        self._note("‹text›", "")
        self.do(lambda: self.app.post_message(events.Paste(text)))

    def do(self, deed: Callable[[], _Result]) -> _Result:
        async def on_the_loop() -> _Result:
            return deed()

        return self._run(on_the_loop())

    def shoot(self, *, in_terminal: bool = False, same_picture: bool = False) -> None:
        if not (same_picture and self._rows):
            self._rows = [
                [(part.text, str(part.style or "")) for part in strip.simplify()]
                for strip in self.do(self.app.picture)
            ]
        told = ([*self._strokes], [*self._stage.lines])
        self._frames.append(Frame(self._rows, self.page, *told, in_terminal))

    def end_step(self) -> list[Frame]:
        if not self._frames:
            self.shoot()
        frames, self._frames, self._strokes = self._frames, [], []
        return frames

    def _key_for(self, action: str) -> Key:
        screen = self.app.screen
        for scope in screen.SCOPES if isinstance(screen, Keyed) else ():
            for key in keys_of(scope):
                if key_id(scope, key) == action:
                    return key
        raise LookupError(f"{type(screen).__name__} has no action {action}")

    def _note(self, key: str, purpose: str) -> None:
        """A key with no purpose of its own serves the one before it."""
        if self._strokes and purpose in ("", self._strokes[-1].purpose):
            keys, purpose = self._strokes.pop()
            key = f"{keys} {key}"
        self._strokes.append(Stroke(key, purpose or "back"))

    def _run(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        async def until_quiet() -> _Result:
            result, quiet = await work, 0
            while quiet < 2:  # Work that ends may only just have asked for more.
                await self._pilot.pause(0.005)
                quiet = quiet + 1 if all(each.is_finished for each in self.app.workers) else 0
            return result

        return asyncio.run_coroutine_threadsafe(until_quiet(), self._loop).result()
