"""Text that holds a tool's output and more: another tool's, or the review that quotes it."""

import re

from rereview_core.imports import cues
from rereview_core.imports.limits import MAX_MARKDOWN_LINES, check_line_count
from rereview_core.imports.markdown import read_prose
from rereview_core.imports.model import Candidate, Reading
from rereview_core.imports.places import place_in
from rereview_core.imports.prose.outline import outline
from rereview_core.imports.prose.passages import Strength, passages
from rereview_core.imports.scanners import eslint, lines

# A log's warning has the marks of a finding, and may run on to the next blank line.
_LOGGED = re.compile(
    r"(?im)^(?:(?:[\w:./\[\]-]+ ){0,2}\[?(?:debug|info|note|hint|\w*warn(?:ing)?|\w*error|fatal)\b"
    r"|(?-i:CRITICAL)\b| *File \"| +at ).*(?:\n(?![-*#] |\d+\. |\w+: ).+)*"
)


def with_the_rest(text: str, name: str, scan: Reading) -> tuple[str, Reading]:
    """Read what the format `name` has set aside. A review is no scan, whatever it quotes."""
    for other, tool in (("eslint", eslint), ("lines", lines)):
        if other != name and tool.has_results(rest := _unread(text, scan)):
            more = tool.read(rest)
            scan = scan._replace(
                candidates=_in_order(scan, more),
                tools=scan.tools + more.tools,
                set_aside=more.set_aside,
            )
    rest = _unread(text, scan)
    if not _states_a_finding(rest):
        if not scan.candidates:
            lines.check_ran(rest)
        return name, scan
    check_line_count(rest)
    review = read_prose(rest)
    return "markdown", review._replace(candidates=_in_order(scan, review))


def _states_a_finding(text: str) -> bool:
    """As a reviewer would. Programs complain too, but seldom ask, list or quote code."""
    head = "\n".join(text.split("\n")[:MAX_MARKDOWN_LINES])
    for passage in passages(outline(_LOGGED.sub("", head).split("\n"))):
        entry, words = passage.entry, passage.entry.block.text
        if passage.strength <= Strength.MARKED and (entry.is_marked or entry.has_place):
            return True
        is_of_code = entry.finds_fault and ("`" in words or place_in(words))
        if len(words.split()) > 3 and (entry.block.is_item or cues.asks(words) or is_of_code):
            return True
    return False


def _unread(text: str, reading: Reading) -> str:
    """The other lines are left blank, so that each keeps its number."""
    kept = {number for one in reading.set_aside for number in range(one.line, one.end + 1)}
    numbered = enumerate(text.split("\n"), 1)
    return "\n".join(line if number in kept else "" for number, line in numbered).rstrip()


def _in_order(one: Reading, other: Reading) -> list[Candidate]:
    return sorted(one.candidates + other.candidates, key=lambda found: found.source_line)
