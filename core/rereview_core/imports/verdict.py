"""Whether a review's own words ask for changes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rereview_core.imports.cues import plain
from rereview_core.imports.outline import Section

_VERDICT = re.compile(
    r"(?P<request>changes?[ _-](?:requested|required|needed)|request(?:ing|ed|s)?[ _-]changes"
    r"|\breject(?:ed|ing)?\b|\bnot (?:yet )?(?:approv|ready)|(?:cannot|can't|do not|don't) (?:be )?"
    r"(?:approve|merge)|needs? (?:work|changes|rework|revision)|^(?:fail|block)(?:ed)?\b"
    r"|\bapprov\w+ (?:once|after|when|if)\b)"
    r"|\bno changes? (?:requested|required|needed)|\bapprov(?:ed?|ing|al$)\b|\blgtm\b|looks? good"
    r"|\bship it\b|ready to merge|^pass(?:ed)?\b|^no (?:\w+ )?(?:issues|findings|problems|concerns)\b"
)
_STATED = re.compile(
    r"\b(?:verdict|decision|overall(?: \w+)?|^status|^result|^recommendation)(?::|$)"
)
_FRONT = re.compile(r"verdict: *['\"]?(\w+)")
# A lane's history is kept in the same files as its reviews.
_BOOKKEEPING = re.compile(
    r"\bnot a (?:\w+ )?(?:rejection|review)\b|\breset (?:from \w+ )?to (?:planned|re-?claim)"
    r"|\bstale claim\b|\b(?:lane|worktree|workspace) (?:discarded|reset|recreated)\b"
)


def asks_for_changes(root: Section, front_matter: list[str]) -> bool | None:
    """True for a rejection, False for an approval, None if the text does not say."""
    for words in _places_of_a_verdict(root):
        if verdict := _VERDICT.search(words):
            return bool(verdict["request"])
    if (
        len(root.blocks) == 1
        and not root.children
        and _BOOKKEEPING.search(plain(root.blocks[0].text))
    ):
        return False
    for line in front_matter:
        if (stated := _FRONT.match(line)) and (verdict := _VERDICT.search(stated[1].lower())):
            return bool(verdict["request"])
    return None


def _places_of_a_verdict(root: Section) -> Iterator[str]:
    """The likeliest first: a line that says `Verdict`, the title, the first and last words."""
    blocks = [block for block in root.all_blocks() if block.text]
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        for line in block.lines[:8] if block.kind in ("heading", "paragraph") else ():
            words = plain(line)
            if stated := _STATED.search(words):
                yield words[stated.end() :].strip() or (plain(after.text) if after else "")
    for block in (*blocks[:2], *blocks[-1:]):
        if block.kind in ("heading", "paragraph"):
            yield plain(block.text)
