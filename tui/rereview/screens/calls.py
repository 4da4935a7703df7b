"""Hearing a worker's call, from any screen: the bell, the terminal's title, and the review."""

import asyncio
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from rereview.actions.conversation.calling import Call, Listener, listening
from rereview.screens.base.keymap import keys_of, shown
from rereview.screens.base.page import Page
from rereview.screens.base.shell import Shell
from rereview.workspace.context import Workspace
from rereview_core.errors import RereviewError
from rereview_core.review.summary import lane_flag, turn_in
from rereview_core.text import visible_line

if TYPE_CHECKING:
    from rereview.screens.desk.screen import DeskScreen

_POLL_SECONDS = 0.5
# With no key for this long, the user is taken not to be in the middle of something.
_IDLE_SECONDS = 3
_ONLY_READ = ("handoff", "stepper", "receipts", "audit", "desk")


class Calls:
    def __init__(self, shell: Shell, workspace: Workspace) -> None:
        self._shell, self._workspace = shell, workspace
        # By review, oldest first: the calls that are not on show yet.
        self.waiting: dict[str, Call] = {}
        self._announced = ExitStack()
        self._looking = False
        self._brought_up: DeskScreen | None = None

    def start(self) -> None:
        try:
            listener = self._announced.enter_context(listening(self._workspace))
        except (RereviewError, OSError):
            return  # Where the store cannot be written to, no worker can submit or call either.
        self._shell.set_interval(_POLL_SECONDS, partial(self._poll, listener))

    def stop(self) -> None:
        self._announced.close()

    def _poll(self, listener: Listener) -> None:
        if not self._looking:
            self._looking = True
            reading = asyncio.get_running_loop().run_in_executor(None, listener.new_calls)
            reading.add_done_callback(partial(self._shell.call_later, self._take))

    def _take(self, reading: asyncio.Future[list[Call]]) -> None:
        self._looking = False
        self._hear(reading.result())
        if self.waiting and self._may_interrupt():
            self._shell.run_worker(self.show_next(asked=False))

    async def show_next(self, *, asked: bool) -> None:
        from rereview.actions.desk.loading import first_overview
        from rereview.screens.desk.screen import DeskScreen

        shell, name = self._shell, next(iter(self.waiting))
        whitespace = shell.preferences.layout.ignore_whitespace
        overview = None
        with suppress(RereviewError):  # The desk reads it again, and says what is wrong.
            reading = partial(first_overview, self._workspace, name, whitespace)
            overview = await asyncio.to_thread(reading)
        if name not in self.waiting or not (asked or self._may_interrupt()):
            return
        del self.waiting[name]
        await self._return_to(name)
        here = shell.screen
        desk = partial(DeskScreen, self._workspace, name, overview=overview)
        latest = overview.review.latest_version if overview else None
        if not isinstance(here, DeskScreen) or here.desk.review_name != name or here.desk.at_event:
            shell.push_screen(desk())
        elif latest and latest.id != (here.desk.version and here.desk.version.id):
            shell.switch_screen(desk())
        elif overview:
            here.turn_to_question(overview.review)
        self._brought_up = shell.screen if isinstance(shell.screen, DeskScreen) else None
        self._update_hints()

    async def _return_to(self, name: str) -> None:
        """To the review's desk, if it is open under screens that hold no work of the user's."""
        from rereview.screens.desk.screen import DeskScreen

        for depth, screen in enumerate(reversed(self._shell.screen_stack)):
            if isinstance(screen, DeskScreen) and not screen.desk.at_event:
                for _ in range(depth if screen.desk.review_name == name else 0):
                    await self._shell.pop_screen()
                return
            scope = screen.SCOPES[0] if isinstance(screen, Page) else ""
            if scope not in _ONLY_READ and not screen.has_class("only-read"):
                return

    def _hear(self, calls: list[Call]) -> None:
        shell = self._shell
        for call in calls:
            self.waiting[call.review] = call
            way = "" if self._may_interrupt() else f" {self._key()} goes there."
            shell.tell(f"{call.text}.{way}")
            shell.set_terminal_title(f"● {visible_line(call.text)}")
            shell.bell()
            self._update_hints()

    def _may_interrupt(self) -> bool:
        """One call does not cover another that is still the reviewer's to answer."""
        if (here := self._brought_up) and here is self._shell.screen:
            review = here.desk.review
            unanswered = not review.events or turn_in(review.lane, lane_flag(review)) == "reviewer"
            if unanswered and here.desk.review_name != next(iter(self.waiting)):
                return False
        return self._shell.is_idle_for(_IDLE_SECONDS)

    def _key(self) -> str:
        keys = keys_of("everywhere", self._shell.rebound)
        bound = shown(next(key.keys for key in keys if key.action == "answer_call"))
        return bound[0] if bound else "The palette"

    def _update_hints(self) -> None:
        for screen in self._shell.screen_stack:
            if isinstance(screen, Page):
                screen.update_hints()
