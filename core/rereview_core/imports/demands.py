"""Demands made in plain prose, beside a list of findings that does not hold them."""

import re
from collections.abc import Container, Iterator
from itertools import dropwhile

from rereview_core.imports import cues
from rereview_core.imports.outline import Block, Section
from rereview_core.review.severity import DEFAULT_SEVERITY

_REACH = 3000
_SHORTEST_STATEMENT = 4
_SENTENCE_BREAK = r"(?<=[.!?]) "
# A sentence that only introduces the list, waves it through, or says what to do afterwards.
_ABOUT_THE_LIST = (
    r":$|^(?:these|those|they)\b|\b(?:address|fix|see|consider|ignore) (?:these|those|them)\b"
    r"|\b(?:below|above|inline)\W*$|\bthe following\b|\b(?:nits?|nitpicks?|non-?blocking)\b"
    r"|\b(?:few|some|couple|several|two|three|small|minor|my) (?:\w+ ){0,2}"
    r"(?:comments|suggestions|things|points|items|issues|findings|notes|remarks|blockers)\b"
    r"|\b(?:(?:take|have) a look|let me know|feel free|ping me|re-?submit|re-?request|no longer)\b"
    r"|\b(?:nothing|none|no)\b[^.,;]{0,40}\b(?:block\w*|must|needs? to|wrong|missing)\b"
    r"|(?:not|n't) (?:a )?block"
)
_COURTESY = (
    r"(?i)(?:(?:looks? |overall,? )*(?:good|great|fine|nice)(?: work| job| overall)?|lgtm"
    r"|thanks?(?: you)?(?: for .*)?|(?:all |the )?tests pass|.{1,30} (?:is|are) (?:now )?fixed)\W*"
)
# Praise, a verdict, a header's field, or an account of the change, which may name the bug it mends.
_DESCRIBES = (
    r"\b(?:good|great|nice|fine|solid|tidy|thanks?|lgtm|well done|tests pass|changes requested"
    r"|i (?:like|love|read|ran|reviewed|checked|tested))\b"
    r"|^(?:this|the|it)(?: pr| patch| change| commit)? (?:fixes|adds|handles|implements)\b"
    r"|^(?:reviewer|reviewed by|author|date|branch|commit|verdict|status):"
)
_HEDGE = r"\b(?:consider|could|might|maybe|perhaps|ideally|would be|worth)\b"
_CONTRAST = r"\b(?:but|however)\b"
_ADDITION = r"(?:also|and|plus|separately|besides|in addition|additionally|more importantly)\b"


def loose_demands(
    root: Section, taken: Container[int], is_explained: bool
) -> Iterator[tuple[Block, str]]:
    """Each paragraph outside the `taken` lines that asks or finds fault, with its severity.

    Beside a blocker or a major (`is_explained`), such a paragraph mostly sums that up, so it counts
    only where an "also" sets the two apart.
    """
    prose = [block for block in _open_blocks(root) if block.text]
    for block, after in zip(prose, [*prose[1:], None], strict=False):
        if block.kind != "paragraph" or block.first in taken:
            continue
        if is_explained and (root.children or not _stands_apart(block, after)):
            continue
        is_bare = not (is_explained or root.children)
        if wants := [sentence for sentence in own_sentences(block) if _wants(sentence, is_bare)]:
            is_hedged = all(re.search(_HEDGE, s) and not cues.insists(s) for s in wants)
            yield block, "minor" if is_hedged else DEFAULT_SEVERITY


def own_sentences(block: Block) -> list[str]:
    """In lower case, the sentences that speak neither of other findings nor of what is settled."""
    sentences = re.split(_SENTENCE_BREAK, block.text[:_REACH].replace("*", ""))
    return [
        sentence.lower()
        for sentence in sentences
        if not (re.search(_ABOUT_THE_LIST, sentence.lower()) or cues.is_settled(sentence))
    ]


def gist(block: Block) -> str:
    """Its text from the first sentence that is no courtesy, for a title."""
    sentences = re.split(_SENTENCE_BREAK, block.text[:_REACH])
    rest = dropwhile(lambda sentence: re.fullmatch(_COURTESY, sentence), sentences)
    return " ".join(rest) or block.text


def _open_blocks(section: Section) -> Iterator[Block]:
    """The blocks under no heading that says they ask for nothing. A summary may hold a demand."""
    yield from section.blocks
    for child in section.children:
        heading = child.heading.text
        if cues.role_of(heading) == "unknown" or cues.sums_up(heading):
            yield from _open_blocks(child)


def _stands_apart(block: Block, after: Block | None) -> bool:
    texts = [*block.lines, *([after.text] if after and not after.is_item else [])]
    return any(re.match(_ADDITION, cues.plain(text)) for text in texts)


def _wants(sentence: str, is_bare: bool) -> bool:
    """In a bare message, a statement needs no cue: with no nits below, it would be the finding."""
    if cues.insists(sentence) or cues.asks(sentence):
        return True
    point = re.split(_CONTRAST, sentence)[-1]
    if re.search(_DESCRIBES, point) or re.fullmatch(_COURTESY, point):
        return False
    return cues.complains(point) or (is_bare and len(point.split()) >= _SHORTEST_STATEMENT)
