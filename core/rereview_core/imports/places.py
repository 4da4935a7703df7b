"""Finding the file and lines that a passage of prose speaks of."""

import re

from rereview_core.review.anchors import Anchor

_SUFFIXES = (
    "py pyi js jsx mjs cjs ts tsx go rs c h cc cpp hpp cs java kt swift rb php scala ex exs lua sh "
    "ps1 sql html css scss vue svelte md rst txt json jsonl yaml yml toml ini cfg xml lock tf proto"
    " dart sol zig hs ml jl r m mm pl erl clj gradle bash ipynb"
)
_KNOWN = frozenset(_SUFFIXES.split())
_PLACE = re.compile(
    r"(?<![\w./@:\\-])(?P<path>[\w./@\\-]{0,300}(?:\.(?P<suffix>[A-Za-z]\w{0,9})|[A-Z][a-z]+file))"
    r"(?![\w/]|\.\w)"
    r"(?:(?:`?:~?L?|#L| \[|[`*]{0,3}[ ,]{1,2}\(?(?:at |on |around )?~?(?:[Ll]ines? ~?|L))"
    r"(?P<first>\d{1,7})(?:(?: ?[-–] ?|\.\.| to )L?(?P<last>\d{1,7}))?)?"
)
_LINES = r"\b(?:[Ll]ines? ~?|L)(\d{1,7})(?:[-–]L?(\d{1,7}))?\b"
_LINES_OF = re.compile(_LINES + r" (?:of|in) `?$")
# A comment may open with its lines alone, under a heading that names the file.
_BARE_LINES = re.compile(r"(?:`|Lines? )(\d{1,7})(?:-(\d{1,7}))?`?:")
_FILE_HEADING = re.compile(r"(?i)\W*(?:\d+\. )?(?:file:\W*)?(\S+?)[`*:]*(?: \(\d+\))?")
_LINE_FIELD = re.compile(r"(?im)^\W*lines?\W{1,6}(\d{1,7})(?:(?: ?[-–:] ?| to )(\d{1,7}))?")
_REACH = 6000


def place_in(text: str) -> Anchor | None:
    """The first file named with lines, else the first file named."""
    whole_file = None
    for match in _PLACE.finditer(text[:_REACH]):
        path, first = match["path"].replace("\\", "/").lstrip("@"), int(match["first"] or 0)
        known = match["suffix"] in _KNOWN and not path.rpartition("/")[2].startswith(".")
        # Other endings could as well be an attribute (`os.path`) or a host and its port.
        if not (known or not match["suffix"] or ("/" in path and first)):
            continue
        if first:
            return Anchor(path, first, max(first, int(match["last"] or 0)))
        if before := _LINES_OF.search(text, max(0, match.start() - 40), match.start()):
            return _at(path, before)
        # A title often gives only the name of a file that the body spells out.
        if whole_file is None or path.endswith(f"/{whole_file.path}"):
            whole_file = Anchor(path)
    lines = _LINE_FIELD.search(text[:_REACH])
    return _at(whole_file.path, lines) if whole_file and lines else whole_file


def file_named_by(heading: str) -> str:
    """Comments grouped by file: the heading is a path alone."""
    named = _FILE_HEADING.fullmatch(heading[:400])
    place = named and place_in(named[1])
    return place.path if place and not place.first else ""


def place_within(path: str, text: str) -> Anchor:
    """The lines that `text` names in a file that is already known."""
    lines = _BARE_LINES.match(text) or re.search(_LINES, text[:_REACH])
    return _at(path, lines) if lines else Anchor(path)


def _at(path: str, lines: re.Match[str]) -> Anchor:
    first = int(lines[1])
    return Anchor(path, first, max(first, int(lines[2] or 0)) if first else 0)


def _leading_place(text: str) -> re.Match[str] | None:
    match = _PLACE.match(text.lstrip("*`[")[:400])
    return match if match and match["first"] and place_in(match[0]) else None


def opens_with_place(text: str) -> bool:
    return bool(_leading_place(text) or _BARE_LINES.match(text))


def without_leading_place(text: str) -> str:
    """`app.py:3 — leaks` becomes `leaks`; a place that is the sentence's subject stays."""
    if lines := _BARE_LINES.match(text):
        return text[lines.end() :].lstrip()
    match = _leading_place(text)
    rest = text.lstrip("*`[")[match.end() :].lstrip("`*] ") if match else ""
    return rest[1:].lstrip() if rest.startswith(("—", "–", "- ", ": ")) else text
