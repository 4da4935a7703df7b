"""The executable. Most of a command's time is Python starting and stopping, so both are cut."""

import atexit
import gc
import os
import sys
from typing import NoReturn

# Loading modules makes many objects and no garbage. The usual threshold is 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    finished: list[int] = []
    # Registered first, so it runs last: after every thread has ended and all else is cleaned up.
    atexit.register(_skip_teardown, finished)
    from rereview.commands import main

    finished.append(main.run())
    sys.exit(finished[0])


def _skip_teardown(finished: list[int]) -> None:
    """All that is left is to free each object of each module. Replies are flushed as written."""
    if finished:
        os._exit(finished[0])


if __name__ == "__main__":
    run()
