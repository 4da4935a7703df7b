"""The passages of a review that may be findings, each with how plainly it says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rereview_core.imports import cues
from rereview_core.imports.outline import Block, Section
from rereview_core.imports.places import opens_with_place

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


class _Setting(NamedTuple):
    """What the heading or caption above says of the passages below."""

    role: cues.Role = "unknown"
    severity: str | None = None
    is_remark: bool = False
    is_plural: bool = False

    def under(self, heading: str, role: cues.Role) -> _Setting:
        if role not in ("group", "remedy"):
            return _Setting(role)
        severity = cues.severity_in(heading) or self.severity
        is_remark = severity != "blocker" and (cues.is_remark(heading) or self.is_remark)
        return _Setting(role, severity, is_remark, cues.is_plural(heading))

    def passage(self, first: Block, last: int, strength: int, lead: str = "") -> Passage:
        lead = lead or first.text
        return Passage(first.first, last, lead, strength, self.severity, self.is_remark)


def passages(root: Section) -> list[Passage]:
    return [*_in_blocks(root.blocks, _Setting()), *_in_subsections(root, _Setting())]


def _in_subsections(parent: Section, setting: _Setting) -> Iterator[Passage]:
    sections = parent.children
    roles = [_role(section, parent) for section in sections]
    # "1. CRITICAL: ..." makes findings of "2. ..." and "3. ..." beside it.
    numbered_findings = any(
        role == "finding" and _NUMBERED.match(section.heading.text)
        for section, role in list(zip(sections, roles, strict=True))[:2]
    )
    # Under "Blocking issue" and its text, subheadings are that one issue's parts.
    is_list = setting.is_plural or not any(block.text for block in parent.blocks)
    for section, role in zip(sections, roles, strict=True):
        heading = section.heading
        numbered = bool(_NUMBERED.match(heading.text))
        if role == "settled" and not (numbered and setting.role == "group"):
            continue
        if numbered and setting.role != "aside" and not _is_bare_list_name(heading.text, role):
            plainly = numbered_findings or role == "finding" or setting.role == "group"
            yield from _as_one(section, setting, STATED if plainly else NUMBERED)
        elif role == "finding":
            yield from _as_one(section, setting, STATED)
        elif role == "unknown" and setting.role == "group" and not _names_a_file(section):
            yield from _as_one(section, setting, STATED if is_list else STEP)
        elif role == "unknown" and setting.role == "remedy" and setting.is_plural:
            yield from _as_one(section, setting, STEP)
        elif (
            role in ("unknown", "aside")
            and cues.is_failed(heading.text)
            and not _is_verdict(heading)
        ):
            yield from _as_one(section, setting, NUMBERED)
        elif role == "unknown" and setting.role == "group":
            yield from _in_section(section, setting)
        else:
            yield from _in_section(section, setting.under(heading.text, role))


def _role(section: Section, parent: Section) -> cues.Role:
    text = section.heading.text
    role = cues.role_of(text)
    is_first = not parent.heading.depth and section is parent.children[0]
    is_title = is_first and _TITLE.search(text) and not cues.is_labelled(text)
    return "unknown" if is_title else role


def _is_verdict(heading: Block) -> bool:
    return "verdict" in heading.text.lower() or bool(_TITLE.search(heading.text))


def _is_bare_list_name(heading: str, role: cues.Role) -> bool:
    """As in "3. Findings", where the number belongs to the document's outline."""
    return (
        role in ("group", "aside")
        and len(heading.split()) <= 3
        and (role == "aside" or cues.is_plural(heading))
    )


def _names_a_file(section: Section) -> bool:
    """Comments grouped by file: the heading is a path alone, and a list follows."""
    text = section.heading.text
    return " " not in text and "." in text and any(b.is_item for b in section.blocks[:1])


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
            yield setting.passage(section.heading, section.last, strength, prose[0].text)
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
        return items if len(labelled) * 2 >= len(items) else labelled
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
    named = [b for b in prose if b.kind == "paragraph" and cues.is_named(b.text)]
    if any(not cues.is_remark(cues.opening(cues.plain(b.text))[0]) for b in named):
        return [(block, STATED) for block in named]
    marked = {id(b) for b in items if cues.is_labelled(b.text) or cues.is_named(b.text)}
    if marked:
        most = len(marked) * 2 >= len(items)
        return [(b, STATED) for b in items if most or id(b) in marked]
    if numbered := [item for item in items if item.kind == "number"]:
        return failed or [(item, LISTED) for item in numbered]
    wanted = [
        block
        for block in items or prose
        if opens_with_place(block.text)
        or (block.is_item and (cues.asks(block.text) or cues.complains(block.text)))
    ]
    if items and len(wanted) * 2 >= len(items):
        wanted = items
    return failed or [(block, LISTED) for block in wanted if len(wanted) > 1]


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
        last = block.last
    return last


def _is_closing_remark(block: Block) -> bool:
    caption, colon, _ = block.text[:50].partition(":")
    return bool(colon) and cues.role_of(caption) in ("aside", "settled")
