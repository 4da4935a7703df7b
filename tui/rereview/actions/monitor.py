"""How a face follows and stops an action that takes a while."""

import threading
from collections.abc import Callable
from typing import NamedTuple


class Monitor(NamedTuple):
    # Told of each step as it begins.
    progress: Callable[[str], None] = lambda _: None
    cancel: threading.Event | None = None
