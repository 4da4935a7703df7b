"""Which blocks of a review hold passages and which are one, and what a heading says of them."""

from __future__ import annotations

import re
from collections import Counter
from copy import copy
from itertools import takewhile
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.labels import field_of, severity_in
from rereview_core.imports.places import file_named_by, opens_with_place
from rereview_core.imports.prose import headings
from rereview_core.imports.prose.entries import Entry
from rereview_core.imports.prose.headings import field_kind, role_of
from rereview_core.imports.prose.outline import Block

_TITLE = re.compile(r"(?i)\b(?:re-?)?review(?:er)?\b|\b(?:audit|report|cycle|round)\b")
_ENGLISH = re.compile(r"(?i)\b(?:the|is|are|and|of|to|not|it|this|with|should)\b")
_FOREIGN = re.compile(r"(?i)\b(?:de|la|el|les?|que|em|und|der|die|ist|di|che)\b|[^\W\x00-\x7f]+")
_REOPENS = re.compile(r"(?i)\b(?:new|open|remaining|not)\b")
# A topic, such as "Error handling", has no more words than this. A statement has.
_TOPIC_WORDS = 4


class Setting(NamedTuple):
    """What the headings above say of the passages below."""

    role: headings.Role = "unknown"
    severity: str | None = None
    path: str = ""
    # Words decide nothing in a language that they are not in.
    is_english: bool = True
    # Names such as "Effort" that open a line again and again, and so are fields in any language.
    keys: frozenset[str] = frozenset()

    def under(self, heading: str) -> Setting:
        path = file_named_by(heading) or self.path
        role = "unknown" if file_named_by(heading) else role_of(heading)
        if role == "unknown" and re.search("[🔴🟠🟡✅👍]", heading):
            role = "findings" if severity_in(heading) else "praise"
        if role == "unknown" or self._outweighs(heading, role):
            role = self.role
        severity = severity_in(heading.partition("(")[0]) or severity_in(heading)
        severity = severity if role in ("findings", "advice", "steps", "remarks") else None
        return self._replace(role=role, severity=severity or self.severity, path=path)

    def _outweighs(self, heading: str, role: headings.Role) -> bool:
        """Under "Fixed" or "Action items", a heading such as "Critical" only sorts those."""
        if self.role == "account":
            return len(heading.split()) > 6
        sorts = headings.is_name(heading) or (role == "findings" and self.role != "earlier")
        is_closed = self.role in ("advice", "steps", "earlier", "praise", "legend")
        return is_closed and sorts and not _REOPENS.search(heading)


def setting_of(root: Block) -> Setting:
    words = root.words
    is_english = len(_ENGLISH.findall(words)) >= len(_FOREIGN.findall(words))
    keys = Counter(field[0] for block in root.walk() if (field := field_of(block.text)))
    return Setting(is_english=is_english, keys=frozenset(k for k, n in keys.items() if n > 1))


def title_in(root: Block) -> Block | None:
    """A title says nothing of what is under it, whatever its words."""
    titles = [block for block in root.children if block.kind == "heading"]
    if not titles or headings.is_name((first := titles[0]).text):
        return None
    if Entry(first).label.is_stated:
        # A task's number looks like the label of a finding.
        return first if len(titles) == 1 and _has_chapters(first) else None
    is_top = first.rank == 1 or any(block.kind == "heading" for block in first.children)
    is_alone = is_top and len(titles) == 1 and role_of(first.text) == "unknown"
    return first if is_alone or _TITLE.search(first.text) else None


def _has_chapters(block: Block) -> bool:
    """Headings such as "Findings" or "Strengths", which no single finding has under it."""
    titles = (b.text for b in block.children if b.kind == "heading")
    return any(
        role_of(text) in ("findings", "praise") and not field_kind(f"{text}: x") for text in titles
    )


def is_lone_finding(entry: Entry) -> bool:
    """Such as "Blocking issue", over the text of that one issue."""
    block = entry.block
    is_named = block.is_section and role_of(block.text) in ("findings", "steps")
    return is_named and not (entry.label.is_stated or headings.is_plural(block.text))


def is_list(entry: Entry, setting: Setting) -> bool:
    """Whether a block holds passages, as opposed to being one. What is in it counts first."""
    block = entry.block
    parts = [Entry(b) for b in block.children if b.text and not field_kind(b.text)]
    if not block.is_section:
        return bool(parts) and _is_nested_list(entry, parts)
    headed = [e for e in parts if e.block.kind == "heading" and e.is_entry]
    captioned = [b for e in parts if e.block.kind == "caption" for b in e.block.children]
    marked = [e for e in parts if e.is_marked]
    marked += [e for b in captioned if not field_kind(b.text) and (e := Entry(b)).is_marked]
    role, is_name = entry.role_under(setting.role), _is_name(block.text)
    if _holds_findings(entry, parts):
        return True
    if entry.is_marked and (role == "unknown" or entry.label.is_stated or entry.label.number):
        is_group = role == "findings" and headings.is_plural(block.text) and not entry.is_record
        is_group &= not _is_about_code(entry) or sum(bool(e.severity) for e in parts) > 1
        holds = len(headed) > 1 or (is_group and any(e.is_entry for e in parts))
        return holds and not entry.label.code
    if not any(child.text for child in block.children):
        is_statement = setting.role == "findings" and role == "unknown" and block.kind != "fold"
        return block.kind != "lead" and not is_statement
    is_checklist = sum(e.status in ("passed", "fixed") for e in parts) * 2 > max(len(parts), 2)
    if headed or len(marked) > 1 or (is_checklist and not entry.states_finding):
        return True
    if is_lone_finding(entry) and not (marked or any(e.names_subject for e in parts)):
        first = block.children[0]
        return bool(parts) and parts[0].block is first and (first.is_item or parts[0].is_titled)
    if entry.is_record and (entry.is_numbered or not (is_name or _TITLE.search(block.text))):
        is_told = role in ("account", "praise", "earlier") and not entry.states_finding
        return is_told and not (entry.is_numbered and setting.role == "findings")
    if block.kind == "fold" and role != "findings" and setting.role == "findings":
        return is_name
    return is_name or bool(marked) or _is_topic(entry, parts, setting)


def own_finding_of(entry: Entry) -> tuple[Block, Block] | None:
    """Of a heading that states a fault above other findings: its own part, and theirs."""
    block = entry.block
    if not (block.kind == "heading" and entry.severity and _is_about_code(entry)):
        return None
    own, rest = copy(block), copy(block)
    own.children = [*takewhile(lambda child: child.kind in ("paragraph", "code"), block.children)]
    own.last = own.children[-1].last if own.children else block.first
    rest.children = block.children[len(own.children) :]
    return own, rest


def _is_about_code(entry: Entry) -> bool:
    """No group's name says something and quotes code or gives a line."""
    says = entry.label.is_stated and len(entry.label.rest.split()) > 3
    return says and bool(re.search(r"`|\.\w+:\d", entry.block.text))


def _holds_findings(entry: Entry, parts: list[Entry]) -> bool:
    """Two labelled findings are never the parts of one, whatever stands above them."""
    below = [Entry(b) for b in entry.block.walk() if b.kind == "heading" and b is not entry.block]
    if sum(bool(e.label.code and e.block.children) for e in below) > 1:
        return True
    if sum(Entry(b).is_record for b in entry.block.children if b.is_item) > 1:
        return True
    if entry.block.kind == "fold" and len(entry.block.text.split()) < 3:
        return any(e.block.kind == "fold" for e in parts)  # A row that names only a category.
    is_statement = entry.label.is_stated and len(entry.label.rest.split()) > _TOPIC_WORDS
    if entry.label.code or entry.is_numbered or is_statement:
        return False
    is_named = role_of(entry.block.text) == "findings"
    return sum(bool(e.label.code or (is_named and e.block.kind == "lead")) for e in parts) > 1


def _is_name(text: str) -> bool:
    return headings.is_name(text) or bool(file_named_by(text))


def _is_nested_list(item: Entry, parts: list[Entry]) -> bool:
    text = item.block.text
    if _is_name(text):
        return True
    if item.is_marked or item.is_record or len(item.label.rest.split()) > _TOPIC_WORDS:
        return False
    is_caption = item.block.kind == "bullet" and "**" not in text and role_of(text) != "unknown"
    return is_caption or sum(e.is_marked or opens_with_place(e.block.text) for e in parts) > 1


def _is_topic(entry: Entry, parts: list[Entry], setting: Setting) -> bool:
    """For a section with no marks and no fields, whose heading may be a topic or a statement."""
    block, complains = entry.block, cues.complains(entry.block.text)
    is_short = len(entry.label.rest.split()) <= _TOPIC_WORDS
    is_among_findings = setting.role == "findings"
    if not (is_among_findings and (entry.is_numbered or complains)):
        if entry.role_under(setting.role) != "unknown":
            return True
        sections = [e.block for e in parts if e.block.children and e.block.kind != "lead"]
        sections = [b for b in sections if b.is_section]
        if any(b.kind == "heading" or role_of(b.text) in ("findings", "praise") for b in sections):
            return is_short or not is_among_findings
    leads = [e.block.text for e in parts if e.block.is_item or e.block.is_section]
    titled = [text for text in leads if text.startswith("**") or opens_with_place(text)]
    if is_short and sum((field_of(text) or "?")[0] not in setting.keys for text in titled) > 1:
        return True
    # Wishes alone, with nothing said of a fault that they would fix.
    wishes = [e for e in parts if e.block.is_item and cues.asks(e.block.text)]
    if is_short and not complains and len(wishes) * 3 >= max(len(block.children) * 2, 6):
        return True
    items = [e for e in parts if e.block.is_item and len(e.block.words.split()) > _TOPIC_WORDS * 2]
    if is_short and not complains and sum(e.finds_fault for e in items) > 1:
        return True
    first = next(child for child in block.children if child.text)
    if not (parts and parts[0].block is first and first.kind != "paragraph"):
        return False
    if entry.label.number or (entry.is_numbered and (complains or len(block.text.split()) > 3)):
        return is_short and setting.is_english and not is_among_findings
    return is_short or not is_among_findings
