"""Running the real app under Textual's pilot."""

from contextlib import asynccontextmanager

from rereview.screens.app import RereviewApp
from rereview.workspace.trust.keys import state_home
from tests.piloting import Piloted


class Driver(Piloted):
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def screen(self):
        return self.app.screen

    @property
    def words(self):
        """The screen's text without its layout, for what may have been wrapped."""
        return " ".join(self.text.translate(dict.fromkeys(map(ord, "│▌▎▊"), " ")).split())

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def sees(self, words):
        """Wait for what another process causes to appear."""
        await self.glimpses(words)
        await self.settle()

    async def glimpses(self, words):
        """The same, while work is still running."""
        for _ in range(600):
            if words in self.words:
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"{words!r} never appeared on:\n{self.text}")


@asynccontextmanager
async def driving(first, size=(160, 48)):
    app = RereviewApp(first, state_home())
    async with app.run_test(size=size, notifications=True, tooltips=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
