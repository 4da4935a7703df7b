"""Telling a summary's or a to-do list's mention of a finding from the finding itself."""

from collections import defaultdict
from collections.abc import Sequence

from rereview_core.imports.places import place_in
from rereview_core.imports.prose.passages import Passage, Strength
from rereview_core.imports.repeats import stems

# The share of a passage's words that the finding must have too.
_ENOUGH = 0.5
# A word that this many findings have tells none of them apart, and would make the search quadratic.
_COMMON = 40


def recaps(found: Sequence[Passage]) -> dict[Passage, Passage]:
    """Each passage that only mentions another, with that other. The fuller one is the finding."""
    kept: dict[str, list[Passage]] = defaultdict(list)
    twins = {}
    for passage in sorted(found, key=_thinness):
        words = _words(passage)
        shared: dict[Passage, set[str]] = defaultdict(set)
        for word in words:
            for other in kept[word][:_COMMON]:
                shared[other].add(word)
        alike = sorted(shared, key=lambda other: -len(shared[other]))[:3]
        if twin := next(
            (o for o in alike if _mentions(passage, o, len(shared[o]) / len(words))), None
        ):
            twins[passage] = twin
            continue
        for word in sorted(stems(passage.entry.block.words[:600]) | words):
            kept[word].append(passage)
    return twins


def _thinness(passage: Passage) -> tuple[bool, int, bool, int]:
    block = passage.entry.block
    return bool(block.cells), passage.strength, not block.children, block.first


def _words(passage: Passage) -> frozenset[str]:
    entry = passage.entry
    return stems(entry.label.rest[:200]) | {f"={entry.label.code}"} - {"="}


def _mentions(passage: Passage, other: Passage, share: float) -> bool:
    mine, theirs = passage.entry, other.entry
    if passage.parent is other.parent:
        return False
    if mine.label.code and theirs.label.code and not mine.label.code.isdecimal():
        return mine.label.code == theirs.label.code and (share > 0.3 or not mine.block.children)
    here, there = place_in(mine.block.words), place_in(theirs.block.words)
    if here and there and here.first and there.first:
        is_there = here.first == there.first and here.path[-8:] == there.path[-8:]
        share += 0.3 if is_there else -0.3
    is_summary = mine.block.cells and not theirs.block.cells
    is_full = passage.strength <= Strength.MARKED and mine.block.is_section and mine.block.children
    if (is_full or passage.strength == Strength.STATED) and not is_summary:
        titles = _words(passage), _words(other)
        is_thinner = not mine.block.children and len(mine.block.words) * 2 < len(theirs.block.words)
        return is_thinner and share >= 0.7 and len(titles[0] & titles[1]) * 2 >= len(titles[1])
    number = mine.label.number or mine.label.code
    share += 0.25 if number and number in (theirs.label.number, theirs.label.code) else 0
    return share + (0.2 if passage.setting.role in ("account", "steps") else 0) >= _ENOUGH
