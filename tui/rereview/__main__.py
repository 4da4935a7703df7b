"""The executable. Most of a command's time is start-up, so the garbage collector is held back."""

import gc
from typing import NoReturn

# Loading modules makes many objects and no garbage. The usual threshold is 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from rereview.commands import main

    try:
        main.run()
    finally:
        gc.freeze()  # Or all of them are searched once more on the way out.


if __name__ == "__main__":
    run()
