"""The one long piece of work that the desk may have running, such as a command."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rereview.actions.monitor import Monitor
from rereview.screens.base.consent import perform_with_consent
from rereview.screens.desk.state import Desk


@dataclass
class LongJob:
    desk: Desk
    _cancel: threading.Event | None = None

    def run(
        self,
        what: str,
        work: Callable[[Monitor], Any],
        then: Callable[[Any], None],
    ) -> None:
        """Run `work` on a thread, showing its progress as a notice."""
        desk = self.desk
        if self._cancel:
            desk.page.shell.tell(f"Wait for this first: {desk.situation.busy}.")
            return
        cancel = self._cancel = threading.Event()

        def show(news: str) -> None:
            desk.situation.busy = news if self._cancel is cancel else ""
            desk.show_status()

        def ended(then: Callable[[Any], None], outcome: Any) -> None:
            self._cancel = None
            show("")
            then(outcome)

        def progress(news: str) -> None:
            desk.page.call_later(show, news)

        show(what)
        perform_with_consent(
            desk.page,
            desk.workspace,
            partial(work, Monitor(progress, cancel)),
            partial(ended, then),
            partial(ended, desk.page.refused),
        )

    def cancel(self) -> bool:
        """False if nothing is running."""
        if self._cancel:
            self._cancel.set()
        return self._cancel is not None
