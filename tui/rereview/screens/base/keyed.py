"""What every screen and dialog has: its declared keys, and work off the UI thread."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from textual import events, on
from textual.message import Message

from rereview.screens.base.keymap import keys_of, shown
from rereview.screens.base.names import class_named
from rereview.screens.base.shell import Shell
from rereview.widgets.base.bindings import Key, adopt
from rereview.widgets.base.key_bar import Hint, KeyBar
from rereview.widgets.base.textual_internals import BaseScreen, rebind
from rereview.workspace.context import Workspace
from rereview.workspace.system.files import system_failure
from rereview_core.errors import RereviewError

_Result = TypeVar("_Result")
_Dismissed = TypeVar("_Dismissed")


class _Finished(Message, bubble=False):
    def __init__(self, deliver: Callable[[], None]) -> None:
        super().__init__()
        self.deliver = deliver


class Keyed(BaseScreen[_Dismissed]):
    # The names, in `names.py`, of the classes that declare this screen's actions.
    SCOPES: ClassVar[tuple[str, ...]] = ()
    # Those of them to bind at once, if the screen binds the others later.
    FIRST_SCOPES: ClassVar[tuple[str, ...]] = ()
    # Its notices are shown whenever a piece of work ends.
    workspace: Workspace | None = None

    def __init__(self) -> None:
        super().__init__()
        self.parts = adopt(self, self)
        # Set when the screen closes, so that commands it started are ended too.
        self.closing = threading.Event()
        self._holding = 0
        self._newest: dict[str, object] = {}
        self.bind_keys(self.FIRST_SCOPES or self.SCOPES)

    def bind_keys(self, scopes: tuple[str, ...]) -> None:
        self.actions = [k for scope in scopes for k in keys_of(scope, self.shell.rebound)]
        for key in self.actions:
            rebind(self, filter(None, key.keys.split(",")), key.action)

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    def offers(self, action: str) -> bool:
        """Whether an action makes sense now, and so is in the footer and the palette."""
        key = next(key for key in self.actions if key.action == action)
        return key.suits(self.parts.get(action, self))

    def offered_keys(self) -> list[Key]:
        return [key for key in self.actions if self.offers(key.action)]

    def key_for(self, action: str) -> str:
        """The key to name in a message, as the user has bound it."""
        keys = next(key.keys for key in self.actions if key.action == action)
        return next(iter(shown(keys)), "the palette")

    def hints(self) -> list[Hint]:
        labelled = (k for k in self.actions if k.label and k.keys and self.offers(k.action))
        return [Hint(self.key_for(key.action), key.label, key.action) for key in labelled]

    def update_hints(self) -> None:
        for bar in self.query(KeyBar):
            bar.show(self.hints())

    def on_mount(self) -> None:
        self.update_hints()

    @on(events.ScreenResume)
    def _style_once(self, event: events.ScreenResume) -> None:
        """Textual would style every widget again, which only a screen that was hidden needs."""
        if not self.stack_updates:
            event.refresh_styles = False

    def on_unmount(self) -> None:
        self.closing.set()

    def perform(
        self,
        work: Callable[[], _Result],
        then: Callable[[_Result], object],
        failed: Callable[[RereviewError], object] | None = None,
        *,
        latest: str | None = None,
        holds_keys: bool = False,
    ) -> None:
        """Run `work` on a thread, then `then` or `failed` here.

        Of the reads that share a `latest` name only the newest is delivered. Writes take none.
        With `holds_keys`, which is for brief work, keys typed meanwhile act on its outcome.
        """
        ticket = object()
        self._holding += holds_keys
        if latest:
            self._newest[latest] = ticket

        def deliver(outcome: Callable[[], object]) -> None:
            self._holding -= holds_keys
            if not latest or self._newest.get(latest) is ticket:
                outcome()

        def run() -> None:
            outcome: Callable[[], object]
            try:
                outcome = partial(then, work())
            except RereviewError as error:
                outcome = partial(failed or self.refused, error)
            except OSError as error:
                outcome = partial(failed or self.refused, system_failure(error))
            self.post_message(_Finished(partial(deliver, outcome)))

        self.run_worker(run, thread=True)

    async def ready_for_keys(self) -> None:
        """Keys wait for this, so that a screen about to close does not swallow them."""
        await self.until_mounted()  # Mounting may start work that holds keys.
        while self._holding and self.is_active:
            await asyncio.sleep(0.005)

    def refused(self, error: RereviewError) -> None:
        self.shell.tell(error.message, error=True)

    def on__finished(self, message: _Finished) -> None:
        for notice in self.workspace.notices.take() if self.workspace else ():
            self.shell.tell(notice)
        message.deliver()

    def open(self, screen: str, *args: object, **options: object) -> None:
        self.app.push_screen(class_named(screen)(*args, **options))

    def switch_to(self, screen: str, *args: object) -> None:
        self.app.switch_screen(class_named(screen)(*args))

    def leave(self, result: Any = None) -> None:
        """Dismiss, once nothing else is on top: a result may arrive while help is open."""
        if self.is_active:
            self.dismiss(result)
        elif self.is_attached and self in self.app.screen_stack:
            self.set_timer(0.05, partial(self.leave, result))
