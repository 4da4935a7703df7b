"""The diff pane's work on other threads."""

import asyncio
from collections.abc import Callable, Iterator
from typing import TypeVar

from textual.timer import Timer
from textual.widget import Widget

from rereview_core.errors import RereviewError
from rereview_core.text import visible

_Result = TypeVar("_Result")
_PROGRESS_SECONDS = 0.1


class _Wait:
    def __init__(self, doing: str, timer: Timer) -> None:
        self.doing = doing
        self.timer = timer


class BackgroundWork:
    def __init__(self, pane: Widget, on_change: Callable[[], None]) -> None:
        self._pane = pane
        self._on_change = on_change
        self._latest: dict[str, object] = {}
        self._wait: _Wait | None = None

    @property
    def waiting_for(self) -> str:
        """The progress of the long work that is under way, if any."""
        return self._wait.doing if self._wait else ""

    def stop_waiting(self) -> bool:
        """Cancel the long work. False if there was none."""
        wait, self._wait = self._wait, None
        if wait:
            wait.timer.stop()
            self._pane.call_later(self._on_change)
        return wait is not None

    def wait_for(self, doing: str, steps: Iterator[float], done: Callable[[], object]) -> None:
        """Long work, in place of any other. Each step yields the share that is done by then."""
        self.stop_waiting()
        wait = self._wait = _Wait(
            f"{doing}…", self._pane.set_interval(_PROGRESS_SECONDS, self._on_change)
        )

        def work() -> None:
            for share in steps:
                if self._wait is not wait:
                    return
                wait.doing = f"{doing}… {share:.0%}"

        def finished(_: None) -> None:
            if self._wait is wait:
                self.stop_waiting()
                done()

        def failed(error: RereviewError) -> None:
            if self._wait is wait:
                self.stop_waiting()
                self._report(error)

        self.later("long", work, finished, failed)
        self._on_change()

    def drop(self, topic: str) -> None:
        """The answer is no longer wanted."""
        self._latest.pop(topic, None)

    def later(
        self,
        topic: str,
        slow: Callable[[], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[RereviewError], None] | None = None,
    ) -> None:
        """Run `slow` on a thread. Only the latest request on a topic gets its answer."""
        ticket = self._latest[topic] = object()

        async def work() -> None:
            try:
                result = await asyncio.to_thread(slow)
            except RereviewError as error:
                if self._latest.get(topic) is ticket:
                    (failed or self._report)(error)
            else:
                if self._latest.get(topic) is ticket:
                    done(result)

        self._pane.run_worker(work, group="diff")  # type: ignore[arg-type]

    def _report(self, error: RereviewError) -> None:
        self._pane.notify(visible(error.message), severity="warning", markup=False)
