"""The yardstick: a Textual app that shows one line, and repaints it on any key."""

from textual.app import App
from textual.widgets import Static

MARKER = "EMPTY_APP_READY"


class Empty(App):
    CSS = "Static { height: 1; }"
    presses = 0

    def compose(self):
        self.line = Static(MARKER)
        yield self.line

    def on_key(self):
        self.presses += 1
        self.line.update(f"{MARKER} {self.presses}", layout=False)


if __name__ == "__main__":
    Empty().run()
