"""Walking a review's outline, to say of each passage how surely it is a finding, or why not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.labels import field_of, severity_in
from rereview_core.imports.places import file_named_by, opens_with_place, place_in
from rereview_core.imports.prose.entries import Entry
from rereview_core.imports.prose.outline import Block


class Strength(IntEnum):
    # By its marks, its fields or the heading above it.
    STATED = 0
    # A complaint with a mark or a place, where findings are not expected. It may repeat one.
    MARKED = 1
    # These count only where nothing stronger explains why changes are wanted.
    LISTED = 2
    STEP = 3
    FAILED_CHECK = 4
    PROSE = 5
    NONE = 6


class Passage(NamedTuple):
    entry: Entry
    strength: Strength
    # Why it is set aside, if it is.
    why: str
    setting: Setting
    parent: Block


class Setting(NamedTuple):
    """What the headings above say of the passages below."""

    role: cues.Role = "unknown"
    severity: str | None = None
    path: str = ""
    # Words decide nothing in a language that they are not in.
    is_english: bool = True
    # Names such as "Effort" that open a line again and again, and so are fields in any language.
    keys: frozenset[str] = frozenset()

    def under(self, heading: str) -> Setting:
        role = cues.role_of(heading)
        is_kept = self.role in ("steps", "earlier", "praise", "legend") and cues.is_name(heading)
        reopens = re.search(r"(?i)\b(?:new|open|remaining|not)\b", heading)
        is_kept |= role == "findings" and self.role == "steps" and "improvement" in heading.lower()
        is_kept |= self.role == "account" and len(heading.split()) > 6
        if role == "unknown" or (is_kept and not reopens):
            role = self.role
        severity = (
            (severity_in(heading.partition("(")[0]) or severity_in(heading))
            if role in ("findings", "steps", "remarks")
            else None
        )
        path = file_named_by(heading) or self.path
        role = "findings" if path and role == "unknown" else role
        return self._replace(role=role, severity=severity or self.severity, path=path)


_WHY: dict[cues.Role, str] = {
    "account": "an account of the work or of the review",
    "praise": "praise",
    "earlier": "under a heading of what is settled",
    "legend": "a legend",
    "steps": "a step towards the findings above",
}
_NO_FAULT = "finds no fault"
# A longer summary tells of the findings; one as short as this may be the only word of a fault.
_BRIEF = 120
_TITLE = re.compile(r"(?i)\b(?:re-?)?review(?:er)?\b|\b(?:audit|report|cycle|round)\b")
_CHORE = re.compile(
    r"(?:confirm|verify|re-?run|run|re-?submit|keep|no|do not|then|merge|proceed)\b"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|is|are|and|of|to|not|it|this|with|should)\b")


def passages(root: Block) -> Iterator[Passage]:
    words = root.words
    is_english = words.isascii() or len(_ENGLISH.findall(words)) * 25 > words.count(" ")
    keys = Counter(field[0] for block in root.walk() if (field := field_of(block.text)))
    repeated = frozenset(key for key, count in keys.items() if count > 1)
    return _walk(root, Setting(is_english=is_english, keys=repeated))


def _walk(parent: Block, setting: Setting) -> Iterator[Passage]:
    entries = [Entry(block) for block in parent.children if block.text or block.children]
    siblings = _Siblings(parent, entries, setting)
    for entry in entries:
        block = entry.block
        is_title = not parent.rank and block.kind == "heading" and _is_title(entry, siblings)
        if is_title or _is_list(entry, setting):
            yield from _walk(block, setting if is_title else setting.under(block.text))
        else:
            inner = setting.under(block.text) if _is_lone_finding(entry) else setting
            yield Passage(entry, *_judge(entry, inner, siblings), inner, parent)


class _Siblings:
    """A list is mostly of one kind, so each entry is read in the light of the others."""

    def __init__(self, parent: Block, entries: list[Entry], setting: Setting) -> None:
        self.headings = [entry for entry in entries if entry.block.kind == "heading"]
        items = [e for e in entries if e.block.is_item and not cues.field_kind(e.block.text)]
        listed = [e for e in items if e.status not in ("passed", "fixed")]
        self.has_entries = bool(items) or any(e.block.is_section or e.block.cells for e in entries)
        self.first = next((e for e in entries if e.block.kind != "quote"), None)
        self.marked = {e.block.kind for e in entries if e.is_marked and e.block.kind != "row"}
        faults = sum(entry.finds_fault for entry in listed)
        self.complain = faults * 2 > max(len(items), 2) or not setting.is_english
        self.is_top = not parent.rank


def _is_title(entry: Entry, siblings: _Siblings) -> bool:
    text = entry.block.text
    if entry is not siblings.headings[0] or entry.label.is_stated or cues.is_name(text):
        return False
    is_top = entry.block.rank == 1 or any(b.kind == "heading" for b in entry.block.children)
    return bool(_TITLE.search(text)) or (
        is_top and len(siblings.headings) == 1 and cues.role_of(text) == "unknown"
    )


def _is_lone_finding(entry: Entry) -> bool:
    """Such as "Blocking issue", over the text of that one issue."""
    block = entry.block
    is_named = block.is_section and cues.role_of(block.text) in ("findings", "steps")
    return is_named and not (entry.label.is_stated or cues.is_plural(block.text))


def _is_list(entry: Entry, setting: Setting) -> bool:
    """Whether a block holds passages, as opposed to being one."""
    block, role = entry.block, cues.role_of(entry.block.text)
    inner = [Entry(child) for child in block.children if child.text]
    parts = [e for e in inner if not cues.field_kind(e.block.text)]
    captioned = [b for e in parts if e.block.kind == "caption" for b in e.block.children]
    marked = [
        e
        for e in (*parts, *map(Entry, captioned))
        if e.is_marked and not cues.field_kind(e.block.text)
    ]
    is_name = cues.is_name(block.text) or bool(file_named_by(block.text))
    is_short = len(entry.label.rest.split()) <= 4
    if not block.is_section:
        placed = [e for e in parts if e.is_marked or opens_with_place(e.block.text)]
        is_topic = is_short and not (entry.is_marked or entry.is_record)
        is_plain = (
            block.kind == "bullet" and is_short and role != "unknown" and "**" not in block.text
        )
        return bool(parts) and (is_name or (is_topic and (len(placed) > 1 or is_plain)))
    sections = [e for e in parts if e.block.is_section and e.block.children]
    findings = [e for e in sections if e.is_marked or e.is_record or e.label.number]
    if (
        entry.is_marked
        and not is_name
        and (role == "unknown" or entry.label.is_stated or entry.label.number)
    ):
        headed = [e for e in findings if e.block.kind == "heading" and (e.is_marked or e.is_record)]
        is_group = not entry.label.code and role == "findings" and cues.is_plural(block.text)
        return len(headed) > 1 or (is_group and not entry.is_record and bool(marked or findings))
    if not inner:
        return block.kind != "lead" and not (setting.role == "findings" and role == "unknown")
    if any(e.block.kind == "heading" for e in findings) or len(marked) > 1:
        return True
    if _is_lone_finding(entry) and not marked:
        return inner[0].block.is_item and not cues.field_kind(inner[0].block.text)
    is_numbered = bool(entry.label.number) or block.kind in ("lead", "fold")
    if entry.is_record and not (is_name and not is_numbered) and not _TITLE.search(block.text):
        return (
            role in ("account", "praise", "earlier")
            and not is_numbered
            and "fault" not in entry.fields
        )
    is_entry = setting.role == "findings" and (is_numbered or cues.complains(block.text))
    if is_name or marked or (role != "unknown" and not is_entry):
        return True
    lists = [e.block for e in sections if e.block.kind != "lead"]
    if not is_entry and any(
        b.kind == "heading" or cues.role_of(b.text) in ("findings", "praise") for b in lists
    ):
        return setting.role != "findings" or is_short
    items = [e.block.text for e in parts if e.block.is_item or e.block.is_section]
    titled = [text for text in items if text.startswith("**") or opens_with_place(text)]
    titled = [text for text in titled if (field_of(text) or "?")[0] not in setting.keys]
    if is_short and len(titled) > 1 and not cues.complains(block.text):
        return True
    starts_list = inner[0].block.kind != "paragraph" and inner[0] in parts
    is_entry |= cues.complains(block.text) or (
        is_numbered and not (is_short and setting.is_english)
    )
    return starts_list and not is_entry and (is_short or setting.role != "findings")


def _judge(entry: Entry, setting: Setting, siblings: _Siblings) -> tuple[Strength, str]:
    block, role, status = entry.block, setting.role, entry.status
    said = entry.label.rest if not cues.is_name(block.text) else block.words[len(block.text) :]
    if role == "legend":
        return Strength.NONE, _WHY[role]
    is_doubted = (
        status == "passed"
        and role == "findings"
        and entry.finds_fault
        and "status" not in entry.fields
        and block.text[0] not in "✅✓✔"
    )
    if status in ("fixed", "withdrawn", "passed") and not is_doubted:
        return Strength.NONE, f"marked as {status}"
    if cues.says_nothing(said) or entry.is_count:
        return Strength.NONE, "a count, or says that there is nothing"
    is_open = status in ("not fixed", "partly fixed", "open") and block.kind != "paragraph"
    if role == "earlier":
        return Strength.MARKED if is_open or status == "failed" else Strength.NONE, _WHY[role]
    is_field = block.kind != "lead" and not block.children and bool(cues.field_kind(block.text))
    if block.kind == "quote" or (is_field and not entry.label.is_stated):
        return Strength.PROSE if role in ("unknown", "findings") else Strength.NONE, _NO_FAULT
    why = _WHY.get(role, _NO_FAULT)
    is_graded = entry.is_marked and (entry.severity or entry.label.is_named or entry.finds_fault)
    if block.cells and not (entry.names_subject or entry.has_place or role == "findings"):
        # A scorecard, whose rows name topics.
        return Strength.FAILED_CHECK if is_graded or status == "failed" else Strength.NONE, why
    if role == "findings":
        return _among_findings(entry, siblings), _NO_FAULT
    if role in ("account", "praise", "steps"):
        if role == "steps" and block.is_section and is_graded:
            return Strength.STATED, why
        opening = block.text[:250]
        is_placed = (
            place_in(opening) and entry.has_place and not (block.cells or cues.praises(opening))
        )
        wants = {"account": cues.complains, "praise": cues.asks}.get(role)
        is_said = entry.label.is_stated or block.cells or block.is_section
        if (is_graded and is_said) or (is_placed and wants and wants(opening)):
            return Strength.MARKED, why
        if role == "steps" and not _CHORE.match(cues.plain(block.text)):
            is_step = block.kind != "paragraph" or not siblings.has_entries
            return Strength.STEP if is_step else Strength.NONE, why
        if role == "account" and block.kind == "paragraph" and len(block.text) < _BRIEF:
            return Strength.PROSE if entry.finds_fault else Strength.NONE, why
        return Strength.FAILED_CHECK if status == "failed" else Strength.NONE, why
    if is_graded or (entry.is_record and (block.is_section or entry.finds_fault)) or is_open:
        return Strength.STATED, why
    return _unmarked(entry, setting, siblings), why


def _among_findings(entry: Entry, siblings: _Siblings) -> Strength:
    block = entry.block
    if entry.is_marked or entry.is_record:
        return Strength.STATED
    if block.cells and not (entry.has_place or entry.names_subject or entry.finds_fault):
        return Strength.NONE
    if block.kind == "paragraph":
        is_said = entry is siblings.first and not siblings.has_entries
        return (
            Strength.STATED
            if is_said and (entry.finds_fault or not cues.praises(block.text))
            else Strength.PROSE
        )
    if siblings.headings and block.kind != "heading":
        return Strength.MARKED if entry.has_place else Strength.LISTED
    is_praise = cues.praises(entry.lead) and not (
        cues.complains(block.words) or cues.asks(block.words)
    )
    return Strength.NONE if is_praise else Strength.STATED


def _unmarked(entry: Entry, setting: Setting, siblings: _Siblings) -> Strength:
    """Under a heading that says nothing of it, or under none."""
    block = entry.block
    is_numbered = block.kind == "number" or bool(entry.label.number)
    if entry.status == "failed":
        return Strength.LISTED if block.is_section else Strength.FAILED_CHECK
    if block.cells:
        return Strength.MARKED if entry.names_subject and entry.finds_fault else Strength.NONE
    if not setting.is_english and (is_numbered or entry.has_place):
        return Strength.MARKED
    if setting.role == "remarks":
        return Strength.MARKED if entry.finds_fault and block.kind != "paragraph" else Strength.NONE
    if block.is_section:
        is_said = is_numbered or cues.complains(block.text) or opens_with_place(block.text)
        is_kin = entry.has_place or block.kind in siblings.marked
        if not entry.finds_fault:
            return Strength.NONE
        return Strength.MARKED if is_said and is_kin else Strength.LISTED
    if block.kind == "paragraph":
        return Strength.MARKED if entry.has_place and entry.finds_fault else Strength.PROSE
    is_metadata = len((field_of(block.text) or ("", "x " * 9))[1].split()) < 5
    if entry.finds_fault:
        is_kin = entry.has_place or block.kind in siblings.marked or siblings.complain
        return Strength.MARKED if is_kin else Strength.LISTED
    if is_metadata or (cues.praises(entry.lead) and not (is_numbered and siblings.complain)):
        return Strength.NONE
    if block.kind in siblings.marked or (siblings.complain and entry.has_place):
        return Strength.MARKED
    return (
        Strength.LISTED
        if siblings.complain or (is_numbered and siblings.is_top)
        else Strength.PROSE
    )
