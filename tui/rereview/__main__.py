"""The executable."""

import gc
import sys


def run() -> None:
    # Loading modules makes many objects and no garbage. The usual threshold is 700.
    gc.set_threshold(100_000)
    from rereview.commands import main

    exit_code = main.run()
    gc.freeze()  # Or the exit would search every object for garbage.
    sys.exit(exit_code)


if __name__ == "__main__":
    run()
