"""Text that holds a tool's output and more: another tool's, or the review that quotes it."""

from rereview_core.imports.limits import check_line_count
from rereview_core.imports.markdown import read_prose, states_a_finding
from rereview_core.imports.model import Candidate, Reading
from rereview_core.imports.scanners import eslint, lines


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
    if not states_a_finding(rest):
        if not scan.candidates:
            lines.check_ran(rest)
        return name, scan
    check_line_count(rest)
    review = read_prose(rest)
    return "markdown", review._replace(candidates=_in_order(scan, review))


def _unread(text: str, reading: Reading) -> str:
    """The other lines are left blank, so that each keeps its number."""
    kept = {number for one in reading.set_aside for number in range(one.line, one.end + 1)}
    numbered = enumerate(text.split("\n"), 1)
    return "\n".join(line if number in kept else "" for number, line in numbered).rstrip()


def _in_order(one: Reading, other: Reading) -> list[Candidate]:
    return sorted(one.candidates + other.candidates, key=lambda found: found.source_line)
