"""The app: its themes and palette, the order of keys, and how it starts and ends."""

import asyncio
import gc
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from traceback import format_exception
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import SystemCommand
from textual.color import Color
from textual.command import CommandPalette
from textual.filter import LineFilter, Monochrome
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget
from textual.worker import WorkerFailed

from rereview.screens.base.hang_up import outliving_the_terminal
from rereview.screens.base.keyed import Keyed
from rereview.screens.base.keymap import shown
from rereview.screens.base.layouts import is_foreign, latin_twin
from rereview.screens.base.shell import Shell
from rereview.screens.base.themes import ANSI, THEMES
from rereview.widgets.base.counting import Counting
from rereview.widgets.base.few_colours import FewColours
from rereview.widgets.base.textual_internals import Palette, key_of_character
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import write_atomically
from rereview.workspace.system.interrupts import on_ending_signals
from rereview_core.errors import RereviewError
from rereview_core.text import visible

if TYPE_CHECKING:
    from rereview.screens.calls import Calls

_START_UP_SECONDS = 1
_LEAVE_A_FIELD = ("tab", "shift+tab", "escape", "ctrl+s")


async def _caught_up(widget: Widget) -> None:
    """Wait until the widget has handled all that it was sent."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with suppress(TimeoutError):  # It was removed meanwhile.
            await asyncio.wait_for(done.wait(), 2)


@cache
def _few_colours(ground: str, *, coloured: bool) -> FewColours:
    """A strip remembers what each filter made of it, so the filter must stay the same."""
    return FewColours(Color.parse(ground), coloured=coloured)


def _resume_collecting() -> None:
    """The command starts with the collector off. What is loaded by now stays for good."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


class RereviewApp(Shell):
    """`first` makes the screen to start on. Raises BadInput if the user's config is wrong."""

    TITLE = "rereview"
    CSS = """
    * {
        scrollbar-size-vertical: 1;
        scrollbar-background: $background; scrollbar-color: $foreground 25%;
        scrollbar-background-hover: $background; scrollbar-background-active: $background;
    }
    ToastRack { margin-bottom: 2; }
    Toast { padding: 0 1; }
    """
    # Ours from the start: changing the theme has the style sheet parsed a second time.
    theme = Reactive("dark")

    def __init__(self, first: Callable[[], Screen[Any]], home: Path) -> None:
        super().__init__(home)
        self._first = first
        self._home = home
        self._keyed_screen: Screen[Any] | None = None
        self._told_of_layout = False
        self._calls: Calls | None = None
        self._colourless = bool(os.environ.get("NO_COLOR"))
        self.no_color = False  # Textual's own answer to it is grey on grey.
        self.animation_level = "none"
        self.theme = self.preferences.layout.theme

    @property
    def available_themes(self) -> dict[str, Theme]:
        return super().available_themes | {theme.name: theme for theme in THEMES}

    def get_line_filters(self) -> Sequence[LineFilter]:
        sixteen = self.console.color_system == "standard" and not self.is_headless
        if not (self._colourless or sixteen or self.theme.startswith(ANSI)):
            return [each for each in super().get_line_filters() if not isinstance(each, Monochrome)]
        theme = self.current_theme
        ground = theme.background or ("black" if theme.dark else "white")
        return [_few_colours(ground, coloured=not self._colourless)]

    def run_in_terminal(self) -> int:
        """Run until the user quits or the terminal goes away. Returns the exit code."""

        def end() -> None:
            # Screens then close, which ends their commands and removes their worktrees.
            try:
                asyncio.get_running_loop().call_soon_threadsafe(self.exit)
            except RuntimeError:  # The app has not started yet.
                raise KeyboardInterrupt from None

        with on_ending_signals(end), outliving_the_terminal():
            self.run()
        return self.return_code or 0

    def failed(self, error: BaseException | None) -> None:
        report = self._home / "last-failure.txt"
        error = error.error if isinstance(error, WorkerFailed) else error
        said = f"rereview failed: {error!r}. What you saved and your drafts are kept."
        with suppress(RereviewError):  # The one line must then do.
            write_atomically(report, visible("".join(format_exception(error))).encode())
            said += f" Please report it, with {report}."
        self.panic(Text(visible(said)))

    def on_mount(self) -> None:
        first = self._first()
        self.push_screen(first)
        self.set_timer(_START_UP_SECONDS, _resume_collecting)
        if isinstance(first, Keyed) and first.workspace:
            first.call_after_refresh(self.call_later, self._listen, first.workspace)

    def _listen(self, workspace: Workspace) -> None:
        from rereview.screens.calls import Calls

        self._calls = Calls(self, workspace)
        self._calls.start()

    def on_unmount(self) -> None:
        if self._calls:
            self._calls.stop()

    def exit(self, *args: Any, **options: Any) -> None:
        self.set_terminal_title("")
        super().exit(*args, **options)

    @property
    def caller(self) -> str | None:
        return next(iter(self._calls.waiting), None) if self._calls else None

    def answer_call(self) -> None:
        if self._calls and self._calls.waiting:
            self.call_next(self._calls.show_next, asked=True)
        else:
            self.tell("No worker has called.")

    async def on_event(self, event: events.Event) -> None:
        """Act on keys strictly in order, so that those typed ahead reach what an earlier one opens.

        Textual would pass each to the focus of the moment, and look up its binding only later.
        """
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._last_key = time.monotonic()
            if self.terminal_title and not self.caller:
                self.set_terminal_title("")
            if event.key != "escape":
                await self._until_screens_settle()
            if self.screen is not self._keyed_screen:
                self._keyed_screen = self.screen
                await _caught_up(self.screen)
            typing = self.focused is not None and self.focused.check_consume_key("a", "a")
            leaves = event.key in _LEAVE_A_FIELD or event.key in getattr(
                self.focused, "LEAVE_KEYS", ()
            )
            if typing and self.focused and leaves:
                await _caught_up(self.focused)
                typing = False
            if not typing and isinstance(self.screen, Keyed):
                event = self._in_latin(event, self.screen)
                if await self._act_on(event.key):
                    return
        await super().on_event(event)

    async def _until_screens_settle(self) -> None:
        """A dialog's closing may lead to more work, and that to another screen."""
        waited_for = None
        while isinstance(screen := self.screen, Keyed) and screen is not waited_for:
            waited_for = screen
            await screen.ready_for_keys()
            await self.run_due_callbacks()

    async def _act_on(self, key: str) -> bool:
        """A digit that no action takes is a count, which the next key uses or ends."""
        view = self.focused if isinstance(self.focused, Counting) else None
        if view and key.isdecimal():
            if view.count or not await self.run_binding(key):
                view.type_digit(key)
            return True
        taken = await self.run_binding(key)
        if view:
            view.take_count()
        return taken

    def _in_latin(self, event: events.Key, screen: Keyed[Any]) -> events.Key:
        held, plus, letter = event.key.rpartition("+")
        letter = letter if held else event.character or ""
        if not is_foreign(letter) or any(event.key in k.keys.split(",") for k in screen.actions):
            return event
        twin = latin_twin(letter)
        if twin is None:
            self.clear_notifications()
            self.tell(f"{letter} is no key here. Switch the keyboard to a Latin layout.")
            return event
        if not self._told_of_layout:
            self._told_of_layout = True
            self.tell(f"Keys go by their place on the keyboard, so {letter} acts as {twin}.")
        translated = events.Key(held + plus + key_of_character(twin), None if held else twin)
        return translated.set_sender(self)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, CommandPalette):
            self.push_screen(Palette(id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Keyed):
            for key in screen.offered_keys():
                run = partial(screen.run_action, key.action)
                yield SystemCommand(key.help, " or ".join(shown(key.keys)), run)
