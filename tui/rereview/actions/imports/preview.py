"""What an import would record, and the reviewer's changes to that. Nothing is stored here."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from pathlib import Path

from rereview.actions.imports.anchoring import VersionFiles
from rereview.actions.log.ledger import load
from rereview.actions.tracking.following import place_findings
from rereview.workspace.context import Workspace
from rereview.workspace.git.checkout import take_snapshot
from rereview_core.errors import BadInput
from rereview_core.imports import edits
from rereview_core.imports.claims import GRAVER, claimed, news_of, still_open
from rereview_core.imports.formats import read_findings
from rereview_core.imports.model import AROUND, Candidate, SetAside, title_of
from rereview_core.imports.prose.candidates import candidate_from, lines_of, set_aside
from rereview_core.imports.repeats import Match, known_finding, match_repeats, still_reported
from rereview_core.imports.scanners import absence
from rereview_core.review.model import Finding, Version
from rereview_core.review.severity import DEFAULT_SEVERITY
from rereview_core.review.state import Review
from rereview_core.text import counted, listed

MAX_SOURCE_BYTES = 32 << 20
OUTSIDE, DROPPED = "outside the changed lines", "dropped"


class Item:
    """One candidate, and what is to become of it."""

    def __init__(self, candidate: Candidate, match: Match | None, lines: tuple[int, ...]) -> None:
        self.candidate = candidate
        # The lines of the source that it is made of.
        self.lines = lines
        # The label of the finding that it attaches to, and of one that is only offered.
        self.repeats = match.label if match and match.certain else None
        self.resembles = match.label if match else None
        self.dropped = False
        # It is taken although it lies outside the changed lines.
        self.wanted = False


class Preview:
    def __init__(
        self,
        workspace: Workspace,
        review: Review,
        version: Version | None,
        source: tuple[str, str],
        format_name: str | None,
        folder: Path,
    ) -> None:
        self.review, self.version = review, version
        self.source, self.text = source
        self.lines = self.text.split("\n")
        self.format, self.reading = read_findings(self.text, self.source, format_name)
        self.files = VersionFiles(workspace, version, folder)
        self._workspace = workspace
        findings = review.findings.values()
        self.by_label = {finding.label: finding for finding in findings}
        placed = place_findings(workspace, findings, version) if version else {}
        self._known = [
            known_finding(f, placed[f.id].location if f.id in placed else None) for f in findings
        ]
        # A tool that counts columns may say the same of one line twice.
        distinct: dict[Candidate, Candidate] = {}
        for candidate in self.reading.candidates:
            distinct.setdefault(candidate._replace(source_line=0), candidate)
        firsts = {id(candidate) for candidate in distinct.values()}
        self._doubles = [c.source_line for c in self.reading.candidates if id(c) not in firsts]
        # What it says of earlier findings, by their labels.
        self.claims = {f.label: c for f, c in claimed(self.reading.claims, list(findings)).items()}
        self._all = self._matched(list(distinct.values()))
        self.all_lines = not self.reading.is_scan

    @property
    def is_prose(self) -> bool:
        return self.format == "markdown"

    @property
    def items(self) -> list[Item]:
        return [item for item in self._all if self._takes(item)]

    def _takes(self, item: Item) -> bool:
        """A repeat is shown wherever it is, since its finding was wanted once."""
        is_wanted = self.all_lines or item.wanted or item.repeats
        return bool(is_wanted) or self.files.concerns_the_change(item.candidate)

    @property
    def set_aside(self) -> list[SetAside]:
        """Every passage of the source that is in no finding, as the corrections leave it."""
        live = {line for item in self._all if not item.dropped for line in item.lines}
        dropped = [SetAside(min(i.lines), max(i.lines), DROPPED) for i in self._all if i.dropped]
        if self.is_prose:
            noted = {claim.passage.source_line: label for label, claim in self.claims.items()}
            return [
                p._replace(why=f"{p.why}, and noted beside {noted[p.line]}")
                if p.line in noted
                else p
                for p in set_aside(self.lines, live, [*self.reading.set_aside, *dropped])
            ]
        raised = {item.lines[0] for item in self._all if item.wanted}
        own = [passage for passage in self.reading.set_aside if passage.line not in raised]
        outside = [item.lines[0] for item in self._all if not self._takes(item)]
        own += [SetAside(line, line, OUTSIDE) for line in outside]
        own += [SetAside(line, line, "said twice") for line in self._doubles]
        return sorted([*own, *dropped])

    @property
    def left_out(self) -> dict[str, int]:
        """How many of a tool's results are not among the items, by reason."""
        passages = () if self.is_prose else self.set_aside
        return dict(Counter(p.why for p in passages if p.why not in (AROUND, DROPPED)))

    def words_of(self, passage: SetAside) -> str:
        """Enough to know it by."""
        if result := None if self.is_prose else self._results.get(passage.line):
            return f"{result.title} ({result.anchor})" if result.anchor else result.title
        return title_of(" ".join(self.lines[passage.line - 1 : passage.end])[:1000])

    @cached_property
    def _results(self) -> dict[int, Candidate]:
        return {c.source_line: c for c in (*self.reading.candidates, *self.reading.suppressed)}

    def raise_at(self, line: int) -> None:
        """Make a finding of what was set aside at a line of the source."""
        passage = next((p for p in self.set_aside if p.line <= line <= p.end), None)
        held = [i for i in self._all if line in i.lines and (i.dropped or not self._takes(i))]
        if passage is None:
            raise BadInput("bad-split", f"Nothing is set aside at line {line}. See --dry-run.")
        if not held:
            text = "\n".join(self.lines[passage.line - 1 : passage.end])
            known = None if self.is_prose else self._results.get(passage.line)
            held = self._matched([known or candidate_from(text, passage.line, DEFAULT_SEVERITY)])
            at = sum(other.candidate.source_line < passage.line for other in self._all)
            self._all[at:at] = held
        for item in held:
            item.dropped, item.wanted = False, True

    def left_out_in_words(self) -> str:
        return listed(f"{count:,} {why}" for why, count in self.left_out.items())

    @property
    def origin(self) -> str:
        tools = listed(self.reading.tools)
        is_named = tools.casefold() not in ("", self.format)
        return f"{tools} ({self.format})" if is_named else tools or self.format

    def notices(self) -> list[str]:
        return [*self._stray_places(), *self._staleness]

    @cached_property
    def _staleness(self) -> list[str]:
        version = self.version
        if not (version and self.reading.is_scan):
            return []
        if take_snapshot(self._workspace.repository).tree == version.work.tree:
            return []
        return [
            f"The working tree is not {version.label}. If the scan ran on it, submit first: "
            "its lines are taken as those of the version."
        ]

    def _stray_places(self) -> list[str]:
        anchors = [item.candidate.anchor for item in self._all if item.candidate.anchor]
        strays = [anchor.path for anchor in anchors if not self.files.has(anchor)]
        if not strays:
            return []
        if self.version is None:
            return [f"{self.review.name} has no version yet, so places are kept only as text."]
        paths = list(dict.fromkeys(strays))
        named = listed([*paths[:3], *([counted(len(paths) - 3, "other")] if paths[3:] else [])])
        return [f"{self.version.label} has no file, or more than one, that matches {named}."]

    def fate(self, item: Item) -> str:
        """What recording does with the item, unless it simply raises it."""
        label = item.repeats or item.resembles
        if item.dropped or label is None:
            return "dropped" if item.dropped else ""
        closing = self.by_label[label].closing
        if item.repeats is None:
            return f"likely repeats {label}" + (f" ({closing.transition})" if closing else "")
        news = self.news(item)
        adds = ", graver" if news.startswith(GRAVER) else ", with more to say" if news else ""
        return f"repeats {label}{adds}" + (f", which stays {closing.transition}" if closing else "")

    def news(self, item: Item) -> str:
        """What a repeat adds to its finding, which the worker is told."""
        return news_of(self.by_label[item.repeats], item.candidate) if item.repeats else ""

    def split(self, item: Item, index: int) -> None:
        """At line `index` of its body, counted from 0."""
        self._replace([item], edits.split_at(item.candidate, index))

    def start_at(self, line: int, spare: Sequence[Item] = ()) -> None:
        """Begin a finding at a line of the source, be it within one or in text that was left out.

        The items in `spare` must stay whole.
        """
        taken = {number: item for item in self._all for number in item.lines}
        item = taken.get(line)
        if item is None and self.is_prose:
            candidate = edits.passage_at(self.lines, line, taken)
            at = sum(other.candidate.source_line < line for other in self._all)
            self._all[at:at] = self._matched([candidate])
        elif item and item not in spare and item.lines == lines_of(item.candidate, self.lines):
            self.split(item, item.lines.index(line))
        else:
            raise BadInput(
                "bad-split",
                f"No finding can start at line {line}. Choose a line of a review in Markdown, in "
                "a finding that is not merged or dropped, or between findings.",
            )

    def merge(self, items: Sequence[Item]) -> None:
        [merged] = self._replace(items, [edits.merge([item.candidate for item in items])])
        merged.lines = tuple(number for item in items for number in item.lines)

    def checkpoint(self) -> list[Item]:
        """The corrections so far, for `restore`."""
        return [copy(item) for item in self._all]

    def restore(self, checkpoint: list[Item]) -> None:
        self._all = checkpoint

    def attach(self, item: Item, label: str | None) -> None:
        """Make it a repeat of that finding; with None, a finding of its own."""
        item.repeats = self.review.finding(label).label if label else None

    def doubt_that_fixed(self, findings: Sequence[Finding]) -> dict[str, str | None]:
        """For each label, why this scan does not show the finding fixed; None if it does."""
        changed = self._with_changed_file(findings)
        return {
            f.label: absence.doubt_of(f, self.reading, self._reported, f in changed)
            for f in findings
        }

    @cached_property
    def absent(self) -> list[Finding]:
        """The open findings that this scan would be evidence of a fix for."""
        own = [f for f in self.review.open_findings if absence.is_same_scanner(f, self.reading)]
        doubts = self.doubt_that_fixed(own)
        return [finding for finding in own if doubts[finding.label] is None]

    @cached_property
    def _reported(self) -> set[str]:
        results = (*self.reading.candidates, *self.reading.suppressed)
        return still_reported([self.files.resolved(result) for result in results], self._known)

    def _with_changed_file(self, findings: Sequence[Finding]) -> set[Finding]:
        version = self.version
        if version is None:
            return set()
        older = [f for f in findings if f.raised_on and f.raised_on.work.tree != version.work.tree]
        pairs = {
            f: ((f.anchored_on.work.head, f.anchor.path), (version.work.head, f.anchor.path))
            for f in older
            if f.anchor and f.anchored_on
        }
        wanted = list({side for pair in pairs.values() for side in pair})
        content = dict(zip(wanted, self._workspace.git.read_files(wanted), strict=True))
        return {f for f in older if f not in pairs or content[pairs[f][0]] != content[pairs[f][1]]}

    def _matched(self, candidates: Sequence[Candidate]) -> list[Item]:
        resolved = [self.files.resolved(candidate) for candidate in candidates]
        lines = (lines_of(candidate, self.lines) for candidate in resolved)
        matches = match_repeats(resolved, self._known)
        still = still_open({self.by_label[label]: claim for label, claim in self.claims.items()})
        matches = [
            Match(still[c.source_line].label, certain=True) if c.source_line in still else match
            for c, match in zip(resolved, matches, strict=True)
        ]
        return list(map(Item, resolved, matches, lines))

    def _replace(self, old: Sequence[Item], new: Sequence[Candidate]) -> list[Item]:
        at = min(map(self._all.index, old))
        self._all = [item for item in self._all if item not in old]
        self._all[at:at] = made = self._matched(new)
        return made


def preview_import(
    workspace: Workspace,
    name: str,
    text: str,
    source: str,
    *,
    format_name: str | None = None,
    version_label: str | None = None,
    folder: Path | None = None,
) -> Preview:
    """`source` names where `text` came from, and its paths may be counted from `folder`."""
    review = load(workspace, name)
    version = review.version(version_label) if version_label else review.latest_version
    return Preview(
        workspace, review, version, (source, text), format_name, folder or workspace.root
    )
