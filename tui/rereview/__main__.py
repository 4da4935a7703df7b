"""The executable."""

import sys
from typing import NoReturn

from rereview.commands import main


def run() -> NoReturn:
    sys.exit(main.run())


if __name__ == "__main__":
    run()
