"""Telling the formats apart. Each is one row of a table here."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from rereview_core.errors import BadInput
from rereview_core.imports import codex, native, tuicr
from rereview_core.imports.documents import Node, json_after_preamble, json_text, parse_nodes
from rereview_core.imports.limits import check_line_count
from rereview_core.imports.markdown import read_prose
from rereview_core.imports.mixed import with_the_rest
from rereview_core.imports.model import Reading, uncluttered
from rereview_core.imports.scanners import eslint, lines, pytest_output, rdjson, sarif
from rereview_core.text import listed

MAX_PROSE_CHARACTERS = 4 << 20

Source = TypeVar("Source")


class Reader(NamedTuple, Generic[Source]):
    name: str
    matches: Callable[[Source], bool]
    read: Callable[[Source], Reading]


def _read_markdown(text: str) -> Reading:
    check_line_count(text)
    if native.matches_markdown(text):
        return native.read_markdown(text)
    return read_prose(text)


# The first that matches wins, so the most particular come first.
JSON_READERS: tuple[Reader[list[Node]], ...] = (
    Reader("sarif", sarif.matches, sarif.read),
    Reader("rdjson", rdjson.matches, rdjson.read),
    Reader("codex", codex.matches_json, codex.read_json),
    Reader("tuicr", tuicr.matches_json, tuicr.read_json),
    Reader("json", native.matches, native.read),
)
TEXT_READERS: tuple[Reader[str], ...] = (
    Reader("codex", codex.matches_text, codex.read_text),
    Reader("tuicr", tuicr.matches_text, tuicr.read_text),
    Reader("pytest", pytest_output.matches, pytest_output.read),
    Reader("eslint", eslint.matches, eslint.read),
    Reader("lines", lines.matches, lines.read),
    Reader("markdown", lambda text: True, _read_markdown),
)
FORMATS = tuple(sorted({r.name for r in JSON_READERS} | {r.name for r in TEXT_READERS}))
_OTHER_NAMES = {
    "coderabbit": "markdown",
    "md": "markdown",
    "rdjsonl": "rdjson",
    "reviewdog": "rdjson",
    "text": "lines",
}


def read_findings(text: str, source: str, format_name: str | None = None) -> tuple[str, Reading]:
    """The name of the format, given or detected, and what `text` holds. `source` names it."""
    name = _known_format(format_name)
    try:
        return _read(text, name)
    except BadInput as error:
        raise BadInput(error.code, f"{source}: {error.message}") from None


def _known_format(word: str | None) -> str | None:
    name = (word or "").strip().lower() or "auto"
    name = _OTHER_NAMES.get(name, name)
    if name not in (*FORMATS, "auto"):
        raise BadInput("usage", f"'{word}' is not a format. Use {listed(FORMATS, 'or')}.")
    return None if name == "auto" else name


def _read(text: str, name: str | None) -> tuple[str, Reading]:
    plain = uncluttered(text)
    if not plain.strip():
        raise BadInput(
            "no-findings-text",
            "it is empty, which is no clean result. Check that the reviewer or scanner ran.",
        )
    for_json = [reader for reader in JSON_READERS if name in (None, reader.name)]
    for_text = [reader for reader in TEXT_READERS if name in (None, reader.name)]
    document = json_text(plain)
    if for_json and not document and (found := _after_preamble(plain, for_json)):
        return found
    if for_json and (document or not for_text):
        return _first_match(for_json, parse_nodes(document or plain), name)
    if len(text) > MAX_PROSE_CHARACTERS:
        raise BadInput(
            "too-large", "text that is not JSON may hold 4 MiB at most. Import it in parts."
        )
    is_named = name is not None
    name, reading = _first_match(for_text, plain, name)
    if reading.is_scan and not is_named:
        name, reading = with_the_rest(plain, name, reading)
    return name, reading if reading.is_scan else reading._replace(prose=text)


def _after_preamble(text: str, readers: list[Reader[list[Node]]]) -> tuple[str, Reading] | None:
    """None unless the JSON is plainly a report: a review may as well end by quoting some."""
    preamble, document = json_after_preamble(text) or ("", "")
    try:
        nodes = parse_nodes(document)
        reader = next((reader for reader in readers if reader.matches(nodes)), None)
    except BadInput:
        return None
    if reader is None or not nodes or (len(nodes) == 1 and "title" in nodes[0]):
        return None
    reading = reader.read(nodes)
    if reading.is_scan:
        lines.check_ran(preamble)
        return reader.name, reading
    prose = f"{preamble}\n\n{reading.prose}".strip()
    return (reader.name, reading._replace(prose=prose)) if reading.candidates else None


def _first_match(
    readers: list[Reader[Source]], source: Source, name: str | None
) -> tuple[str, Reading]:
    for reader in readers:
        if name or reader.matches(source):
            return reader.name, reader.read(source)
    raise BadInput(
        "unknown-format",
        "this JSON is in no format that rereview reads. Have the tool write SARIF or rdjson, or "
        'give {"findings": [{"title": "..."}]}.',
    )
