"""Every use of Textual's private members. Check each when Textual's minor version changes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from textual._compositor import LayoutUpdate
from textual.app import App
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.keys import _character_to_key
from textual.screen import Screen
from textual.strip import Strip

_Dismissed = TypeVar("_Dismissed")
key_of_character = _character_to_key


class BaseApp(App[None]):
    def failed(self, error: BaseException | None) -> None:
        """In place of Textual's traceback, which prints every local variable, secrets included."""
        raise NotImplementedError

    def _fatal_error(self) -> None:
        self.failed(self._exception)

    def write_to_terminal(self, codes: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(codes)

    def picture(self) -> list[Strip]:
        """All that is on show, with whatever lies behind a dialog."""
        behind = self._background_screens
        update = self.screen._compositor.render_update(full=True, screen_stack=behind)
        assert isinstance(update, LayoutUpdate)
        return [Strip.join(row) for row in update.strips]

    async def run_due_callbacks(self) -> None:
        await self._flush_next_callbacks()

    async def run_binding(self, key: str) -> bool:
        """Now, and not after the key has been passed to the focus. False if nothing took it."""
        return await self._check_bindings(key)


class BaseScreen(Screen[_Dismissed]):
    async def until_mounted(self) -> None:
        await self._mounted_event.wait()

    def _compositor_refresh(self) -> None:
        """While the app starts, Textual would draw the whole screen only to throw that away."""
        if self.app._batch_count and not self.app._mounted_event.is_set():
            self.app.call_later(super()._compositor_refresh)
        else:
            super()._compositor_refresh()


class Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        with suppress(KeyError):  # Textual's list fails on a page key until it has been laid out.
            super()._action_command_list(action)


def rebind(node: DOMNode, keys: Iterable[str], action: str | None) -> None:
    """Give these keys another action, or none, on this node alone."""
    for key in keys:
        node._bindings.key_to_bindings.pop(key, None)
        if action:
            node._bindings.bind(key, action, show=False)
