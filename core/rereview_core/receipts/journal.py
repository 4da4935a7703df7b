"""The head of a worker's journal: a hash chain over the entries of a JSON Lines file."""

from contextlib import suppress

from rereview_core.canonical import sha256_hex
from rereview_core.errors import BadInput
from rereview_core.json_codec import JsonError, parse_json, parse_large_json

MAX_JOURNAL_BYTES = 256 << 20

_START = sha256_hex(b"rereview:journal:v1")


def journal_head(text: str, source: str) -> str:
    """Chain the entries as they are spelled, so that no JSON library's habits change the head.

    Raises BadInput if a line is not JSON, or if there is none.
    """
    head = _START
    for number, line in enumerate(text.split("\n"), 1):
        if entry := line.strip(" \t\r"):
            _require_json(entry, f"{source}, line {number},")
            head = sha256_hex(f"{head}\n{entry}".encode())
    if head == _START:
        raise BadInput("bad-journal", f"{source} holds no entries. Give the worker's transcript.")
    return head


def _require_json(entry: str, place: str) -> None:
    try:
        with suppress(JsonError):
            parse_large_json(entry)
            return
        parse_json(entry, parse_int=str)  # Transcripts do hold NaN, and emoji cut in half.
    except RecursionError:
        raise BadInput("bad-journal", f"{place} is nested too deeply. Flatten it.") from None
    except JsonError as error:
        raise BadInput(
            "bad-journal",
            f"{place} is not JSON ({error.msg}). A journal holds one JSON value on each line.",
        ) from None
