"""A ruleset: the bullets under `Raise` and `Guard` headings, and Bernstein's digest of them.

Prose, numbered items, continuation lines and bullets indented by four spaces are outside it.
"""

import re
from typing import NamedTuple

from rereview_core.canonical import canonical_json
from rereview_core.receipts.bindings import digest
from rereview_core.text import first_few

_HEADING = re.compile(r"\s{0,3}#{1,6}\s(.+)")
_BULLET = re.compile(r"\s{0,3}[-*+]\s(.+)")
_LINES_NAMED = 8


class Uncovered(NamedTuple):
    """A line that a reviewer reads, but that can change without changing the digest."""

    line: int
    text: str


class Ruleset(NamedTuple):
    raises: tuple[str, ...]
    guards: tuple[str, ...]
    uncovered: tuple[Uncovered, ...]

    @property
    def digest(self) -> str:
        rules = {"guard": sorted(set(self.guards)), "raise": sorted(set(self.raises)), "v": 1}
        return digest(canonical_json(rules))

    def gap_summary(self) -> str:
        """Names the uncovered lines, of which there must be some."""
        numbers = [str(gap.line) for gap in self.uncovered]
        return (
            f"the digest covers only bullets under Raise and Guard headings, "
            f"not line{'s' * (len(numbers) > 1)} {first_few(numbers, _LINES_NAMED)}"
        )


def parse_ruleset(text: str) -> Ruleset:
    sections: dict[str, list[str]] = {"raise": [], "guard": []}
    section: list[str] | None = None
    uncovered = []
    for number, line in enumerate(text.splitlines(), 1):
        if heading := _HEADING.match(line):
            section = sections.get(heading[1].strip().lower()[:5])
        elif section is not None and (bullet := _BULLET.match(line)):
            section.append(bullet[1].strip())
        elif line.strip():
            uncovered.append(Uncovered(number, line.strip()))
    return Ruleset(tuple(sections["raise"]), tuple(sections["guard"]), tuple(uncovered))
