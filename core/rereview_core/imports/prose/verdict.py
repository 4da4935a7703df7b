"""Whether a review's own words ask for changes. That never removes or lowers a stated finding."""

import re
from collections.abc import Iterator

from rereview_core.imports.cues import plain
from rereview_core.imports.prose.outline import Block

_VERDICT = re.compile(
    r"(?P<request>(?<!no )changes?[ _-](?:requested|required|needed)"
    r"|request(?:ing|ed|s)?[ _-]changes"
    r"|\breject(?:ed|ing)?\b|\bnot (?:yet )?(?:approv|ready)|(?:cannot|can't|do not|don't) (?:be )?"
    r"(?:approve|merge)|needs?[ _](?:work|changes|rework|revision)|^(?:fail|block|return)(?:ed)?\b"
    r"|\b(?:approv\w+|lgtm) (?:once|after|when|if|pending)\b)"
    r"|(?:^|[.!:—–(,] ?|- |\bi |\breviewer )(?:approv(?:ed?|ing|al$)|lgtm|ship it|ready to merge"
    r"|(?:this |it |all |everything )?looks? (?:good|great|fine)"
    r"|no changes? (?:requested|required|needed)"
    r"|(?:i found )?no (?:\w+ ){0,2}(?:issues|findings|problems|concerns|bugs))\b"
    r"(?! with (?:changes|conditions|fixes)|[^.]{0,80}\b(?:but|except|however|once)\b)"
    r"|^(?:pass(?:ed)?|clean)\b"
)
_STATED = re.compile(
    r"\b(?:verdict|decision|overall(?: \w+)?|^status|^result|^recommendation)(?::|$)"
)
_RESERVATION = re.compile(
    r"(?i)\b(?:must|before merg\w+|otherwise|(?:other than|apart from) that)\b"
)


def verdict_of(root: Block, front_matter: list[str]) -> bool | None:
    """True for a rejection, False for an approval, None if the text does not say."""
    blocks = [block for block in root.walk() if block.text]
    fields = [
        line[8:].strip(" '\"").lower() for line in front_matter if line.startswith("verdict:")
    ]
    if (stated := _first([*_statements(blocks), *fields])) is not None:
        return stated
    prose = [block.text for block in blocks if block.kind in ("paragraph", "lead")]
    implied = _first([plain(text) for text in (*prose[:1], *prose[-1:])])
    return None if not implied and any(map(_RESERVATION.search, prose[:2])) else implied


def _first(statements: list[str]) -> bool | None:
    verdict = next(filter(None, map(_VERDICT.search, statements)), None)
    return bool(verdict["request"]) if verdict else None


def _statements(blocks: list[Block]) -> Iterator[str]:
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        words = plain(block.text)
        if not (block.is_item or block.cells) and (stated := _STATED.search(words)):
            yield words[stated.end() :].strip() or (plain(after.text) if after else "")
    yield from (plain(title.text) for title in blocks[:1] if title.kind == "heading")
