"""What changed between two versions, hunk by hunk, and which findings each hunk answers."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rereview_core.diffs.hunks import Hunk, Line
from rereview_core.diffs.model import Diff
from rereview_core.review.anchors import Anchor
from rereview_core.review.evidence import MAX_CITED_LINES
from rereview_core.review.model import Finding, Version
from rereview_core.review.state import Review
from rereview_core.review.transitions import TRANSITIONS, VOUCHING

_SHOWN_CONTEXT = 2
_SHOWN_LINES = 40


class Change(NamedTuple):
    """One run of changed lines. Where no lines can be shown, the whole file: all numbers are 0.

    On a side that has none of its lines, `last` is the line before it and `first` the one after.
    """

    path: str
    old_path: str
    first: int
    last: int
    old_first: int
    old_last: int
    # The lines of the new version to cite: few, so that later edits nearby cast no doubt on them.
    cite_first: int
    cite_last: int
    # As a patch shows it, cut short if it is long; or what became of the whole file.
    text: str
    # Whether it begins, and whether it ends, with a blank line.
    parted_above: bool = False
    parted_below: bool = False
    # The labels of the findings that it answers. With none, it is unasked.
    answers: tuple[str, ...] = ()

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.path, self.cite_first, self.cite_last)

    def touches(self, old: Anchor) -> bool:
        """Whether it changes these lines of the old version, or adds lines right against them."""
        if old.path != self.old_path:
            return False
        if not old.first:
            return True
        if not self.first:
            return self.path == self.old_path  # A rename leaves the lines as they were.
        if self.old_first <= self.old_last:
            return self.old_first <= old.last and old.first <= self.old_last
        # Past a blank line, added lines are a neighbour's.
        below = self.old_last == old.last and not self.parted_above
        above = self.old_first == old.first and not self.parted_below
        return below or above or old.first <= self.old_last < old.last

    def wrote(self, new: Anchor) -> bool:
        overlaps = max(self.first, new.first) <= min(self.last, new.last)
        return new.path == self.path and new.first > 0 and overlaps

    def is_cited_by(self, new: Anchor) -> bool:
        whole = not new.first or not self.cite_first
        overlaps = self.cite_first <= new.last and new.first <= self.cite_last
        return new.path == self.path and (whole or overlaps)


def changes_in(diff: Diff) -> list[Change]:
    found: list[Change] = []
    for file in diff.files:
        hunks = diff.hunks(file) if file.new_blob else []
        runs = [run for hunk in hunks for run in _runs(file.path, file.old_path, hunk)]
        found += runs or [Change(file.path, file.old_path, 0, 0, 0, 0, 0, 0, file.label)]
    return found


def findings_to_answer(review: Review, since: Version, version: Version) -> list[Finding]:
    """Those that were open at some time between the two versions."""
    return [
        finding
        for finding in review.findings.values()
        if (finding.raised_on is None or finding.raised_on.position < version.position)
        and not finding.dropped_by
        and _was_open(finding, since, version)
    ]


def cited_for(finding: Finding, version: Version) -> list[Anchor]:
    """By the worker's claim, and by a decision that found some of it done in this version."""
    decided = (made for made in finding.assessments if made.version.id == version.id)
    done = (made for made in decided if made.transition in (*VOUCHING, "partly-fixed"))
    evidence = (item for made in done for item in made.evidence if item.checkable and item.path)
    return [*version.cites.get(finding.id, ()), *(item.anchor for item in evidence)]


def places_of(finding: Finding, version: Version) -> list[tuple[Version, Anchor]]:
    """The lines that last put it right before `version`, and then those that it names.

    Each comes with the version that it is counted in.
    """
    earlier = (made for made in finding.assessments if made.version.position < version.position)
    fixes = [
        [(made.version, item.anchor) for item in made.evidence if item.checkable and item.first]
        for made in earlier
        if made.transition in VOUCHING
    ]
    named = [(finding.anchored_on, finding.anchor), *((finding.raised_on, a) for a in finding.also)]
    fix = next(filter(None, reversed(fixes)), [])
    return [*fix, *((origin, anchor) for origin, anchor in named if origin and anchor)]


def unasked(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if not change.answers]


def _was_open(finding: Finding, since: Version, version: Version) -> bool:
    states = [
        (made.version.position, TRANSITIONS[made.transition].to_open)
        for made in finding.assessments
        if made.version.position < version.position
    ]
    at_first = [True, *(is_open for at, is_open in states if at <= since.position)][-1]
    return at_first or any(is_open for at, is_open in states if at > since.position)


def _runs(path: str, old_path: str, hunk: Hunk) -> Iterator[Change]:
    # With a count of 0, git names the line before.
    new, old = hunk.new_start + (not hunk.new_count), hunk.old_start + (not hunk.old_count)
    end = 0
    for unchanged, group in groupby(hunk.lines, key=lambda line: line.sign == " "):
        lines = list(group)
        start, end = end, end + len(lines)
        added, removed = sum(bool(x.new) for x in lines), sum(bool(x.old) for x in lines)
        if not unchanged:
            # Lines that were only removed are cited by the two that now touch.
            cited = [x.new for x in (lines if added else _around(hunk, start, end, 1)) if x.new]
            cite = (cited[0], cited[:MAX_CITED_LINES][-1]) if cited else (0, 0)
            numbers = (new, new + added - 1, old, old + removed - 1)
            parted = (not lines[0].text.strip(), not lines[-1].text.strip())
            text = _shown(_around(hunk, start, end, _SHOWN_CONTEXT))
            yield Change(path, old_path, *numbers, *cite, text, *parted)
        new, old = new + added, old + removed


def _around(hunk: Hunk, start: int, end: int, context: int) -> Sequence[Line]:
    """A run with unchanged lines on either side, but none of the next run's."""
    while context and start and hunk.lines[start - 1].sign == " ":
        start, context = start - 1, context - 1
        end += end < len(hunk.lines) and hunk.lines[end].sign == " "
    while context and end < len(hunk.lines) and hunk.lines[end].sign == " ":
        end, context = end + 1, context - 1
    return hunk.lines[start:end]


def _shown(lines: Sequence[Line]) -> str:
    shown = [line.sign + line.text.removesuffix("\r") for line in lines[:_SHOWN_LINES]]
    more = [f" … {len(lines) - _SHOWN_LINES:,} more lines"] if lines[_SHOWN_LINES:] else []
    return "\n".join([*shown, *more])
