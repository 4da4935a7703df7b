"""Turning the signals that end a program into a request to stop, so that it can clean up."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rereview_core.errors import RereviewError

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
# Signals often come in pairs, as from `timeout`. One that comes this much later insists.
_PATIENCE_SECONDS = 3


@contextmanager
def stopping_on_signals() -> Iterator[threading.Event]:
    """Yields the event to pass as `cancel`. A failure that follows a signal is an interrupt."""
    asked = threading.Event()
    times: list[float] = []

    def on_signal() -> None:
        times.append(time.monotonic())
        if len(times) == 1:
            asked.set()
        elif times[-1] - times[0] > _PATIENCE_SECONDS:
            raise KeyboardInterrupt

    try:
        with on_ending_signals(on_signal):
            yield asked
    except RereviewError:
        if asked.is_set():
            raise KeyboardInterrupt from None
        raise


@contextmanager
def on_ending_signals(then: Callable[[], object]) -> Iterator[None]:
    known = (getattr(signal, name) for name in _NAMES if hasattr(signal, name))
    # Under `nohup`, a hang-up is meant to be ignored.
    heeded = [number for number in known if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: then()) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
