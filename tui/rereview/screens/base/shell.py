"""What a screen may ask of the app: preferences, toasts, the clipboard and the terminal."""

import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from textual.app import SuspendNotSupported
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen

from rereview.screens.base.vocabulary import VOCABULARY, spelled
from rereview.widgets.base.textual_internals import BaseApp
from rereview.workspace.config.preferences import Preferences
from rereview.workspace.system.desktop import copy_with_programs
from rereview.workspace.system.interrupts import on_ending_signals
from rereview_core.errors import RereviewError, Unavailable
from rereview_core.text import visible

_Result = TypeVar("_Result")
_PAUSE_SECONDS = 0.3
# The terminal keeps a stack of titles.
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
_SHARED_WITH_THE_DESK = ("raise", "ask", "suggest", "approve", "reject", "import")


class Shell(BaseApp):
    def __init__(self, home: Path) -> None:
        self.preferences = Preferences(home, VOCABULARY)
        super().__init__()
        self.rebound = {action: spelled(keys) for action, keys in self.preferences.keys.items()}
        for action in _SHARED_WITH_THE_DESK:
            if (keys := self.rebound.get(f"desk.{action}")) is not None:
                self.rebound.setdefault(f"preview.{action}", keys)
        self._last_key = 0.0
        self.terminal_title = ""

    @property
    def keys_are_flowing(self) -> bool:
        """Routine looks at the outside wait for a pause, since their threads slow a repaint."""
        return time.monotonic() - self._last_key < _PAUSE_SECONDS

    @property
    def caller(self) -> str | None:
        """The review whose worker has called, and which is not on show yet."""
        return None

    def answer_call(self) -> None:
        raise NotImplementedError

    def is_idle_for(self, seconds: float) -> bool:
        """Whether a screen may open unasked, with no key meant for another landing in it."""
        screen, focused = self.screen, self.focused
        asking = isinstance(screen, ModalScreen) and not screen.has_class("only-read")
        busy = getattr(screen, "is_busy", asking)
        typing = focused is not None and focused.check_consume_key("a", "a")
        return not (busy or typing) and time.monotonic() - self._last_key >= seconds

    def show_in_a_pause(
        self, dialog: Screen[Any], then: Callable[[Any], None] | None = None
    ) -> None:
        """For the answer to slow work, which may come while the user is at something else."""
        if self.is_idle_for(_PAUSE_SECONDS):
            self.push_screen(dialog, then)
        else:
            self.set_timer(_PAUSE_SECONDS / 3, partial(self.show_in_a_pause, dialog, then))

    def set_terminal_title(self, title: str) -> None:
        """It must be safe to display. An empty one puts the terminal's own back."""
        if title:
            self.write_to_terminal(
                f"{'' if self.terminal_title else _SAVE_TITLE}\x1b]2;{title}\x07"
            )
        elif self.terminal_title:
            self.write_to_terminal(f"\x1b]2;\x07{_RESTORE_TITLE}")
        self.terminal_title = title

    def replace_page(self, page: Screen[Any], then: Callable[[], Awaitable[None]]) -> None:
        """Switch screens and go on, all before the next key is acted on."""

        async def switch() -> None:
            await self.switch_screen(page)
            await then()

        self.call_next(switch)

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
        self.copy_to_clipboard(visible(text))
        if not self.is_headless:
            self.run_worker(partial(copy_with_programs, visible(text)), thread=True)

    def lend_terminal(self, work: Callable[[], _Result], saying: str = "") -> _Result:
        """Give the terminal to another program for as long as `work` takes."""
        if self.is_headless:
            return work()
        try:
            # Ctrl-C in the editor reaches us too, and is not meant for us.
            with self.suspend(), on_ending_signals(lambda: None):
                try:
                    if saying:
                        print(saying, file=sys.__stderr__, flush=True)
                    return work()
                except (RereviewError, OSError) as error:
                    # Textual takes the terminal back only if the block ends without raising.
                    failure = error
        except SuspendNotSupported:
            raise Unavailable(
                "no-editor", "This terminal cannot be lent to another program."
            ) from None
        raise failure
