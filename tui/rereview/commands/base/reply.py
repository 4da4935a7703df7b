"""What a command hands back, and how that reaches the terminal."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

from rereview.results.reply import reply_json
from rereview_core.canonical import Json
from rereview_core.handoff.warnings import FallThrough
from rereview_core.json_codec import format_json
from rereview_core.text import visible, visible_line

DONE, REFUSED, MISMATCH, ATTENTION = 0, 1, 2, 3

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Span(NamedTuple):
    """Text with a style such as `bold red`. It carries its own newlines."""

    text: str
    style: str = ""


Text = str | Sequence[str | Span]


class Reply(NamedTuple):
    """`data` is printed under `--json`, else `text`. Bytes are printed exactly, as for a patch."""

    data: Json
    text: Text | bytes
    warnings: Sequence[FallThrough] = ()
    # Worth saying on stderr, but no fall-through.
    notices: Sequence[str] = ()
    exit_code: int = DONE
    # Records a delivery. It is called only once the last byte has been written.
    written: Callable[[], object] | None = None


def deliver(reply: Reply, as_json: bool) -> int:
    for warning in reply.warnings:
        write(sys.stderr, [Span(str(warning), "bold red")])
    for notice in reply.notices:
        write(sys.stderr, [Span(notice, "yellow")])
    if as_json:
        write_json(reply_json(reply.data, reply.warnings, reply.notices))
    elif isinstance(reply.text, bytes):
        sys.stdout.flush()
        sys.stdout.buffer.write(reply.text)
        sys.stdout.buffer.flush()
    else:
        write(sys.stdout, reply.text)
    return reply.exit_code


def write_json(data: Json) -> None:
    # Escaping all that is not ASCII keeps bidi and C1 controls from acting on a terminal.
    write(sys.stdout, format_json(data, indent=2))


def write(stream: TextIO, text: Text) -> None:
    """Print whole lines. Every character is made harmless here, so no caller needs to."""
    spans = [
        Span(p) if isinstance(p, str) else p for p in ([text] if isinstance(text, str) else text)
    ]
    plain = "".join(span.text for span in spans)
    if not plain:
        return
    colour = _wants_colour(stream)
    for span in spans:
        shown = visible(span.text)
        if colour and span.style:
            shown = f"\x1b[{';'.join(_CODES[word] for word in span.style.split())}m{shown}\x1b[0m"
        stream.write(shown)
    stream.write("" if plain.endswith("\n") else "\n")
    stream.flush()


def _wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def tell_progress(doing: str) -> None:
    with suppress(OSError):  # A terminal that has gone away must not keep us from cleaning up.
        write(sys.stderr, [progress_line(doing)])


def progress_line(doing: str) -> Span:
    return Span(f"{visible_line(doing)} ...", "dim")


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    """Ask on the terminal. Without a terminal the answer is no, at once."""
    if not can_ask():
        return False
    sys.stderr.write(f"{visible(question)} [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")
