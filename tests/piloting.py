"""Pressing keys in any Textual app, and reading its screen."""


class Piloted:
    """Needs `app` and `pilot`."""

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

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
