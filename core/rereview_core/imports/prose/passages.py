"""Walking a review's outline, to say of each passage how surely it is a finding, or why not."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.labels import field_of
from rereview_core.imports.places import opens_with_place, place_in
from rereview_core.imports.prose import headings
from rereview_core.imports.prose.entries import OPENING, Entry
from rereview_core.imports.prose.headings import field_kind, role_of
from rereview_core.imports.prose.nesting import (
    Setting,
    is_list,
    is_lone_finding,
    own_finding_of,
    setting_of,
    title_in,
)
from rereview_core.imports.prose.outline import Block


class Strength(IntEnum):
    # By its marks, its fields or the heading above it.
    STATED = 0
    # A complaint with a mark or a place, where findings are not expected. It may repeat one.
    MARKED = 1
    # One of a list of remarks on lines. In an approval, such a list is the proof.
    PLACED = 2
    # These count only where nothing stronger explains why changes are wanted.
    LISTED = 3
    STEP = 4
    FAILED_CHECK = 5
    PROSE = 6
    NONE = 7


class Passage(NamedTuple):
    entry: Entry
    strength: Strength
    # Why it is set aside, if it is.
    why: str
    setting: Setting
    parent: Block


_WHY: dict[headings.Role, str] = {
    "account": "tells of the work or of the review",
    "praise": "praise",
    "earlier": "under a heading of what is settled",
    "legend": "a legend",
    "steps": "a step towards fixing the findings",
}
# A longer summary tells of the findings; one as short as this may be the only word of a fault.
_BRIEF = 120
_NO_FAULT = "finds no fault"
_PRAISE_TAG = re.compile(
    r"(?i)[\d.* ]{0,8}\[(?:positive|praise|good)\]|[\d.* ]{0,8}(?:positive|praise)\**:"
)
_FLAGGED = re.compile(r"(?i)\W*(?:[⚠❌]\W*(?:\S+ ){5}|(?:consider|no tests?|please)\b)")
_VERDICT = re.compile(
    r"(?i)\W*(?:(?:final |overall )?(?:verdict|decision)\**:|决定|request[ _](?:changes|revision))"
)
_CHORE = re.compile(
    r"(?:confirm|verify|re-?run|run|re-?submit|keep|no|do not|then|merge|proceed)\b"
    r"|(?:fix|address|resolve) (?:\w+ ){0,3}(?:above|these|findings|issues|comments)\b"
)


def passages(root: Block) -> Iterator[Passage]:
    return _in_series(list(_walk(root, setting_of(root), title_in(root))))


def _in_series(every: list[Passage]) -> Iterator[Passage]:
    """Where most headings of one shape are findings, so is one that lacks their marks."""
    sections = [p for p in every if p.entry.block.kind == "heading" and p.setting.role != "earlier"]
    stated = Counter(_shape(p) for p in sections if p.strength == Strength.STATED)
    alike = Counter(map(_shape, sections))
    for passage in every:
        is_unsaid = passage.strength == Strength.NONE and passage.why == _NO_FAULT
        is_doubtful = passage.strength == Strength.LISTED or (
            is_unsaid and passage.entry.is_numbered
        )
        shape = _shape(passage)
        is_kin = is_doubtful and stated[shape] * 2 >= max(alike[shape], 3)
        yield passage._replace(strength=Strength.MARKED) if is_kin else passage


def _shape(passage: Passage) -> tuple[str, int, bool]:
    block = passage.entry.block
    return block.kind, block.rank, bool(passage.entry.label.number)


def _walk(parent: Block, setting: Setting, title: Block | None = None) -> Iterator[Passage]:
    entries = [Entry(block) for block in parent.children if block.text or block.children]
    siblings = _Siblings(parent, entries)
    for entry in entries:
        block = entry.block
        if block is title or is_list(entry, setting):
            parts, rest = own_finding_of(entry), block
            if parts and not _why_none(head := Entry(parts[0]), setting):
                yield Passage(head, Strength.STATED, _NO_FAULT, setting, parent)
                rest = parts[1]
            yield from _walk(rest, setting if block is title else setting.under(block.text))
            continue
        own = setting.under(block.text) if is_lone_finding(entry) else setting
        name = (field_of(block.text) or ("",))[0]
        is_plain = own.role == "unknown" and not (entry.is_marked or entry.is_record)
        if is_plain and role_of(name) in ("account", "praise"):
            own = own.under(name)
        why = _why_none(entry, own)
        strength = Strength.NONE if why else _strength(entry, own, siblings)
        yield Passage(entry, strength, why or _WHY.get(own.role, _NO_FAULT), own, parent)


class _Siblings:
    """A list is mostly of one kind, so each entry is read in the light of the others."""

    def __init__(self, parent: Block, entries: list[Entry]) -> None:
        items = [e for e in entries if e.block.is_item and not field_kind(e.block.text)]
        self.is_top = not parent.rank
        self.are_limits = cues.plain(parent.text).startswith(("not ", "out of scope", "limit"))
        self.first = next((e for e in entries if e.block.kind != "quote"), None)
        self.has_entries = bool(items) or any(e.block.is_section or e.block.cells for e in entries)
        self.marked_sections = {e.block.kind for e in entries if e.is_marked and e.block.is_section}
        self.are_marked = sum(item.is_graded for item in items) * 2 >= max(len(items), 1)
        faults = sum(e.finds_fault and e.status not in ("passed", "fixed") for e in items)
        calm = sum(e.is_metadata or cues.assures(e.block.text) for e in items)
        self.assure = calm * 2 >= max(len(items), 2)
        self.assure |= bool(self.first and cues.says_nothing(self.first.block.text))
        self.are_placed = all(e.has_place and not e.is_content for e in items)
        self.complain = faults * 2 > max(len(items), 2)


def _why_none(entry: Entry, setting: Setting) -> str:
    """The only reasons for which a passage with a severity or a label is no finding."""
    block, status = entry.block, entry.status
    if setting.role == "legend":
        return _WHY["legend"]
    if _PRAISE_TAG.match(block.text):
        return _WHY["praise"]
    # Among findings, "returns 200 OK" is what goes wrong.
    is_doubted = setting.role == "findings" and entry.finds_fault and not entry.states_status
    if status in ("fixed", "withdrawn") or (status == "passed" and not is_doubted):
        return f"marked as {status}"
    if _VERDICT.match(block.text):
        return "the verdict"
    if entry.is_count or entry.says_nothing:
        return "a count, or says that there is nothing"
    return (
        _WHY["earlier"]
        if setting.role == "earlier" and not (entry.is_open or status == "failed")
        else ""
    )


def _strength(entry: Entry, setting: Setting, siblings: _Siblings) -> Strength:
    block, role = entry.block, setting.role
    if role == "earlier":
        return Strength.MARKED
    is_field = block.kind != "lead" and not block.children and field_kind(block.text)
    if block.kind == "quote" or (is_field and not entry.label.is_stated):
        return Strength.PROSE if role in ("unknown", "findings") else Strength.NONE
    if role == "findings":
        return _among_findings(entry, siblings)
    if entry.is_comment_row and role != "steps":
        return Strength.MARKED
    if block.cells and not (entry.names_subject or entry.has_place):
        # A scorecard, whose rows name topics.
        is_failed = entry.is_graded or entry.status == "failed"
        return Strength.FAILED_CHECK if is_failed else Strength.NONE
    if role == "advice" and block.kind != "paragraph" and not _CHORE.match(cues.plain(block.text)):
        return Strength.MARKED
    if role in ("account", "praise", "advice", "steps"):
        return _elsewhere(entry, role, siblings)
    has_fields = block.is_section and (len(entry.fields) > 1 or bool(entry.label.code))
    is_record = entry.is_record and (has_fields or entry.finds_fault or entry.states_finding)
    if entry.is_graded or is_record or entry.is_open:
        return Strength.STATED
    return _unmarked(entry, setting, siblings)


def _among_findings(entry: Entry, siblings: _Siblings) -> Strength:
    block = entry.block
    if entry.is_marked or entry.is_record:
        return Strength.STATED
    is_fault = cues.complains(entry.first_sentence) and not entry.is_content
    if siblings.assure and not (is_fault or cues.asks(block.words)):
        return Strength.NONE
    if block.cells and not (entry.names_subject or entry.has_place or entry.finds_fault):
        return Strength.NONE
    if block.kind == "paragraph":
        is_all = entry is siblings.first and not siblings.has_entries
        is_more = headings.word_count(block.text) > 3 and not cues.commends(block.text)
        is_said = is_all and (entry.finds_fault or is_more)
        is_own = entry.has_place and not siblings.has_entries
        return Strength.STATED if is_said or is_own else Strength.PROSE
    is_praise = entry.is_content and not (cues.complains(block.words) or cues.asks(block.words))
    return Strength.NONE if is_praise else Strength.STATED


def _elsewhere(entry: Entry, role: headings.Role, siblings: _Siblings) -> Strength:
    """In a summary, among praise or among steps, where a finding has to show itself."""
    block, opening = entry.block, entry.block.text[:OPENING]
    is_own = entry.severity or entry.label.is_stated or block.cells or block.is_section
    if entry.is_graded and is_own:
        if role != "steps":
            return Strength.MARKED
        return Strength.STATED if block.is_section else Strength.STEP
    if role in ("advice", "steps") and not _CHORE.match(cues.plain(opening)):
        is_step = block.kind != "paragraph" or not siblings.has_entries
        return Strength.STEP if is_step else Strength.NONE
    is_unfixed = entry.status in ("not fixed", "partly fixed") and block.kind != "paragraph"
    if (
        role == "account"
        and (is_unfixed or _is_placed_complaint(entry))
        and not siblings.are_limits
    ):
        return Strength.MARKED
    is_brief = role == "account" and block.kind == "paragraph" and len(block.text) < _BRIEF
    if is_brief and cues.complains(opening) and not cues.praises(opening):
        return Strength.PROSE
    return Strength.FAILED_CHECK if entry.status == "failed" else Strength.NONE


def _is_placed_complaint(entry: Entry) -> bool:
    """By its first sentence: a longer account names some file, and has some "but"."""
    block, said = entry.block, entry.first_sentence
    place = place_in(said)
    if not place or not (place.first or place.path in said[: len(place.path) + 20]):
        return False
    is_content = block.cells or entry.status or cues.praises(said) or cues.assures(said)
    return cues.complains(said) and not is_content


def _unmarked(entry: Entry, setting: Setting, siblings: _Siblings) -> Strength:
    """Under a heading that says nothing of it, or under none."""
    block = entry.block
    is_on_lines = setting.path and opens_with_place(block.text)
    if is_on_lines or (block.is_item and _FLAGGED.match(block.text) and not entry.is_metadata):
        return Strength.MARKED
    if entry.status == "failed":
        return Strength.LISTED if block.is_section else Strength.FAILED_CHECK
    if block.cells:
        return Strength.MARKED if entry.names_subject and entry.finds_fault else Strength.NONE
    if not setting.is_english and (entry.has_place or entry.label.number or block.kind == "number"):
        place = place_in(block.words)
        is_placed = place and (place.first or block.is_section)
        return Strength.MARKED if is_placed else Strength.LISTED
    if block.kind == "paragraph":
        is_placed = entry.has_place or (setting.role == "remarks" and "`" in block.text)
        return Strength.MARKED if is_placed and entry.opens_with_fault else Strength.PROSE
    if setting.role == "remarks":
        return (
            Strength.MARKED if cues.asks(block.words) or entry.opens_with_fault else Strength.NONE
        )
    if not block.is_section:
        return _unmarked_item(entry, setting, siblings)
    is_said = cues.complains(block.text) or opens_with_place(block.text)
    is_kin = entry.has_place or block.kind in siblings.marked_sections
    if entry.is_titled and entry.label.number and entry.has_place and not entry.is_content:
        return Strength.MARKED if is_said else Strength.PLACED
    if not entry.finds_fault:
        return Strength.NONE
    return Strength.MARKED if is_said and is_kin else Strength.LISTED


def _unmarked_item(entry: Entry, setting: Setting, siblings: _Siblings) -> Strength:
    is_numbered = entry.block.kind == "number"
    if entry.finds_fault:
        is_kin = siblings.are_marked or (entry.opens_with_fault and siblings.complain)
        is_placed = (entry.has_place or setting.path) and entry.opens_with_fault
        is_said = cues.complains(entry.first_sentence) or cues.asks(entry.first_sentence)
        if is_kin or is_placed:
            return Strength.MARKED
        return Strength.LISTED if is_said or is_numbered else Strength.PROSE
    if entry.is_metadata or (cues.praises(entry.lead) and not (is_numbered and siblings.complain)):
        return Strength.NONE
    if siblings.are_marked:
        return Strength.MARKED
    place = place_in(entry.first_sentence)
    if siblings.are_placed and place and place.first and len(entry.block.words.split()) > 5:
        return Strength.PLACED
    is_listed = siblings.complain or (is_numbered and siblings.is_top)
    return Strength.LISTED if is_listed else Strength.PROSE
