"""Splitting a review written in prose into findings, and saying why the rest is none."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from rereview_core.imports import cues
from rereview_core.imports.claims import claims_in
from rereview_core.imports.labels import label_of
from rereview_core.imports.model import Candidate, Reading, SetAside, uncluttered
from rereview_core.imports.places import place_in
from rereview_core.imports.prose import coderabbit, mail
from rereview_core.imports.prose.candidates import (
    candidate_from,
    candidate_of,
    set_aside,
    taken_lines,
)
from rereview_core.imports.prose.entries import Entry
from rereview_core.imports.prose.markup import front_matter_length
from rereview_core.imports.prose.outline import Block, outline
from rereview_core.imports.prose.passages import Passage, Strength, passages
from rereview_core.imports.prose.recaps import recaps, settled_by_table
from rereview_core.imports.prose.verdict import verdict_of
from rereview_core.review.severity import DEFAULT_SEVERITY, blocks_approval

__all__ = ["candidate_from", "read_prose", "split_markdown"]

# A sentence that only introduces a list, waves it through, or says what to do afterwards.
_ABOUT_THE_LIST = re.compile(
    r":$|^(?:these|those|they)\b|\b(?:address|fix|see|consider|ignore) (?:these|those|them)\b"
    r"|\b(?:below|above|inline)\W*$|\bthe following\b|\b(?:nits?|non-?blocking|nothing block\w+)\b"
    r"|\b(?:few|some|couple|several|two|three|small|minor|my) (?:\w+ ){0,2}"
    r"(?:comments|suggestions|things|points|items|issues|findings|notes)\b"
    r"|\b(?:(?:take|have) a look|let me know|feel free|re-?submit)\b|(?:not|n't) (?:a )?block"
    r"|^(?:this|the|it)(?: pr| patch| change| commit)? (?:fixes|adds|handles|implements)\b"
    r"|^(?:i )?(?:read|ran|reviewed|checked|tested)\b|^tests were\b|^[\w ]{1,20}: "
    r"|changes requested"
)
_HEDGE = re.compile(r"(?i)\b(?:consider|could|might|maybe|perhaps|ideally|would be|worth)\b")
_ADDS = re.compile(
    r"(?:also|plus|separately|in addition|additionally|first|second|third|finally)\b"
)


def split_markdown(text: str, *, requests_changes: bool | None = None) -> list[Candidate]:
    return read_prose(text, requests_changes=requests_changes).candidates


def read_prose(text: str, *, requests_changes: bool | None = None) -> Reading:
    """`requests_changes` is the review's verdict, or None to judge by its words.

    With True, text that is not blank always gives at least one finding.
    """
    for matches, read in ((coderabbit.matches, coderabbit.read), (mail.matches, mail.read)):
        if matches(text) and ((reading := read(text)).candidates or not requests_changes):
            return reading
    lines = text.split("\n")
    skip = front_matter_length(lines)
    root = _outline_of(uncluttered(text).split("\n"), skip)
    verdict = verdict_of(root, lines[:skip]) if requests_changes is None else requests_changes
    every = list(settled_by_table(list(passages(root))))
    chosen, twins = _choose(every, verdict)
    is_bare = not any(block.kind == "heading" for block in root.children)
    found = [*_with_their_prose(chosen, every, lines)]
    found += coderabbit.prompted(text, found)
    found += _from_prose(every, found, lines, verdict, is_bare)
    found += _after_a_fix(every, taken_lines(found, lines))
    if (
        not found
        and text.strip()
        and (verdict or (verdict is None and is_bare and _has_point(every)))
    ):
        found = [_whole(root, every, lines)]
    # A text that was saved twice over says each thing once.
    first = {c[:4]: c for c in sorted(found, key=lambda c: -c.source_line)}
    found = sorted(first.values(), key=lambda candidate: candidate.source_line)
    reasons = [_reason(p, twins.get(p)) for p in every]
    aside = set_aside(lines, taken_lines(found, lines), reasons)
    return Reading(found, set_aside=aside, claims=tuple(claims_in(every, lines)))


def _outline_of(lines: list[str], skip: int) -> Block:
    """A review is often pasted whole into a code fence, which is then read as prose."""
    root = outline(lines, skip)
    fences = [block for block in root.walk() if block.kind == "code"]
    for fence in fences:
        if sum(map(len, lines[fence.first : fence.last])) * 3 > sum(map(len, lines)):
            opened = [*lines]
            opened[fence.first - 1] = ""
            opened[fence.last - 1] = lines[fence.last - 1].strip("`~ ")
            inner = outline(opened, skip)
            return inner if _listed(inner) > 1 and not _listed(root) else root
    return root


def _listed(root: Block) -> int:
    """A log's "WARNING:" has marks too, but is neither an item nor a heading."""
    stated = (p.entry for p in passages(root) if p.strength == Strength.STATED)
    return sum(e.is_marked and (e.block.is_item or e.block.kind == "heading") for e in stated)


def _choose(
    every: Sequence[Passage], verdict: bool | None
) -> tuple[list[Passage], dict[Passage, Passage]]:
    """Fix steps, summaries and failed checks mostly repeat the findings, so they stand back."""
    twins = recaps([p for p in every if p.strength <= Strength.STEP])
    own = [p for p in every if p not in twins]
    weakest = Strength.MARKED if verdict is False else Strength.PLACED
    chosen = [p for p in own if p.strength <= weakest]
    for strength in (Strength.LISTED, Strength.STEP, Strength.FAILED_CHECK):
        # A bare list may be mere description, so it does not displace the steps.
        graded = [p for p in chosen if p.strength == Strength.STATED or p.entry.is_marked]
        surer = [p for p in chosen if p.strength < Strength.LISTED or strength > Strength.STEP]
        explaining = graded if strength == Strength.LISTED else surer
        is_explained = any(blocks_approval(_severity(p)) for p in explaining)
        kin = {(p.parent, p.entry.block.kind) for p in chosen if p.entry.block.kind != "heading"}
        weaker = [p for p in own if p.strength == strength]
        weaker = [p for p in weaker if not is_explained or (p.parent, p.entry.block.kind) in kin]
        chosen += [p for p in weaker if verdict is not False or cues.asks(p.entry.block.words)]
    # A finding stands back only for a fuller one that is raised.
    taken = set(chosen)
    chosen += [
        p for p, twin in twins.items() if p.strength <= Strength.MARKED and twin not in taken
    ]
    return sorted(chosen, key=lambda p: p.entry.block.first), twins


def _severity(passage: Passage) -> str:
    return passage.entry.severity or passage.setting.severity or DEFAULT_SEVERITY


def _with_their_prose(
    chosen: Sequence[Passage], every: Sequence[Passage], lines: list[str]
) -> Iterator[Candidate]:
    """Paragraphs between two findings of one list explain the first."""
    following = dict(pairwise(every))
    parents = {passage.parent for passage in chosen}
    fences = {b.first: b for parent in parents for b in parent.children if b.kind == "code"}
    for passage, after in zip(chosen, [*chosen[1:], None], strict=False):
        last, other = passage.entry.block.last, following.get(passage)
        goes_on = passage.entry.block.kind == "paragraph" and passage.strength == Strength.STATED
        goes_on |= after is not None and after.parent is passage.parent
        while goes_on and other and other is not after and other.parent is passage.parent:
            if other.entry.block.kind not in ("paragraph", "quote"):
                break
            last, other = other.entry.block.last, following.get(other)
        code = fences.get(last + 1) or fences.get(last + 2)
        yield candidate_of(passage, lines, code.last if code else last)


def _points(block: Block) -> list[str]:
    """Its sentences that speak neither of other findings, nor of what is good or settled."""
    sentences = re.split(r"(?<=[.!?]) ", block.text[:3000])
    return [
        sentence
        for sentence in sentences
        if not _ABOUT_THE_LIST.search(cues.plain(sentence))
        and cues.status_of(sentence) not in ("fixed", "passed", "withdrawn")
        and not cues.says_nothing(sentence)
        and (cues.asks(sentence) or not cues.praises(sentence))
    ]


def _has_point(every: Sequence[Passage]) -> bool:
    return any(p.strength < Strength.NONE and _points(p.entry.block) for p in every)


def _from_prose(
    every: Sequence[Passage],
    found: Sequence[Candidate],
    lines: list[str],
    verdict: bool | None,
    is_bare: bool,
) -> list[Candidate]:
    """What plain paragraphs ask for. Beside a blocker or a major, they mostly sum that up."""
    is_explained = any(blocks_approval(candidate.severity) for candidate in found)
    taken = taken_lines(found, lines)
    wanted = []
    for passage, after in zip(every, [*every[1:], None], strict=False):
        block = passage.entry.block
        if passage.strength != Strength.PROSE or block.first in taken or block.kind == "quote":
            continue
        points = " ".join(_points(block))
        texts = [block.text, after.entry.block.text if after else ""]
        is_apart = any(_ADDS.match(cues.plain(text)) for text in texts)
        if verdict is False:
            is_wanted = is_bare and cues.asks(points)
        elif is_explained:
            is_wanted = is_bare and is_apart and bool(points)
        else:
            is_said = is_bare and (found or is_apart or block.is_item) and len(points.split()) > 2
            is_wanted = (
                bool(is_said)
                or cues.asks(points)
                or (bool(found or is_bare) and cues.complains(points))
            )
        if is_wanted:
            is_hedged = (verdict is False or _HEDGE.search(points)) and not (
                "must" in points or cues.insists(points)
            )
            body = "\n".join(lines[block.first - 1 : block.last])
            severity = "minor" if is_hedged else DEFAULT_SEVERITY
            wanted.append(candidate_from(body, block.first, severity, points))
    is_one = not found and (len(wanted) < 2 and verdict is not False if is_bare else verdict)
    return [] if is_one else wanted


def _after_a_fix(every: Sequence[Passage], taken: Container[int]) -> list[Candidate]:
    """What "F1: fixed" goes on to complain of. Its other sentences tell of the old fault."""
    found = []
    for entry in (passage.entry for passage in every):
        if entry.status not in ("fixed", "withdrawn") or entry.block.first in taken:
            continue
        _, *later = re.split(r"(?<=[.!;]) ", label_of(entry.block.text).rest)
        start = next((at for at, said in enumerate(later) if _is_news(said, entry)), len(later))
        if news := " ".join(later[start:]):
            said = re.sub(r"(?i)^(?:but|however),? ", "", news)
            # Only an item's own marks are looked for all over its opening.
            severity = Entry(outline([f"- {said}"]).children[0]).severity or DEFAULT_SEVERITY
            found.append(candidate_from(said, entry.block.first, severity))
    return found


def _is_news(sentence: str, fixed: Entry) -> bool:
    if cues.status_of(sentence) or cues.commends(sentence) or cues.says_nothing(sentence):
        return False
    label, place = label_of(sentence), place_in(sentence)
    is_new = cues.plain(sentence).startswith("new ")
    # After a bare "Fixed.", a severity may be that of the fault which was fixed.
    if label.is_stated and (is_new or (label.severity and fixed.label.code)):
        return True
    turn = re.match(r"(?:but|however)\b(.*)", cues.plain(sentence))
    if not (turn and place and place.first and fixed.status == "fixed"):
        return False
    return cues.complains(turn[1]) or bool(re.search(r"\b(?:now|still)\b|\(\w+\)\W*$", turn[1]))


def _whole(root: Block, every: Sequence[Passage], lines: list[str]) -> Candidate:
    """A request that cannot be split. It starts at the first passage that finds fault."""
    blocks = [passage.entry.block for passage in every if _points(passage.entry.block)]
    faults = [block for block in blocks if cues.complains(block.text) or cues.asks(block.text)]
    skip = root.first if "".join(lines[root.first :]).strip() else 0
    start = next(number for number, line in enumerate(lines, 1) if number > skip and line.strip())
    opener = next(iter(faults or blocks), None)
    body = "\n".join(lines[start - 1 :]).rstrip()
    whole = candidate_from(
        body, start, DEFAULT_SEVERITY, " ".join(_points(opener)) if opener else ""
    )
    first = opener.first if opener else start
    return whole._replace(source_line=first, lead_in=first - start, severity=DEFAULT_SEVERITY)


def _reason(passage: Passage, twin: Passage | None) -> SetAside:
    block = passage.entry.block
    why = f"repeats line {twin.entry.block.first}" if twin else passage.why
    is_weaker = Strength.LISTED <= passage.strength < Strength.NONE and passage.entry.finds_fault
    if is_weaker and not twin and passage.strength != Strength.STEP:
        why = "has no severity, label or place, and may only explain a finding"
    return SetAside(block.first, block.last, why)
