"""The passages of a review that may be findings, each with how plainly it says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.outline import Block, Section
from rereview_core.imports.places import opens_with_place, place_in

# A weaker passage counts only where no stronger one explains why changes are wanted. That is
# what keeps fix steps, summaries and failed checklist rows from doubling the findings.
STATED, NUMBERED, STEP, FAILED_CHECK, LISTED = range(5)
WEAKER = (NUMBERED, STEP, FAILED_CHECK, LISTED)

_TITLE = re.compile(r"\b(?:review(?:er)?|feedback|cycle|round)\b|^wp\d+\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:\*\*)?\(?\d{1,3}[.):] ")
_BOLD_LEAD = re.compile(r"\*\*[^*]")
_TABLE_RULE = re.compile(r"\|[ :|-]*$")
_CAPTION = re.compile(r"\*\*[^*]{1,80}\*\*(?: ?\([^)]{0,60}\))?:?$|[^.:`]{1,50}:(?:\*\*)?$")


class Passage(NamedTuple):
    first: int
    last: int
    # The words that a title is made from.
    lead: str
    strength: int
    # From the heading or caption above it; the passage's own words come first.
    severity: str | None = None
    # Offered for information, so a finding only if it asks for something.
    is_remark: bool = False
    # The file that a heading above it names.
    path: str = ""


class _Setting(NamedTuple):
    """What the heading or caption above says of the passages below."""

    role: cues.Role = "unknown"
    severity: str | None = None
    is_remark: bool = False
    is_plural: bool = False
    path: str = ""

    def under(self, heading: str, role: cues.Role) -> _Setting:
        if role not in ("group", "remedy"):
            return _Setting(role)
        severity = cues.severity_in(heading) or self.severity
        is_remark = severity != "blocker" and (cues.is_remark(heading) or self.is_remark)
        return _Setting(role, severity, is_remark, cues.is_plural(heading))

    def passage(self, first: Block, last: int, strength: int, lead: str = "") -> Passage:
        lead = lead or first.text
        return Passage(first.first, last, lead, strength, self.severity, self.is_remark, self.path)


def passages(root: Section) -> list[Passage]:
    return [*_in_blocks(root.blocks, _Setting()), *_in_subsections(root, _Setting())]


def _in_subsections(parent: Section, setting: _Setting) -> Iterator[Passage]:
    roles = [_role(section, parent) for section in parent.children]
    # "1. CRITICAL: ..." makes findings of "2. ..." and "3. ..." beside it.
    numbers_findings = setting.role == "group" or any(
        role == "finding" and _NUMBERED.match(section.heading.text)
        for section, role in zip(parent.children[:2], roles, strict=False)
    )
    # Under "Blocking issue" and its text, subheadings are that one issue's parts.
    is_list = setting.is_plural or not any(block.text for block in parent.blocks)
    for section, role in zip(parent.children, roles, strict=True):
        heading = section.heading.text
        if path := _file_named_by(section):
            listing = setting._replace(role="group", is_plural=True, path=path)
            yield from _in_section(section, listing if setting.role != "aside" else setting)
        elif (
            strength := _as_finding(section, role, setting, numbers_findings, is_list)
        ) is not None:
            yield from _as_one(section, setting, strength)
        elif role != "settled":
            yield from _in_section(section, setting.under(heading, role))


def _as_finding(
    section: Section, role: cues.Role, setting: _Setting, numbers_findings: bool, is_list: bool
) -> int | None:
    """How plainly a whole section is one finding; None if it is not."""
    heading = section.heading.text
    length = len(heading.split())
    names_a_list = role in ("group", "remedy") and length <= 5 and cues.names_a_list(heading)
    if role == "finding":
        return STATED
    if _NUMBERED.match(heading) and setting.role != "aside":
        # In "3. Findings" the number belongs to the document's outline.
        if length <= 3 and (role == "aside" or (names_a_list and cues.is_plural(heading))):
            return None
        return STATED if numbers_findings else None if role == "settled" else NUMBERED
    if setting.role == "group" and is_list:
        is_name = length < {"aside": 2, "settled": 4}.get(role, 0) or heading.lower().startswith(
            "what"
        )
        return None if names_a_list or is_name else STATED
    if role in ("unknown", "aside") and cues.is_failed(heading) and not _is_verdict(heading):
        return NUMBERED
    if role == "unknown" and setting.role == "remedy" and setting.is_plural:
        return STEP
    if role == "unknown" and setting.role == "unknown" and not _is_verdict(heading):
        return LISTED if _describes_a_fault(section) else None
    return None


def _describes_a_fault(section: Section) -> bool:
    prose = [block for block in section.blocks if block.text]
    if section.children or not prose or prose[0].is_item or _starts(prose, _Setting()):
        return False
    return any(cues.complains(block.text) or cues.asks(block.text) for block in prose)


def _role(section: Section, parent: Section) -> cues.Role:
    text = section.heading.text
    role = cues.role_of(text)
    is_first = not parent.heading.depth and section is parent.children[0]
    is_title = is_first and _TITLE.search(text) and not cues.is_labelled(text)
    return "unknown" if is_title else role


def _is_verdict(heading: str) -> bool:
    return "verdict" in heading.lower() or bool(_TITLE.search(heading))


def _file_named_by(section: Section) -> str:
    """Comments grouped by file: the heading is a path alone."""
    text = section.heading.text
    place = place_in(text) if " " not in text and section.blocks else None
    return place.path if place and not place.first else ""


def _as_one(section: Section, setting: _Setting, strength: int) -> Iterator[Passage]:
    """A section that is one finding, unless it turns out to hold several labelled ones."""
    heading = section.heading
    if cues.is_settled(heading.text):
        return
    inner = [child.heading for child in section.children] + section.blocks
    parts = [
        block
        for block in inner
        if cues.is_labelled(block.text) or (block.kind == "heading" and _NUMBERED.match(block.text))
    ]
    if len(parts) > 1 and not cues.is_labelled(heading.text):
        yield from _in_section(section, setting.under(heading.text, "group"))
    else:
        yield setting.passage(heading, section.last, strength)


def _in_section(section: Section, setting: _Setting) -> Iterator[Passage]:
    below = list(_in_subsections(section, setting))
    own = list(_in_blocks(section.blocks, setting))
    prose = [block for block in section.blocks if block.text]
    if setting.role in ("group", "remedy") and any(p.strength == STATED for p in below):
        # What stands above the subsections introduces them or sums them up.
        own = [p for p in own if cues.is_labelled(p.lead) and not p.lead.startswith("|")]
    elif setting.role in ("group", "remedy") and prose and not _starts(prose, setting):
        if not cues.is_settled(prose[0].text.partition(". ")[0]):
            strength = STATED if setting.role == "group" else STEP
            is_bare = setting.path or cues.names_a_list(section.heading.text)
            lead = prose[0].text if is_bare else ""
            yield setting.passage(section.heading, section.last, strength, lead)
        return
    yield from own
    yield from below


def _in_blocks(blocks: Sequence[Block], setting: _Setting) -> Iterator[Passage]:
    for run, run_setting in _captioned_runs(blocks, setting):
        starts = _starts([block for block in run if block.text], run_setting)
        position = {id(block): at for at, block in enumerate(run)}
        ends = [*(position[id(block)] for block, _ in starts[1:]), len(run)]
        for (block, strength), end in zip(starts, ends, strict=False):
            if not cues.is_settled(_claim(block)):
                last = _extent(run[position[id(block)] : end], end == len(run))
                yield run_setting.passage(block, last, strength)


def _claim(block: Block) -> str:
    """The part that says what a block is: later sentences may well mention what passed."""
    head, stop, rest = block.text.partition(". ")
    return head + stop + (rest.partition(". ")[0] if len(head) < 24 else "")


def _captioned_runs(
    blocks: Sequence[Block], setting: _Setting
) -> Iterator[tuple[list[Block], _Setting]]:
    """Cut at lines such as `**Nits:**`, which do a heading's work."""
    run: list[Block] = []
    current, in_finding = setting, False
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        role = _caption_role(block, after)
        # Within a finding, "Required fix:" and "Evidence:" are parts of that finding.
        is_part = (in_finding or current.role == "group") and role in ("remedy", "aside")
        if role and not (is_part and (in_finding or not current.is_plural)):
            yield run, current
            run, in_finding = [], False
            current = setting.under(block.text, role)._replace(
                is_plural=role == "group" or cues.is_plural(block.text)
            )
        else:
            run.append(block)
            in_finding = in_finding or _is_marked_paragraph(block)
    yield run, current


def _caption_role(block: Block, after: Block | None) -> cues.Role | None:
    if block.kind != "paragraph" or after is None or not _CAPTION.match(block.text):
        return None
    role = cues.role_of(block.text.rstrip(":*"))
    if role == "group":
        is_name = len(block.text.split()) <= 6 and (
            cues.is_plural(block.text) or cues.severity_in(block.text)
        )
        return role if is_name and (after.is_item or _BOLD_LEAD.match(after.text)) else None
    return role if role in ("remedy", "aside", "settled") and after.is_item else None


def _is_marked_paragraph(block: Block) -> bool:
    return block.kind == "paragraph" and (
        cues.is_labelled(block.text) or cues.is_named(block.text) or _is_bold_number(block)
    )


def _is_bold_number(block: Block) -> bool:
    return block.text.startswith("**") and bool(_NUMBERED.match(block.text))


def _starts(prose: Sequence[Block], setting: _Setting) -> list[tuple[Block, int]]:
    """The blocks that begin a passage, with the strength of each."""
    role = setting.role
    if role == "settled" or not prose:
        return []
    plainly = STATED if role in ("group", "unknown") else NUMBERED
    paragraphs = [block for block in prose if block.kind == "paragraph"]
    if labelled := [block for block in paragraphs if cues.is_labelled(block.text)]:
        return [(block, plainly) for block in labelled]
    if numbered := [block for block in paragraphs if _is_bold_number(block)]:
        return [(b, STATED if role == "group" else NUMBERED) for b in numbered if role != "aside"]
    if role == "group":
        return [(block, STATED) for block in _entries(prose, setting)]
    if role == "remedy":
        return [(b, STEP) for b in _entries(prose, setting) if not cues.is_chore(b.text)]
    return _unheaded_starts(prose, role)


def _entries(prose: Sequence[Block], setting: _Setting) -> list[Block]:
    """The entries under a heading such as "Issues"; none if the whole is one finding."""
    items = [block for block in prose if block.is_item]
    if labelled := [item for item in items if cues.is_labelled(item.text)]:
        return _with_siblings(labelled, prose)
    several = setting.is_plural or (setting.role == "group" and len(prose) == len(items))
    opens = prose[0] if prose[0].kind != "paragraph" or _BOLD_LEAD.match(prose[0].text) else None
    opens = opens or (prose[1] if len(prose) > 1 and setting.is_plural else prose[0])
    if opens.is_item and (several or (opens is prose[0] and setting.role == "group")):
        return [item for item in items if item.kind == opens.kind and not cues.is_field(item.text)]
    if opens.kind == "row":
        return _table_rows(prose) if several else []
    leads = [b for b in prose if b.kind == "paragraph" and not cues.is_field(b.text)]
    marked = [b for b in leads if _BOLD_LEAD.match(b.text) or opens_with_place(b.text)]
    return marked if setting.is_plural and len(marked) > 1 else []


def _unheaded_starts(prose: Sequence[Block], role: cues.Role) -> list[tuple[Block, int]]:
    """With no heading to say that findings follow, each must show itself."""
    items = [block for block in prose if block.is_item]
    failed = [(b, FAILED_CHECK) for b in [*items, *_table_rows(prose)] if cues.is_failed(b.text)]
    if role == "aside":
        return failed
    named = {b for b in prose if b.kind == "paragraph" and cues.is_named(b.text)}
    if any(not cues.is_remark(cues.opening(cues.plain(b.text))[0]) for b in named):
        return [(b, STATED) for b in prose if b in named or (b.is_item and cues.is_graded(b.text))]
    if marked := [b for b in items if cues.is_labelled(b.text) or cues.is_named(b.text)]:
        return [(block, STATED) for block in _with_siblings(marked, prose)]
    if failed and (_table_rows(prose) or any(cues.is_settled(item.text) for item in items)):
        return failed  # In a checklist, the other rows ask for nothing.
    if any(item.kind == "number" for item in items):
        return [(b, LISTED) for b in items if b.kind == "number" or cues.is_failed(b.text)]
    wanted = _listed_wants(prose, items) or [
        block
        for block in prose
        if block.kind == "paragraph"
        and (opens_with_place(block.text) or cues.counts_on(block.text) or _is_bold_claim(block))
    ]
    if len(wanted) < 2 or not {block for block, _ in failed} <= set(wanted):
        return failed
    return [(block, LISTED) for block in wanted]


def _with_siblings(marked: list[Block], prose: Sequence[Block]) -> list[Block]:
    """The marked items, and the rest of each list in which one has a severity."""
    items = [block for block in prose if block.is_item]
    if len(marked) * 2 >= len(items):
        return items
    chosen = set(marked)
    for _, run in groupby(prose, key=lambda block: block.kind):
        siblings = list(run)
        if any(block in chosen and cues.is_graded(block.text) for block in siblings):
            chosen.update(block for block in siblings if not cues.is_field(block.text))
    return [item for item in items if item in chosen]


def _listed_wants(prose: Sequence[Block], items: list[Block]) -> list[Block]:
    """Bullets are as often a problem's details, unless they are nearly all that is said."""
    others = sum(len(block.text) for block in prose if not block.is_item)
    wanting = sum(
        opens_with_place(item.text) or cues.asks(item.text) or cues.complains(item.text)
        for item in items
    )
    return items if others < 100 or wanting * 2 >= len(items) else []


def _is_bold_claim(block: Block) -> bool:
    """A whole statement in bold, as opposed to a field's name."""
    bold, closed, _ = block.text[2:].partition("**")
    is_claim = block.text.startswith("**") and closed and len(bold.split()) >= 3
    return bool(is_claim) and ":" not in bold and not cues.is_field(bold + ":")


def _table_rows(prose: Sequence[Block]) -> list[Block]:
    rows = [block for block in prose if block.kind == "row"]
    is_rule = [bool(_TABLE_RULE.match(row.text)) for row in rows] + [False]
    return [row for at, row in enumerate(rows) if not (is_rule[at] or is_rule[at + 1])]


def _extent(blocks: Sequence[Block], is_last: bool) -> int:
    """The last line of the passage that the first block begins."""
    opener = blocks[0]
    last = opener.last
    for block in blocks[1:]:
        closing = (
            block.kind == "paragraph"
            and not cues.is_field(block.text)
            and (opener.kind != "paragraph" or _is_closing_remark(block))
        )
        if block.kind == "rule" or (is_last and closing) or opener.kind == "row":
            break
        if block.kind == "paragraph" and _outweighs(block, opener):
            break
        last = block.last
    return last


def _outweighs(block: Block, opener: Block) -> bool:
    """What must be fixed is no part of the nit above it."""
    severity = cues.severity_in(cues.opening(cues.plain(opener.text))[0])
    return severity in ("minor", "note") and cues.insists(block.text)


def _is_closing_remark(block: Block) -> bool:
    caption, colon, _ = block.text[:50].partition(":")
    return bool(colon) and cues.role_of(caption) in ("aside", "settled")
