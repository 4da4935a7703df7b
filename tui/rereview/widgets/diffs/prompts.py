"""The search line and the file finder. Imported on first use, to keep start-up short."""

import asyncio
import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from rereview.widgets.diffs.cells import steady
from rereview_core.text import counted

_LISTED = 200


class SearchPrompt(ModalScreen[str | None]):
    """One line over the foot of the pane. Being a screen, it keeps the app's keys out of it."""

    DEFAULT_CSS = """
    SearchPrompt { background: transparent; }
    SearchPrompt > Horizontal { height: 1; background: $panel; }
    SearchPrompt Label { color: $text-primary; text-style: bold; padding-left: 1; }
    SearchPrompt Input, SearchPrompt Input:focus { width: 1fr; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", show=False),
        Binding("enter", "submit", "Search", show=False, priority=True),
    ]

    def __init__(self, pane: Region, typed: Callable[[str], None]) -> None:
        super().__init__()
        self._pane = pane
        self._typed = typed

    def compose(self) -> ComposeResult:
        line = Horizontal(Label("/"), Input(placeholder="Search the diff", compact=True))
        line.styles.offset = (self._pane.x, self._pane.bottom - 1)
        line.styles.width = self._pane.width
        yield line

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self.is_active:
            self._typed(event.value)

    async def action_submit(self) -> None:
        """Runs before the next key is read, so that an `n` typed ahead is not part of the query."""
        field = self.query_one(Input)
        while field.message_queue_size and field.is_running:
            await asyncio.sleep(0.001)
        self.dismiss(field.value)


class FileFinder(ModalScreen[str | None]):
    DEFAULT_CSS = """
    FileFinder { align: center top; }
    FileFinder > Vertical {
        width: 90; max-width: 94%; height: 22; max-height: 85%; margin-top: 2;
        border: round $primary; background: $surface; padding: 0 1;
    }
    FileFinder Input { margin-bottom: 1; }
    FileFinder OptionList { height: 1fr; background: $surface; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", show=False),
        Binding("down,ctrl+n", "move(1)", "Next", show=False),
        Binding("up", "move(-1)", "Previous", show=False),
    ]

    def __init__(self, changed: Sequence[str]) -> None:
        super().__init__()
        self._changed = frozenset(changed)
        self._paths = list(changed)
        self._query = ""
        self._found: list[str] = []
        self._options = OptionList(compact=True)
        self._options.can_focus = False
        self._box = Vertical(Input(placeholder="Part of a path", compact=True), self._options)
        self._box.border_title = "Go to file"

    def compose(self) -> ComposeResult:
        yield self._box

    def add_unchanged(self, paths: Sequence[str]) -> None:
        self._paths += [path for path in paths if path not in self._changed]
        self.call_later(self._list)

    def on_mount(self) -> None:
        self._list()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._query = event.value
        self._list()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(self._found[event.option_index])

    def action_move(self, step: int) -> None:
        if self._found:
            self._options.highlighted = ((self._options.highlighted or 0) + step) % len(self._found)

    def _list(self) -> None:
        found = ranked_paths(self._paths, self._query, self._changed)
        self._found = found[:_LISTED]
        self._options.set_options(
            Content.assemble(
                steady(path), ("" if path in self._changed else "  not changed", "dim")
            )
            for path in self._found
        )
        self._options.highlighted = 0 if found else None
        cut = f"first {_LISTED} of " if len(found) > _LISTED else ""
        self._box.border_subtitle = cut + counted(len(found), "file")


def ranked_paths(paths: Sequence[str], query: str, changed: frozenset[str]) -> list[str]:
    """Paths that hold the query's letters in order: whole in the name, then whole, then apart."""
    wanted = "".join(query.lower().split())
    scattered = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in wanted))

    def rank(path: str) -> tuple[bool, bool, bool]:
        lower = path.lower()
        return wanted not in lower.rpartition("/")[2], wanted not in lower, path not in changed

    return sorted((path for path in paths if scattered.match(path.lower())), key=rank)
