"""Telling a summary's or a to-do list's mention of a finding from the finding itself."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from rereview_core.imports.places import place_in
from rereview_core.imports.prose.passages import Passage, Strength
from rereview_core.imports.repeats import stems

# The share of a passage's words that the finding must have too: for a step or a remark, for a line
# in a summary of the findings, and for any other stated finding.
_LIKELY, _SUMMED_UP, _SURE = 0.4, 0.5, 0.7
# A word that this many findings have tells none of them apart, and would make the search quadratic.
_COMMON = 40
# A to-do says with these what the finding said in other words.
_TO_DO = stems("add remove drop fix use implement consider should test make ensure update")


class _Likeness(NamedTuple):
    share: float
    other: Passage


def recaps(found: Sequence[Passage]) -> dict[Passage, Passage]:
    """Each passage that only mentions another, with that other. The fuller one is the finding."""
    likely = {p: like for p, like in _nearest(found).items() if like.share >= _LIKELY}
    listed, repeating = Counter(p.parent for p in found), Counter(p.parent for p in likely)
    twins = {}
    for passage, (share, other) in likely.items():
        block, fuller = passage.entry.block, other.entry.block
        if _is_full(passage):
            continue
        is_among = repeating[passage.parent] * 2 >= max(listed[passage.parent], 3)
        is_thinner = len(block.words) * 1.5 < len(fuller.words) or block.cells
        is_summary = is_among or (block.cells and not fuller.cells)
        is_mention = share >= _SURE or (is_thinner and is_summary and share >= _SUMMED_UP)
        if passage.strength > Strength.STATED or is_mention:
            twins[passage] = other
    return twins


def settled_by_table(every: Sequence[Passage]) -> Iterator[Passage]:
    """The passages, with each finding set aside that its row in a table marks as fixed."""
    rows = [p for p in every if p.entry.block.cells and p.entry.status == "fixed"]
    by_name = {p.entry.label.code or p.entry.label.number: p for p in rows}
    for passage in every:
        entry = passage.entry
        name = entry.label.code or entry.label.number
        row = by_name.get(name) if name and not entry.status else None
        title = stems(entry.label.rest) if row else frozenset()
        if row and len(title & stems(row.entry.block.text)) >= len(title) * _SURE > 0:
            why = f"marked as fixed in line {row.entry.block.first}"
            yield passage._replace(strength=Strength.NONE, why=why)
        else:
            yield passage


def _nearest(found: Sequence[Passage]) -> dict[Passage, _Likeness]:
    """For each passage, the fuller one in another list that has most of its rarer words."""
    told = {p: stems(p.entry.block.words[:1000]) for p in found}
    often = Counter(word for words in told.values() for word in words)
    having: dict[str, list[Passage]] = defaultdict(list)
    nearest = {}
    for passage in sorted(found, key=_thinness):
        words = _subject(passage)
        weights = {word: log(1 + len(found) / max(often[word], 2)) for word in words}
        whole = sum(weights.values())
        shared: dict[Passage, float] = defaultdict(float)
        for word in words:
            for other in having[word][:_COMMON]:
                if other.parent is not passage.parent:
                    shared[other] += weights[word] / whole
        alike = sorted(shared, key=lambda other: -shared[other])[:3]
        if likes := [_Likeness(shared[o] + _agreement(passage, o), o) for o in alike]:
            nearest[passage] = max(likes, key=lambda like: like.share)
        for word in told[passage].union(words):
            having[word].append(passage)
    return nearest


def _subject(passage: Passage) -> list[str]:
    """The words of its title, or of its opening if the title is only a topic."""
    label = passage.entry.label
    title = stems(label.rest[:200])
    words = title if len(title) > 3 else title | stems(passage.entry.block.words[:200])
    return sorted((words - _TO_DO) | {f"={label.code}"} - {"="})


def _is_full(passage: Passage) -> bool:
    block = passage.entry.block
    return passage.strength <= Strength.PLACED and block.is_section and bool(block.children)


def _thinness(passage: Passage) -> tuple[int, bool, bool, int]:
    block = passage.entry.block
    return (
        Strength.STATED if _is_full(passage) else passage.strength,
        bool(block.cells),
        not block.children,
        block.first,
    )


def _agreement(passage: Passage, other: Passage) -> float:
    """What their labels and places add to the share of words, or take from it."""
    mine, theirs = passage.entry, other.entry
    if mine.label.code and theirs.label.code and not mine.label.code.isdecimal():
        return 1 if mine.label.code == theirs.label.code else -1
    if mine.block.cells and mine.label.number and mine.label.number == theirs.label.number:
        return _LIKELY
    here, there = place_in(mine.block.words), place_in(theirs.block.words)
    if here and there and here.first and there.first:
        return 0.3 if here.first == there.first and here.path[-8:] == there.path[-8:] else -0.3
    return 0
