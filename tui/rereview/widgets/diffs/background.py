"""The diff pane's work on other threads."""

import asyncio
from collections.abc import Callable, Iterator
from typing import TypeVar

from textual.timer import Timer

from rereview.widgets.diffs.frame import Frame
from rereview_core.errors import RereviewError
from rereview_core.text import visible

_Result = TypeVar("_Result")
_PROGRESS_SECONDS = 0.1


class _Wait:
    def __init__(self, doing: str, timer: Timer) -> None:
        self.doing = doing
        self.timer = timer


class BackgroundWork(Frame):
    def __init__(self) -> None:
        super().__init__()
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
            self.call_later(self._follow)
        return wait is not None

    def on_unmount(self) -> None:
        self.stop_waiting()

    def _wait_for(self, doing: str, steps: Iterator[float], done: Callable[[], object]) -> None:
        """Long work, in place of any other. Each step yields the share that is done by then."""
        self.stop_waiting()
        wait = self._wait = _Wait(f"{doing}…", self.set_interval(_PROGRESS_SECONDS, self._follow))

        def work() -> None:
            for share in steps:
                if self._wait is not wait:
                    return
                wait.doing = f"{doing}… {share:.0%}"

        def finished(_: None) -> None:
            if self._wait is wait:
                self.stop_waiting()
                done()

        self._later("long", work, finished)
        self._follow()

    def _later(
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

        self.run_worker(work, group="diff")  # type: ignore[arg-type]

    def _report(self, error: RereviewError) -> None:
        self.notify(visible(error.message), severity="warning", markup=False)

    def _follow(self) -> None:
        """Bring everything around the diff up to date with it."""
        raise NotImplementedError
