"""Whether a review's own words ask for changes.

Taking a rejection for an approval would drop findings, so an approval must be plainly stated.
"""

import re
from collections.abc import Iterator

from rereview_core.imports.cues import asks, complains, is_labelled, plain
from rereview_core.imports.outline import Block, Section

_VERDICT = (
    r"(?P<request>(?<!no )changes?[ _-](?:requested|required|needed)"
    r"|request(?:ing|ed|s)?[ _-]changes"
    r"|\breject(?:ed|ing)?\b|\bnot (?:yet )?(?:approv|ready)|(?:cannot|can't|do not|don't) (?:be )?"
    r"(?:approve|merge)|needs? (?:work|changes|rework|revision)|^(?:fail|block|return)(?:ed)?\b"
    r"|\b(?:approv\w+|lgtm) (?:once|after|when|if|pending)\b)"
    r"|(?:^|[.!:—–(,] ?|- |\bi |\breviewer )(?:approv(?:ed?|ing|al$)|lgtm|ship it|ready to merge"
    r"|(?:this |it |all |everything )?looks? (?:good|great|fine)"
    r"|no changes? (?:requested|required|needed)"
    r"|no (?:\w+ )?(?:issues|findings|problems|concerns))\b"
    r"(?![^.]{0,80}\b(?:but|except|however|overall|once)\b)|^pass(?:ed)?\b"
)
_STATED = r"\b(?:verdict|decision|overall(?: \w+)?|^status|^result|^recommendation)(?::|$)"
_RESERVATION = (
    r"(?i)\b(?:but|however|must|before merg\w+|otherwise|(?:other than|apart from) that)\b"
)
_FRONT = r"verdict: *['\"]?(\w+)"
# A lane's history is kept in the same files as its reviews.
_NO_REVIEW = (
    r"\bnot a (?:\w+ )?(?:rejection|review)\b|\breset (?:from \w+ )?to (?:planned|re-?claim)"
)
_BOOKKEEPING = r"\bstale claim\b|\b(?:lane|worktree|workspace) (?:discarded|reset|allocation)\b"


def stated_verdict(root: Section) -> bool | None:
    """True for a rejection, False for an approval, by a `Verdict` line or the title."""
    blocks = [block for block in root.all_blocks() if block.text]
    if len(blocks) <= 2 and any(_is_bookkeeping(block.text) for block in blocks):
        return False
    return _first_verdict(_statements(blocks))


def implied_verdict(root: Section, front_matter: list[str]) -> bool | None:
    """By the first and last words or the front matter, which findings in the text outweigh."""
    prose = [b for b in root.all_blocks() if b.kind == "paragraph"]
    ends = [plain(block.text) for block in (*prose[:1], *prose[-1:])]
    fields = [match[1].lower() for line in front_matter if (match := re.match(_FRONT, line))]
    if fields and _first_verdict(iter(fields)) is False:
        return False
    verdict = _first_verdict(iter([*ends, *fields]))
    is_bare = ends and ends[0].startswith("approved")
    near = prose[:2] if root.children else prose
    if verdict is False and not is_bare and any(re.search(_RESERVATION, b.text) for b in near):
        return None
    return verdict


def _is_bookkeeping(text: str) -> bool:
    """A review of code that handles lanes uses the same words, but finds fault."""
    words = plain(text)
    return bool(
        re.search(_NO_REVIEW, words)
        or (re.search(_BOOKKEEPING, words) and not (complains(text) or asks(text)))
    )


def _first_verdict(places: Iterator[str]) -> bool | None:
    verdict = next(filter(None, (re.search(_VERDICT, words) for words in places)), None)
    return bool(verdict["request"]) if verdict else None


def _statements(blocks: list[Block]) -> Iterator[str]:
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        for line in block.lines[:8] if block.kind in ("heading", "paragraph") else ():
            words = plain(line)
            if stated := re.search(_STATED, words):
                yield words[stated.end() :].strip() or (plain(after.text) if after else "")
    for title in blocks[:1]:
        if title.kind == "heading" and not is_labelled(title.text):
            yield plain(title.text)
