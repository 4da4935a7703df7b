"""The keys of the screen below."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from rereview.screens.base.keymap import keys_of, shown, title_of
from rereview.screens.base.questions import Notice
from rereview.widgets.base.reading import Reading

_ROOM_FOR_TWO_COLUMNS = 140


class HelpScreen(Notice):
    DEFAULT_CSS = """
    HelpScreen > #box { width: 150; }
    HelpScreen Horizontal { height: auto; }
    HelpScreen Horizontal > Static { width: 1fr; padding-right: 2; }
    HelpScreen Reading { max-height: 88vh; }
    """

    def __init__(self, scopes: Sequence[str]) -> None:
        super().__init__("Keys", "")
        self._scopes = scopes

    def contents(self) -> ComposeResult:
        first, *rest = sections = [self._section(scope) for scope in self._scopes]
        wide = self.app.size.width >= _ROOM_FOR_TWO_COLUMNS
        columns = [[first], rest] if wide else [sections]
        yield Reading(Horizontal(*(Static(Content("\n\n").join(column)) for column in columns)))

    def _section(self, scope: str) -> Content:
        keys = keys_of(scope, self.shell.rebound)
        names = [" ".join(shown(key.keys)) for key in keys]
        width = max(map(len, names)) + 2
        rows = (
            Content.assemble((name.ljust(width), "bold $text-primary"), key.help)
            for name, key in zip(names, keys, strict=True)
        )
        return Content("\n").join([Content.styled(title_of(scope), "bold"), *rows])
