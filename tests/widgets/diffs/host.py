"""The least app that holds a diff pane, with the pane's default keys."""

from contextlib import asynccontextmanager
from typing import ClassVar

from textual.app import App
from textual.binding import Binding

from rereview.widgets.base.bindings import declared
from rereview.widgets.diffs.pane import DiffPane
from rereview.workspace.git.command import Git
from rereview.workspace.git.diffs import read_diff
from tests.piloting import Piloted


def source_of(path, old, new):
    return lambda ignore: read_diff(Git(path), old, new, ignore_whitespace=ignore)


class Host(App, Piloted):
    BINDINGS: ClassVar = [Binding(key.keys, f"diff('{key.action}')") for key in declared(DiffPane)]

    def __init__(self, source, first=None, **layout):
        super().__init__()
        self.pane = DiffPane(**layout)
        self.pane.show(source, first or source(False), caption="v1 → v2")
        self.heard = []

    def compose(self):
        yield self.pane

    def action_diff(self, name):
        getattr(self.pane, f"action_{name}")()

    def on_diff_pane_seen_toggled(self, message):
        self.heard.append((message.key, message.seen))

    def on_diff_pane_note_selected(self, message):
        self.heard.append(message.key)

    def on_diff_pane_layout_changed(self, message):
        self.heard.append((message.split, message.wrap, message.tree, message.ignore_whitespace))

    @property
    def cursor_line(self):
        view = self.pane.view
        return view.render_line(view.port.cursor_y).text


@asynccontextmanager
async def hosted(repo, old, new, size=(80, 24), **layout):
    app = Host(source_of(repo.path, old, new), **layout)
    async with app.run_test(size=size, notifications=True) as app.pilot:
        await app.settle()
        yield app
