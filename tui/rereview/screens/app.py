"""The app: themes, the user's keys, the palette, and the screen to start on."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rich.text import Text
from textual import events
from textual.app import App, SuspendNotSupported, SystemCommand
from textual.command import CommandPalette
from textual.notifications import SeverityLevel
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget
from textual.worker import WorkerFailed

from rereview.screens.base.keyed import Keyed
from rereview.screens.base.keymap import shown
from rereview.screens.base.themes import THEMES
from rereview.screens.base.vocabulary import VOCABULARY, spelled
from rereview.workspace.config.preferences import Preferences
from rereview.workspace.system.files import write_atomically
from rereview.workspace.system.interrupts import on_ending_signals
from rereview_core.errors import RereviewError, Unavailable
from rereview_core.text import visible

_Result = TypeVar("_Result")
_START_UP_SECONDS = 1
_PAUSE_SECONDS = 0.3
_LEAVE_A_FIELD = ("tab", "shift+tab", "escape", "ctrl+s")


async def _caught_up(widget: Widget) -> None:
    """Wait until the widget has handled all that it was sent."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with suppress(TimeoutError):  # It was removed meanwhile.
            await asyncio.wait_for(done.wait(), 2)


def _resume_collecting() -> None:
    """The command starts with the collector off. What is loaded by now stays for good."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


class _Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        with suppress(KeyError):  # Textual's list fails on a page key until it has been laid out.
            super()._action_command_list(action)


class RereviewApp(App[None]):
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
        self.preferences = Preferences(home, VOCABULARY)
        super().__init__()
        self.rebound = {action: spelled(keys) for action, keys in self.preferences.keys.items()}
        self._first = first
        self._home = home
        self._last_key = 0.0
        self._keyed_screen: Screen[Any] | None = None
        self.animation_level = "none"
        self.theme = self.preferences.layout.theme

    @property
    def available_themes(self) -> dict[str, Theme]:
        return super().available_themes | {theme.name: theme for theme in THEMES}

    def run_in_terminal(self) -> int:
        """Run until the user quits or the terminal goes away. Returns the exit code."""

        def end() -> None:
            # Screens then close, which ends their commands and removes their worktrees.
            if self._loop is None:
                raise KeyboardInterrupt
            self._loop.call_soon_threadsafe(self.exit)

        with on_ending_signals(end):
            self.run()
        return self.return_code or 0

    def _fatal_error(self) -> None:
        """In place of Textual's traceback, which prints every local variable, secrets included."""
        from traceback import format_exception

        report, raised = self._home / "last-failure.txt", self._exception
        error = raised.error if isinstance(raised, WorkerFailed) else raised
        said = f"rereview failed: {error!r}. What you saved and your drafts are kept."
        with suppress(RereviewError):  # The one line must then do.
            write_atomically(report, visible("".join(format_exception(error))).encode())
            said += f" Please report it, with {report}."
        self.panic(Text(visible(said)))

    def on_mount(self) -> None:
        self.push_screen(self._first())
        self.set_timer(_START_UP_SECONDS, _resume_collecting)

    async def on_event(self, event: events.Event) -> None:
        """Act on keys strictly in order, so that those typed ahead reach what an earlier one opens.

        Textual would pass each to the focus of the moment, and look up its binding only later.
        """
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._last_key = time.monotonic()
            if isinstance(self.screen, Keyed) and event.key != "escape":
                await self.screen.ready_for_keys()
                await self._flush_next_callbacks()  # What a dialog's closing leads to.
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
            if (
                not typing
                and isinstance(self.screen, Keyed)
                and await self._check_bindings(event.key)
            ):
                return
        await super().on_event(event)

    @property
    def keys_are_flowing(self) -> bool:
        """Routine looks at the outside wait for a pause, since their threads slow a repaint."""
        return time.monotonic() - self._last_key < _PAUSE_SECONDS

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, CommandPalette):
            self.push_screen(_Palette(id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Keyed):
            for key in screen.offered_keys():
                run = partial(screen.run_action, key.action)
                yield SystemCommand(key.help, " or ".join(shown(key.keys)), run)

    def tell(self, text: str, *, error: bool = False) -> None:
        """A toast that is safe for outside text."""
        severity: SeverityLevel = "error" if error else "information"
        self.notify(visible(text), severity=severity, timeout=10 if error else 4, markup=False)

    def remember(self, **layout: Any) -> None:
        try:
            self.preferences.remember(**layout)
        except RereviewError as error:
            self.tell(f"The layout is not remembered. {error.message}", error=True)

    def copy(self, text: str) -> None:
        """Ask the terminal, which also works over SSH, and any clipboard program."""
        from rereview.workspace.system.desktop import copy_with_programs

        self.copy_to_clipboard(visible(text))
        if not self.is_headless:
            self.run_worker(partial(copy_with_programs, visible(text)), thread=True)

    def lend_terminal(self, work: Callable[[], _Result]) -> _Result:
        """Give the terminal to another program for as long as `work` takes."""
        if self.is_headless:
            return work()
        try:
            # Ctrl-C in the editor reaches us too, and is not meant for us.
            with self.suspend(), on_ending_signals(lambda: None):
                try:
                    return work()
                except RereviewError as error:
                    # Textual takes the terminal back only if the block ends without raising.
                    failure = error
        except SuspendNotSupported:
            raise Unavailable("no-editor", "This terminal cannot be lent to an editor.") from None
        raise failure
