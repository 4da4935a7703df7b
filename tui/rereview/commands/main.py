"""The executable: parse, run one command, print its reply or its failure."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from rereview.commands.parsing import parse
from rereview.commands.reply import MISMATCH, REFUSED, Span, deliver, write, write_json
from rereview_core.errors import Mismatch, NotFound, RereviewError, Unavailable

_INTERRUPTED = 130


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(main(sys.argv[1:]))


def main(words: Sequence[str]) -> int:
    as_json = "--json" in words
    try:
        args = parse(words)
        if args.directory:
            _enter(args.directory)
        return deliver(args.run(args), args.json)
    except RereviewError as error:
        return _fail(error, as_json)
    except KeyboardInterrupt:
        write(sys.stderr, "Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python must not flush to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return REFUSED
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        cause = f"The system refused: {error.strerror or error}{place}. Mend that and try again."
        return _fail(Unavailable("system", cause), as_json)


def _enter(directory: str) -> None:
    try:
        os.chdir(directory)
    except OSError as error:
        raise NotFound(
            "no-folder", f"Cannot run in '{directory}': {error.strerror}. Check the path after -C."
        ) from None


def _fail(error: RereviewError, as_json: bool) -> int:
    if as_json:
        write_json({"error": {"code": error.code, "message": error.message}})
    write(sys.stderr, [Span("error: ", "bold red"), error.message])
    return MISMATCH if isinstance(error, Mismatch) else REFUSED
