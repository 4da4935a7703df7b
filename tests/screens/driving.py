"""Running the real app under Textual's pilot."""

from contextlib import asynccontextmanager

from rereview.screens.app import RereviewApp
from rereview.workspace.keys import state_home


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def screen(self):
        return self.app.screen

    @property
    def lines(self):
        return [strip.text for strip in self.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def words(self):
        """The screen's text without its layout, for what may have been wrapped."""
        return " ".join(self.text.translate(dict.fromkeys(map(ord, "│▌▎▊"), " ")).split())

    async def settle(self):
        """Wait until no work is running, and none has just led to more."""
        for _ in range(200):
            await self.pilot.pause()
            running = [worker for worker in self.app.workers if not worker.is_finished]
            if not running:
                await self.pilot.pause()
                if all(worker.is_finished for worker in self.app.workers):
                    return
            while any(not worker.is_finished for worker in running):
                await self.pilot.pause(0.01)
        raise AssertionError("the app never settled")

    async def keys(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def sees(self, words):
        """Wait for what another process causes to appear."""
        for _ in range(600):
            if words in self.words:
                await self.settle()
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"{words!r} never appeared on:\n{self.text}")

    def png(self, path):
        from screenshots.pictures import save_png

        save_png(self.app.export_screenshot(), path)


@asynccontextmanager
async def driving(first, size=(160, 48)):
    app = RereviewApp(first, state_home())
    async with app.run_test(size=size, notifications=True, tooltips=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
