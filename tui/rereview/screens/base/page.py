"""A full screen: the keys that work everywhere, and following the store live."""

from functools import partial
from typing import ClassVar

from rereview.actions.review.listing import change_mark
from rereview.screens.base.keyed import Keyed
from rereview.screens.base.themes import ANSI
from rereview.widgets.base.bindings import binding
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError

_POLL_SECONDS = 0.5


class Page(Keyed[None]):
    """Subclasses name their scope first: `SCOPES = ("board", *Page.SCOPES)`."""

    SCOPES: ClassVar[tuple[str, ...]] = ("everywhere",)

    def follow_store(self, workspace: Workspace, position: object = None) -> None:
        """Call `store_changed` whenever any process appends, starting from `position`."""
        busy = False

        def look() -> None:
            nonlocal busy
            if self.is_current and not busy and not self.shell.keys_are_flowing:
                busy = True
                self.perform(partial(change_mark, workspace), compare, failed)

        def compare(now: object) -> None:
            nonlocal busy, position
            busy, before, position = False, position, now
            if now != before:
                self.store_changed()

        def failed(error: RereviewError) -> None:
            """Say so once, and go on looking: the store may come back."""
            nonlocal busy, position
            busy, before, position = False, position, error.code
            if before != error.code:
                self.refused(error)

        self.set_interval(_POLL_SECONDS, look)

    def store_changed(self) -> None:
        """Read the store again."""

    @property
    def is_busy(self) -> bool:
        """Whether something is half done here that no field shows."""
        return False

    @property
    def is_first_page(self) -> bool:
        return self.app.screen_stack[1:2] == [self]

    @binding("escape", "Go back", "back", when=lambda self: not self.is_first_page)
    def action_back(self) -> None:
        if not self.is_first_page:
            self.leave()

    @binding("ctrl+g", "Go to the review whose worker has called", "call", when="shell.caller")
    def action_answer_call(self) -> None:
        self.shell.answer_call()

    @binding("question_mark", "Show these keys", "help")
    def action_help(self) -> None:
        from rereview.screens.base.help import HelpScreen

        self.app.push_screen(HelpScreen(self.SCOPES).add_class("only-read"))

    @binding("colon", "Find an action by name")
    def action_palette(self) -> None:
        self.app.action_command_palette()

    @binding("ctrl+t", "Switch between the dark and the light theme")
    def action_toggle_theme(self) -> None:
        family = ANSI if self.app.theme.startswith(ANSI) else ""
        self.app.theme = family + ("light" if self.app.current_theme.dark else "dark")
        self.shell.remember(theme=self.app.theme)

    @binding("q", "Quit; nothing is decided by leaving", "quit")
    def action_quit(self) -> None:
        self.app.exit()
